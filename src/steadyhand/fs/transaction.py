"""The path that a change to several files takes: plan, lock, approve, snapshot, journal, commit."""

from collections.abc import Callable

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import MAX_LOCKS, FileStep, commit, has_same_content, reload_node
from steadyhand.fs.journal import keep_journal
from steadyhand.fs.mutation import Permit


def transact(fs: FileSystem, plan: Callable[[], list[FileStep]], permit: Permit) -> list[FileStep]:
    """Carry out all the steps that `plan` gives, or none. Either function raises to refuse."""
    steps = plan()  # Only the plan knows what there is to lock.
    locked = len(steps) <= MAX_LOCKS
    with fs.lock(path for step in steps if locked for path in step.ends):
        if locked and not all(has_same_content(reload_node(fs, step.path), step.old) for step in steps):
            steps = plan()
        with permit(steps), keep_journal(fs, steps) as progress:
            commit(fs, steps, locked, progress)
    return steps
