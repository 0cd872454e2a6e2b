"""Changing several files: plan, lock, approve, snapshot, journal, commit."""

from collections.abc import Callable

from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import MAX_LOCKS, commit
from steadyhand.fs.journal import keep_journal
from steadyhand.fs.mutation import Permit
from steadyhand.fs.steps import FileStep, has_same_content, list_own_paths, reload_node


def transact(fs: FileSystem, plan: Callable[[], list[FileStep]], permit: Permit) -> list[FileStep]:
    """Carry out all the steps that `plan` gives, or none. Either function raises to refuse."""
    steps = plan()  # Only the plan knows what there is to lock.
    locked = len(steps) <= MAX_LOCKS  # With more steps, `commit` locks them in batches.
    with fs.lock(list_own_paths(steps) if locked else []):
        if locked and not all(has_same_content(reload_node(fs, step.path), step.old) for step in steps):
            steps = plan()  # A file changed while we waited for its lock.
        with permit(steps), keep_journal(fs, steps) as progress:
            commit(fs, steps, locked, progress)
    return steps
