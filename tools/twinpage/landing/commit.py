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

OWN_SUBJECT = "docs: sync"
"""How the subject starts in each commit that `land` adds to a branch."""


@contextmanager
def lock_repository(git: Git) -> Iterator[None]:
    """Keep other runs of `land`, `release` and `sync` out of this repository.

    A second run would take the first one's work in progress for the remains of a failure.
    """
    git.directory.mkdir(exist_ok=True)
    with (git.directory / "landing.lock").open("a") as lock:
        if not try_flock(lock.fileno()):
            raise TwinpageError("another `land`, `release` or `sync` is running here", "wait for it to end")
        yield


def journal_edits(project: Project, edits: ChangeSet) -> list[FileChange]:
    """Note edits in the journal before any is written, so that the next run knows them for twinpage's.

    Return them under the paths that will be written, which symbolic links may change.
    """
    changes = resolve_links(project.root, edits.changes)
    project.journal.record(replace(edits, changes=changes))
    return changes


def commit_edits(project: Project, edits: ChangeSet) -> str:
    """Write the edits, commit them with the user's hooks, and return the commit.

    Until that has worked, the journal holds these edits.
    """
    git = project.repository
    changes = journal_edits(project, edits)
    if git.head() != edits.parent:
        raise Refused("HEAD moved while twinpage was working", "run the same command again")
    apply(git.root, project.journal.unwritten(changes))
    commit = commit_paths(git, [change.path for change in changes], edits.message)
    project.journal.clear()
    return commit


def undo_edits(project: Project, edits: ChangeSet) -> None:
    """Restore the files and the index after edits that were written but not committed."""
    unstage(project.repository, [change.path for change in edits.changes])
    undo = [FileChange(change.path, change.after, change.before) for change in edits.changes]
    apply(project.root, project.journal.unwritten(undo))
    project.journal.clear()


def write_edited_tree(git: Git, edits: ChangeSet) -> str:
    """Store the tree that these edits would commit, and return its id. No file, index or ref changes."""
    files = {change.path: change.after for change in resolve_links(git.root, edits.changes)}
    return write_tree(git, edits.parent, files)
