"""The path that a change to several files takes: plan, lock, approve, snapshot, journal, commit."""

from collections.abc import Callable
from contextlib import ExitStack, suppress

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import MOST_LOCKS, Step, commit, load_again, same
from steadyhand.fs.errors import RollbackFailed
from steadyhand.fs.journal import journaled
from steadyhand.fs.trash import Trash


def transact(
    fs: FileSystem, plan: Callable[[], list[Step]], approve: Callable[[list[Step]], None], trash: Trash | None
) -> list[Step]:
    """Carry out all the steps that `plan` gives, or none. Either function raises to refuse."""
    steps = plan()  # Only the plan knows what there is to lock.
    locked = len(steps) <= MOST_LOCKS
    with fs.lock(step.path for step in steps if locked):
        if locked and not all(same(load_again(fs, step.path), step.old) for step in steps):
            steps = plan()
        approve(steps)
        with ExitStack() as undo:
            kept = _snapshot(steps, trash, undo) if trash else 0
            try:
                with journaled(fs, steps):
                    commit(fs, steps, locked)
            except RollbackFailed:
                undo.pop_all()  # The snapshots are now needed.
                raise
            undo.pop_all()
    if trash and kept:
        with suppress(OSError):  # The change is made: it must not be reported as failed.
            trash.prune(kept)
    return steps


def _snapshot(steps: list[Step], trash: Trash, undo: ExitStack) -> int:
    """Save each file that is replaced or removed, unless it only moves. Returns how many there were."""
    moved = {step.source for step in steps}
    lost = {s.path: s.old for s in steps if s.old and s.old.kind == "file" and s.path not in moved}
    trash.require_room(len(lost), sum(len(node.data) for node in lost.values()))
    for path, node in lost.items():
        undo.callback(trash.discard, trash.save(path, node.data, node.mode))
    return len(lost)
