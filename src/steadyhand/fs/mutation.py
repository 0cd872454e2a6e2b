"""The one path that every change takes: lock, read, plan, snapshot, compare, replace."""

from collections.abc import Callable
from contextlib import ExitStack, suppress

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, remove_if_empty, require_file
from steadyhand.fs.errors import Conflict, read_only
from steadyhand.fs.trash import Trash

# From the file's bytes (None: there is no file) to those it should have. Raises to refuse.
Plan = Callable[[bytes | None], bytes]


def mutate(fs: FileSystem, real: str, plan: Plan, largest: int, trash: Trash | None = None) -> None:
    """Change the file at a real path, which may hold at most `largest` bytes."""
    for last_try in (False, True):
        # An absent file cannot be locked against other processes. Whoever finds that one has appeared,
        # since the look or since the plan, starts again and takes its lock.
        absent = fs.lstat(real) is None
        try:
            with fs.lock([real]):
                before = _read(fs, real, largest)
                if absent and before is not None:
                    raise Conflict(real)
                _store(fs, real, before, plan(before), trash)
                return
        except Conflict:
            if last_try or not absent:
                raise


def _read(fs: FileSystem, real: str, largest: int) -> bytes | None:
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
    return fs.read(real)


def _store(fs: FileSystem, real: str, before: bytes | None, after: bytes, trash: Trash | None) -> None:
    if before == after:
        return
    with ExitStack() as undo:
        if before is None:
            for folder in fs.makedirs(fs.paths.dirname(real)):
                undo.callback(remove_if_empty, fs, folder)
        elif trash:
            undo.callback(trash.discard, trash.save(real, before))
        fs.replace(real, after, before)
        undo.pop_all()
    if trash and before is not None:
        with suppress(OSError):  # The change is made: it must not be reported as failed.
            trash.prune()
