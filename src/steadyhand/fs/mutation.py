"""Changing one file: lock, read, plan, snapshot, compare, replace."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from steadyhand.errors import Refusal
from steadyhand.fs.base import WRITE_BITS, FileSystem, remove_if_empty, require_file
from steadyhand.fs.errors import Conflict, read_only_error
from steadyhand.fs.steps import FileNode, FileStep

# Takes a file's bytes, or None if it is absent, and returns those that it should have. Raises to refuse.
Plan = Callable[[bytes | None], bytes]
# Takes the planned steps, and returns the context to carry them out in, which is where hooks are asked and
# snapshots are kept. Raises to refuse.
Permit = Callable[[list[FileStep]], AbstractContextManager[None]]


def mutate(fs: FileSystem, real_path: str, plan: Plan, max_bytes: int, permit: Permit) -> list[FileStep]:
    """Change the file at a real path, which may hold at most `max_bytes` bytes.

    Return the steps that were carried out, with those that made missing folders.
    """
    retried = False
    while True:
        # An absent file cannot be locked against other processes. If one of them creates it meanwhile,
        # start again, once: now there is a file to lock.
        absent = fs.lstat(real_path) is None
        try:
            with fs.lock([real_path]):
                old = load_for_change(fs, real_path, max_bytes)
                if absent and old:
                    raise Conflict(real_path)
                new = FileNode("file", plan(old.data if old else None), mode=old.mode if old else None)
                with permit([FileStep(real_path, old, new)]):
                    return [] if old == new else _store(fs, real_path, old, new)
        except Conflict:
            if retried or not absent:
                raise
            retried = True


def load_for_change(fs: FileSystem, real_path: str, max_bytes: int) -> FileNode | None:
    """Read the file at a real path, or return None if it is absent. Raises if it may not be changed."""
    stat = fs.lstat(real_path)
    if stat is None:
        return None
    require_file(real_path, stat.kind)
    if stat.size > max_bytes:
        raise Refusal(
            "too_large",
            f"the file is {stat.size:,} bytes, over the limit of {max_bytes:,}. "
            "Change it with a streaming program, such as sed.",
        )
    if not stat.mode & WRITE_BITS:
        raise read_only_error(real_path)
    return FileNode("file", fs.read(real_path), mode=stat.mode)


def _store(fs: FileSystem, real_path: str, old: FileNode | None, new: FileNode) -> list[FileStep]:
    steps = []
    with ExitStack() as undo:
        if old is None:
            for folder in fs.makedirs(fs.paths.dirname(real_path)):
                undo.callback(remove_if_empty, fs, folder)
                steps.append(FileStep(folder, None, FileNode("directory")))
        fs.replace(real_path, new.data, old.data if old else None, new.mode)
        undo.pop_all()
    return [*steps, FileStep(real_path, old, new)]
