"""The path that a change to one file takes: lock, read, plan, snapshot, compare, replace."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, remove_if_empty, require_file
from steadyhand.fs.commit import Step
from steadyhand.fs.errors import Conflict, read_only
from steadyhand.fs.memory import Node

# From the file's bytes (None: there is no file) to those it should have. Raises to refuse.
Plan = Callable[[bytes | None], bytes]
# Is entered before the steps are taken, and left after. Raises to refuse.
Permit = Callable[[list[Step]], AbstractContextManager[None]]


def mutate(fs: FileSystem, real: str, plan: Plan, largest: int, permit: Permit) -> list[Step]:
    """Change the file at a real path, which may hold at most `largest` bytes.

    Returns what was done, with the folders that had to be made.
    """
    retried = False
    while True:
        # An absent file cannot be locked against other processes. Whoever finds that one has appeared,
        # since the look or since the plan, starts again and takes its lock.
        absent = fs.lstat(real) is None
        try:
            with fs.lock([real]):
                old = load_for_change(fs, real, largest)
                if absent and old:
                    raise Conflict(real)
                new = Node("file", plan(old.data if old else None), mode=old.mode if old else None)
                with permit([Step(real, old, new)]):
                    return [] if old == new else _store(fs, real, old, new)
        except Conflict:
            if retried or not absent:
                raise
            retried = True


def load_for_change(fs: FileSystem, real: str, largest: int) -> Node | None:
    """The file at a real path, if it is one that may be changed."""
    stat = fs.lstat(real)
    if stat is None:
        return None
    require_file(real, stat.kind)
    if stat.size > largest:
        raise Refusal(
            "too_large",
            f"the file is {stat.size:,} bytes, over the limit of {largest:,}. "
            "Change it with a streaming program, such as sed.",
        )
    if not stat.mode & 0o222:
        raise read_only(real)
    return Node("file", fs.read(real), mode=stat.mode)


def _store(fs: FileSystem, real: str, old: Node | None, new: Node) -> list[Step]:
    steps = []
    with ExitStack() as undo:
        if old is None:
            for folder in fs.makedirs(fs.paths.dirname(real)):
                undo.callback(remove_if_empty, fs, folder)
                steps.append(Step(folder, None, Node("directory")))
        fs.replace(real, new.data, old.data if old else None, new.mode)
        undo.pop_all()
    return [*steps, Step(real, old, new)]
