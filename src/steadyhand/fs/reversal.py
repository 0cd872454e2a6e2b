"""Planning an undo: the steps that take a timeline back, and what has to be left as it is."""

from dataclasses import dataclass, field, replace

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import Step, changes_anything, kind_at, load_again, rename_step, same, split, take
from steadyhand.fs.history import Span, Timeline
from steadyhand.fs.memory import Node
from steadyhand.fs.overlay import OverlayFileSystem


@dataclass
class Reversal:
    steps: list[Step] = field(default_factory=list)
    contested: list[str] = field(default_factory=list)  # Changed by someone else, and so left out.
    occupied: list[str] = field(default_factory=list)  # New folders that stay, as they hold others' files.


def plan_reversal(fs: FileSystem, timeline: Timeline) -> Reversal:
    """Goes from the latest change to the first. Each part is tried on an overlay, for the next to see."""
    plan = Reversal()
    trial = OverlayFileSystem(fs)

    def add(steps: list[Step]) -> None:
        plan.steps += steps
        for step in steps:
            for operation in split(step):
                take(trial, operation)

    for index in reversed(range(len(timeline.renames))):
        add(_reverse_spans(trial, timeline.changed(index + 1), plan))
        add(_reverse_rename(trial, timeline.renames[index], plan))
    plan.steps += _reverse_spans(trial, timeline.changed(0), plan)
    return plan


def _reverse_rename(fs: FileSystem, step: Step, plan: Reversal) -> list[Step]:
    """Whatever someone has changed in the moved files goes back with them."""
    assert step.source and step.new
    here, there = kind_at(fs, step.path), kind_at(fs, step.source)
    if (here, there) == (None, step.new.kind):  # Someone has moved it back.
        return []
    folders = _missing_folders(fs, step.source, {})
    nearest = fs.paths.dirname(folders[0].path if folders else step.source)
    if (here, there) != (step.new.kind, None) or kind_at(fs, nearest) != "directory":
        plan.contested.append(step.source if there else step.path)
        return []
    return [*folders, rename_step(fs, step.path, step.source)]


def _reverse_spans(fs: FileSystem, spans: dict[str, Span], plan: Reversal) -> list[Step]:
    """Removals come first, from the deepest up; then the rest, from the top down."""
    removals: dict[str, Step] = {}
    others: dict[str, Step] = {}
    for path, span in sorted(spans.items(), reverse=True):
        found = load_again(fs, path)
        step = Step(path, found, _wanted(span, found), recreate=span.recreated)
        if not changes_anything(step):
            continue
        if span.interrupted or not same(found, span.after):
            plan.contested.append(path)
        elif found and found.kind == "directory" and not same(found, step.new):
            if all(_is_gone(removals.get(fs.paths.join(path, name))) for name in fs.listdir(path)):
                removals[path] = step
            else:
                (plan.contested if step.new else plan.occupied).append(path)
        else:
            (others if step.new else removals)[path] = step
    for step in [*removals.values(), *others.values()]:
        if step.new:
            others |= {folder.path: folder for folder in _missing_folders(fs, step.path, others)}
    return [*removals.values(), *(others[path] for path in sorted(others))]


def _missing_folders(fs: FileSystem, path: str, planned: dict[str, Step]) -> list[Step]:
    """The steps that bring back the folders above a path, which someone else has removed."""
    steps: list[Step] = []
    folder = fs.paths.dirname(path)
    while folder not in planned and not fs.lstat(folder):
        steps.insert(0, Step(folder, None, Node("directory")))
        folder = fs.paths.dirname(folder)
    return steps


def _is_gone(step: Step | None) -> bool:
    return step is not None and step.new is None


def _wanted(span: Span, found: Node | None) -> Node | None:
    """The entry as it was. A mode that the tools never changed stays as it is now."""
    before, after = span.before, span.after
    if before and after and found and before.kind == after.kind == found.kind and before.mode == after.mode:
        return replace(before, mode=found.mode)
    return before
