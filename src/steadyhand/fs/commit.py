"""Applying several changes to a file system: all of them, or none."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext

from steadyhand.fs.base import FileSystem
from steadyhand.fs.errors import Conflict, NotRegularFile, RollbackFailed
from steadyhand.fs.steps import (
    FileNode,
    FileStep,
    find_kind,
    has_same_content,
    list_own_paths,
    load_node,
    split_into_operations,
    split_into_phases,
)

# A file costs two descriptors, and macOS allows 256 by default. Each step checks its own file again,
# so a longer commit is as safe against lost updates; it only finds out later.
MAX_LOCKS = 64

Lock = Callable[[Iterable[str]], AbstractContextManager[object]]
Progress = Callable[[int], object]  # Is told the index of each phase, before work on it begins.


def commit(
    fs: FileSystem, changes: Sequence[FileStep], locked: bool = False, progress: Progress = lambda _: None
) -> None:
    """Make the changes in order. If one fails, undo those before it.

    They are made in phases, as `split_into_phases` explains. Each phase first checks that every entry is
    still what its step's `old` says. `locked` says that the caller already holds the locks.
    """
    lock: Lock = nullcontext if locked else fs.lock
    done: list[list[FileStep]] = []
    try:
        for phase in split_into_phases(changes):
            progress(len(done))
            done.append([])
            _commit_phase(fs, phase, lock, done[-1])
    except BaseException as error:
        not_restored = []
        while done:
            progress(len(done) - 1)
            not_restored += _undo(fs, done.pop(), lock)
        if not_restored:
            raise RollbackFailed(not_restored) from error
        raise


def apply_operation(fs: FileSystem, step: FileStep) -> bool:
    """Carry out a single operation, and return whether there was anything to do."""
    if step.source:
        fs.rename(step.source, step.path)
    elif step.new is None:
        if not has_same_content(load_node(fs, step.path), step.old):
            raise Conflict(step.path)
        fs.remove(step.path)
    elif step.new.kind == "file":
        try:
            fs.replace(step.path, step.new.data, step.old.data if step.old else None, step.new.mode)
        except Conflict:
            # An earlier step may have done this already, through another hard link to the file.
            if step.old and has_same_content(load_node(fs, step.path), step.new):
                return False
            raise
    elif step.new.kind == "link":
        fs.symlink(step.path, step.new.target)
    elif step.old is None and not fs.makedirs(step.path):
        return False
    elif step.new.mode is not None:
        fs.chmod(step.path, step.new.mode)
    return True


def _commit_phase(fs: FileSystem, changes: list[FileStep], lock: Lock, done: list[FileStep]) -> None:
    """Carry out one phase in batches, and add each finished operation to `done`."""
    new_folders = set()  # Those that take the place of a file or link.
    for change in changes:
        if change.old and not _is_folder(change.old) and _is_folder(change.new):
            new_folders.add(change.path)
    for start in range(0, len(changes), MAX_LOCKS):
        batch = changes[start : start + MAX_LOCKS]
        with lock(list_own_paths(batch)):
            if start == 0:
                _require_unchanged(fs, changes, new_folders)
            steps = []
            for change in batch:
                steps += split_into_operations(change)
            # Folders first, so that the files in them can be prepared with the rest.
            folders = [step for step in steps if _adds_folder(step) and step.path not in new_folders]
            _apply_operations(fs, folders, done)
            _apply_operations(fs, [step for step in steps if step not in folders], done)


def _require_unchanged(fs: FileSystem, changes: Sequence[FileStep], new_folders: set[str]) -> None:
    """Raise `Conflict` unless every entry is still as it was when the changes were planned.

    `new_folders` replace a file or link, so nothing on the disk is below them yet. The paths that will be
    below them are added to the set.
    """
    real_folders: set[str] = set()
    for change in changes:
        folder = fs.paths.dirname(change.path)
        if folder in new_folders:
            new_folders.add(change.path)
            continue
        if folder not in real_folders and fs.resolve(folder) != folder:
            raise Conflict(change.path)
        real_folders.add(folder)
        if change.old and change.old.kind == "other":
            raise NotRegularFile(change.path)
        new_kind = change.new.kind if change.new else None
        if change.source and find_kind(fs, change.source) != new_kind:
            raise Conflict(change.source)
        current = load_node(fs, change.path)
        folder_exists_already = _adds_folder(change) and _is_folder(current)
        if not has_same_content(current, change.old) and not folder_exists_already:
            raise Conflict(change.path)


def _is_folder(node: FileNode | None) -> bool:
    return node is not None and node.kind == "directory"


def _adds_folder(step: FileStep) -> bool:
    return step.old is None and _is_folder(step.new) and not step.source


def _apply_operations(fs: FileSystem, steps: list[FileStep], done: list[FileStep]) -> None:
    written = {}
    for step in steps:
        if step.new and step.new.kind == "file" and not step.source:
            written[step.path] = step.new.data
    with fs._prepare(written):
        for step in steps:
            if apply_operation(fs, step):
                done.append(step)


def _undo(fs: FileSystem, done: list[FileStep], lock: Lock) -> list[str]:
    """Take back finished operations, and return the paths that could not be put back."""
    not_restored = []
    for step in reversed(done):
        try:
            with lock(step.own_paths):
                if step.source:
                    fs.rename(step.path, step.source)
                else:
                    apply_operation(fs, FileStep(step.path, step.new, step.old))
        except OSError:
            not_restored.append(step.path)
    return not_restored
