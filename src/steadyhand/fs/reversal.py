"""Planning an undo: the steps that take a timeline back, and what has to be left as it is."""

from dataclasses import dataclass, field, replace

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import (
    FileStep,
    apply_operation,
    changes_anything,
    find_kind,
    has_same_content,
    plan_rename,
    reload_node,
    split_into_operations,
)
from steadyhand.fs.history import ChangeTimeline, PathChange
from steadyhand.fs.memory import FileNode
from steadyhand.fs.overlay import OverlayFileSystem


@dataclass
class Reversal:
    steps: list[FileStep] = field(default_factory=list)
    contested: list[str] = field(default_factory=list)  # Changed by someone else, and so left out.
    occupied: list[str] = field(default_factory=list)  # New folders that stay, as they hold others' files.


def plan_reversal(fs: FileSystem, timeline: ChangeTimeline) -> Reversal:
    """Goes from the latest change to the first. Each part is tried on an overlay, for the next to see."""
    plan = Reversal()
    trial = OverlayFileSystem(fs)

    def add(steps: list[FileStep]) -> None:
        plan.steps += steps
        for step in steps:
            for operation in split_into_operations(step):
                apply_operation(trial, operation)

    for index in reversed(range(len(timeline.renames))):
        add(_reverse_spans(trial, timeline.changed(index + 1), plan))
        add(_reverse_rename(trial, timeline.renames[index], plan))
    plan.steps += _reverse_spans(trial, timeline.changed(0), plan)
    return plan


def _reverse_rename(fs: FileSystem, step: FileStep, plan: Reversal) -> list[FileStep]:
    """Whatever someone has changed in the moved files goes back with them."""
    assert step.source and step.new
    here, there = find_kind(fs, step.path), find_kind(fs, step.source)
    if (here, there) == (None, step.new.kind):  # Someone has moved it back.
        return []
    folders = _missing_folders(fs, step.source, {})
    nearest = fs.paths.dirname(folders[0].path if folders else step.source)
    if (here, there) != (step.new.kind, None) or find_kind(fs, nearest) != "directory":
        plan.contested.append(step.source if there else step.path)
        return []
    return [*folders, plan_rename(fs, step.path, step.source)]


def _reverse_spans(fs: FileSystem, spans: dict[str, PathChange], plan: Reversal) -> list[FileStep]:
    """Removals come first, from the deepest up; then the rest, from the top down."""
    removals: dict[str, FileStep] = {}
    others: dict[str, FileStep] = {}
    for path, span in sorted(spans.items(), reverse=True):
        found = reload_node(fs, path)
        step = FileStep(path, found, _wanted(span, found), recreate=span.recreated)
        if not changes_anything(step):
            continue
        if span.interrupted or not has_same_content(found, span.after):
            plan.contested.append(path)
        elif found and found.kind == "directory" and not has_same_content(found, step.new):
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


def _missing_folders(fs: FileSystem, path: str, planned: dict[str, FileStep]) -> list[FileStep]:
    """The steps that bring back the folders above a path, which someone else has removed."""
    steps: list[FileStep] = []
    folder = fs.paths.dirname(path)
    while folder not in planned and not fs.lstat(folder):
        steps.insert(0, FileStep(folder, None, FileNode("directory")))
        folder = fs.paths.dirname(folder)
    return steps


def _is_gone(step: FileStep | None) -> bool:
    return step is not None and step.new is None


def _wanted(span: PathChange, found: FileNode | None) -> FileNode | None:
    """The entry as it was. A mode that the tools never changed stays as it is now."""
    before, after = span.before, span.after
    if before and after and found and before.kind == after.kind == found.kind and before.mode == after.mode:
        return replace(before, mode=found.mode)
    return before
