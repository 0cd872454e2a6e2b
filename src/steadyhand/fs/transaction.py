"""The path that a change to several files takes: plan, lock, approve, snapshot, journal, commit."""

from collections.abc import Callable

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import MOST_LOCKS, Step, commit, load_again, same
from steadyhand.fs.journal import journaled
from steadyhand.fs.mutation import Permit


def transact(fs: FileSystem, plan: Callable[[], list[Step]], permit: Permit) -> list[Step]:
    """Carry out all the steps that `plan` gives, or none. Either function raises to refuse."""
    steps = plan()  # Only the plan knows what there is to lock.
    locked = len(steps) <= MOST_LOCKS
    with fs.lock(path for step in steps if locked for path in step.ends):
        if locked and not all(same(load_again(fs, step.path), step.old) for step in steps):
            steps = plan()
        with permit(steps), journaled(fs, steps) as progress:
            commit(fs, steps, locked, progress)
    return steps
