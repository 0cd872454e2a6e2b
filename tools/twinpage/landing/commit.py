"""Committing planned changes and nothing else, so that a later run can finish or undo what a failure left."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from steadyhand.fs.flock import try_flock
from twinpage.git.repository import Git
from twinpage.git.write import commit_paths, unstage, write_tree
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, apply, resolve_links
from twinpage.store.journal import ChangeSet


@contextmanager
def lock_repository(git: Git) -> Iterator[None]:
    """A second run would take the first one's work in progress for the remains of a failure."""
    git.directory.mkdir(exist_ok=True)
    with (git.directory / "landing.lock").open("a") as lock:
        if not try_flock(lock.fileno()):
            raise TwinpageError("another `land`, `release` or `sync` is running here", "wait for it to end")
        yield


def journal_edits(project: Project, edits: ChangeSet) -> list[FileChange]:
    """Record edits before any is written, so that the next run knows them for twinpage's own."""
    changes = resolve_links(project.root, edits.changes)
    project.journal.record(replace(edits, changes=changes))
    return changes


def commit_edits(project: Project, edits: ChangeSet) -> str:
    """Write and commit, with the user's hooks. Until that has worked, the journal holds these edits."""
    git, changes = project.repository, journal_edits(project, edits)
    if git.head() != edits.parent:
        raise Refused("HEAD moved while twinpage was working", "run the same command again")
    apply(git.root, project.journal.unwritten(changes))
    commit = commit_paths(git, [change.path for change in changes], edits.message)
    project.journal.clear()
    return commit


def undo_edits(project: Project, edits: ChangeSet) -> None:
    unstage(project.repository, [change.path for change in edits.changes])
    undo = [FileChange(change.path, change.after, change.before) for change in edits.changes]
    apply(project.root, project.journal.unwritten(undo))
    project.journal.clear()


def write_edited_tree(git: Git, edits: ChangeSet) -> str:
    """The id of the tree that these edits would commit. No file, index or ref is touched."""
    return write_tree(
        git, edits.parent, {each.path: each.after for each in resolve_links(git.root, edits.changes)}
    )
