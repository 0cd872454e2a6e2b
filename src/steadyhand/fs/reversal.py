"""Planning an undo: the steps that take a timeline back, and what has to be left as it is."""

from dataclasses import dataclass, field, replace

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import apply_operation
from steadyhand.fs.history import ChangeTimeline, PathChange
from steadyhand.fs.overlay import OverlayFileSystem
from steadyhand.fs.steps import (
    FileNode,
    FileStep,
    changes_anything,
    find_kind,
    has_same_content,
    plan_rename,
    reload_node,
    split_into_operations,
)


@dataclass
class Reversal:
    """The plan for an undo: its steps, and the paths that it has to leave."""

    steps: list[FileStep] = field(default_factory=list)
    contested: list[str] = field(default_factory=list)  # Changed by someone else, and so left out.
    occupied: list[str] = field(default_factory=list)  # New folders that stay, as they hold others' files.


def plan_reversal(fs: FileSystem, timeline: ChangeTimeline) -> Reversal:
    """Plan how to take a timeline back, from its latest change to its first.

    Each part is tried on an overlay, so that the next part sees its result.
    """
    plan = Reversal()
    trial = OverlayFileSystem(fs)

    def add_steps(steps: list[FileStep]) -> None:
        plan.steps += steps
        for step in steps:
            for operation in split_into_operations(step):
                apply_operation(trial, operation)

    for index in reversed(range(len(timeline.renames))):
        add_steps(_reverse_changes(trial, timeline.find_changes(index + 1), plan))
        add_steps(_reverse_rename(trial, timeline.renames[index], plan))
    plan.steps += _reverse_changes(trial, timeline.find_changes(0), plan)
    return plan


def _reverse_rename(fs: FileSystem, step: FileStep, plan: Reversal) -> list[FileStep]:
    """Return the steps that take a rename back. Others' changes in the moved files go back with them."""
    assert step.source and step.new
    at_destination = find_kind(fs, step.path)
    at_source = find_kind(fs, step.source)
    if at_destination is None and at_source == step.new.kind:  # Someone has moved it back.
        return []
    folders = _plan_missing_folders(fs, step.source, {})
    nearest_folder = fs.paths.dirname(folders[0].path if folders else step.source)
    is_as_left = at_destination == step.new.kind and at_source is None
    if not is_as_left or find_kind(fs, nearest_folder) != "directory":
        plan.contested.append(step.source if at_source else step.path)
        return []
    return [*folders, plan_rename(fs, step.path, step.source)]


def _reverse_changes(fs: FileSystem, changes: dict[str, PathChange], plan: Reversal) -> list[FileStep]:
    """Return the steps that take changes back: removals from the deepest up, then the rest from the top."""
    removals: dict[str, FileStep] = {}
    restorations: dict[str, FileStep] = {}
    for path, change in sorted(changes.items(), reverse=True):
        current = reload_node(fs, path)
        step = FileStep(path, current, _choose_restored_node(change, current), recreate=change.recreated)
        if not changes_anything(step):
            continue
        if change.interrupted or not has_same_content(current, change.after):
            plan.contested.append(path)
        elif current and current.kind == "directory" and not has_same_content(current, step.new):
            if _will_be_empty(fs, path, removals):
                removals[path] = step
            elif step.new:
                plan.contested.append(path)
            else:
                plan.occupied.append(path)
        elif step.new:
            restorations[path] = step
        else:
            removals[path] = step
    for step in [*removals.values(), *restorations.values()]:
        if step.new:
            for folder in _plan_missing_folders(fs, step.path, restorations):
                restorations[folder.path] = folder
    return [*removals.values(), *(restorations[path] for path in sorted(restorations))]


def _plan_missing_folders(fs: FileSystem, path: str, planned: dict[str, FileStep]) -> list[FileStep]:
    """Return the steps that bring back the folders above a path, which someone else has removed."""
    steps: list[FileStep] = []
    folder = fs.paths.dirname(path)
    while folder not in planned and not fs.lstat(folder):
        steps.insert(0, FileStep(folder, None, FileNode("directory")))
        folder = fs.paths.dirname(folder)
    return steps


def _will_be_empty(fs: FileSystem, folder: str, removals: dict[str, FileStep]) -> bool:
    for name in fs.listdir(folder):
        removal = removals.get(fs.paths.join(folder, name))
        if removal is None or removal.new is not None:
            return False
    return True


def _choose_restored_node(change: PathChange, current: FileNode | None) -> FileNode | None:
    """Return the entry as it was. A mode that the tools never changed stays as it is now."""
    before, after = change.before, change.after
    if not (before and after and current):
        return before
    if before.kind == after.kind == current.kind and before.mode == after.mode:
        return replace(before, mode=current.mode)
    return before
