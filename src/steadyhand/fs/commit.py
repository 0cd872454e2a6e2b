"""Applying several changes to a file system: all of them, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from steadyhand.fs.base import FileSystem
from steadyhand.fs.errors import Conflict, NotRegularFile, RollbackFailed
from steadyhand.fs.memory import Node

# A file costs two descriptors, and macOS allows 256 by default. Each step checks its own base again,
# so a longer commit is as safe against lost updates; it only finds out later.
MOST_LOCKS = 64


@dataclass(frozen=True)
class Step:
    path: str
    old: Node | None
    new: Node | None


def load(fs: FileSystem, path: str) -> Node | None:
    """The entry at a real path, with its content."""
    stat = fs.lstat(path)
    if stat is None:
        return None
    if stat.kind == "file":
        return Node("file", fs.read(path), mode=stat.mode)
    return Node(stat.kind, target=fs.readlink(path) if stat.kind == "link" else "")


def same(a: Node | None, b: Node | None) -> bool:
    return (a and (a.kind, a.data, a.target)) == (b and (b.kind, b.data, b.target))


def commit(fs: FileSystem, changes: Sequence[Step]) -> None:
    """Check every base, then make the changes in order. If one fails, undo those before it."""
    batches = [changes[start : start + MOST_LOCKS] for start in range(0, len(changes), MOST_LOCKS)]
    new_folders = {c.path for c in changes if c.new and c.new.kind == "directory" and c.old}
    done: list[Step] = []
    try:
        for batch in batches:
            with fs.lock(change.path for change in batch):
                if batch is batches[0]:
                    _check_bases(fs, changes, new_folders)
                steps = [step for change in batch for step in _steps(change)]
                # Folders first, so that the files in them can be prepared with the rest.
                folders = [step for step in steps if _adds_folder(step) and step.path not in new_folders]
                _take_all(fs, folders, done)
                _take_all(fs, [step for step in steps if step not in folders], done)
    except BaseException as error:
        if stuck := _undo(fs, done):
            raise RollbackFailed(stuck) from error
        raise


def _check_bases(fs: FileSystem, changes: Sequence[Step], new_folders: set[str]) -> None:
    """`new_folders` replace a file or link, so nothing on the disk is below them yet. Adds what will be."""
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
        found = load(fs, change.path)
        if not same(found, change.old) and not (_adds_folder(change) and found == change.new):
            raise Conflict(change.path)


def _adds_folder(step: Step) -> bool:
    return step.old is None and step.new == Node("directory")


def _steps(change: Step) -> list[Step]:
    """Only a file can take the place of another in one step."""
    if change.old and change.new and not change.old.kind == change.new.kind == "file":
        return [Step(change.path, change.old, None), Step(change.path, None, change.new)]
    return [change]


def _take_all(fs: FileSystem, steps: list[Step], done: list[Step]) -> None:
    with fs._prepare({step.path: step.new.data for step in steps if step.new and step.new.kind == "file"}):
        for step in steps:
            if _take(fs, step):
                done.append(step)


def _take(fs: FileSystem, step: Step) -> bool:
    """Whether there was anything to do."""
    if step.new is None:
        if not same(load(fs, step.path), step.old):
            raise Conflict(step.path)
        fs.remove(step.path)
    elif step.new.kind == "file":
        fs.replace(step.path, step.new.data, step.old.data if step.old else None, step.new.mode)
    elif step.new.kind == "link":
        fs.symlink(step.path, step.new.target)
    else:
        return bool(fs.makedirs(step.path))
    return True


def _undo(fs: FileSystem, done: list[Step]) -> list[str]:
    """Returns the paths that could not be put back."""
    stuck = []
    for step in reversed(done):
        try:
            with fs.lock([step.path]):
                _take(fs, Step(step.path, step.new, step.old))
        except OSError:
            stuck.append(step.path)
    return stuck
