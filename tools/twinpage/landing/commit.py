"""Committing planned changes and nothing else, so that a later run can finish or undo what a failure left."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from steadyhand.fs.flock import try_flock
from twinpage.errors import Refused, TwinpageError
from twinpage.git.repository import Git
from twinpage.git.write import commit_paths, unstage, write_tree
from twinpage.project.project import Project
from twinpage.store.changes import Change, apply
from twinpage.store.journal import Edits


@contextmanager
def exclusively(git: Git) -> Iterator[None]:
    """A second run would take the first one's work in progress for the remains of a failure."""
    git.directory.mkdir(exist_ok=True)
    with (git.directory / "landing.lock").open("a") as lock:
        if not try_flock(lock.fileno()):
            raise TwinpageError("another `land` or `release` is running here", "wait for it to end")
        yield


def announce(project: Project, edits: Edits) -> list[Change]:
    """Record edits before any is written, so that the next run knows them for twinpage's own."""
    changes = _through_links(project.repository, edits.changes)
    project.journal.record(replace(edits, changes=changes))
    return changes


def commit_edits(project: Project, edits: Edits) -> str:
    """Write and commit, with the user's hooks. Until that has worked, the journal holds these edits."""
    git, changes = project.repository, announce(project, edits)
    if git.head() != edits.parent:
        raise Refused("HEAD moved while twinpage was working", "run the same command again")
    apply(git.root, project.journal.unwritten(changes))
    commit = commit_paths(git, [change.path for change in changes], edits.message)
    project.journal.clear()
    return commit


def take_back(project: Project, edits: Edits) -> None:
    unstage(project.repository, [change.path for change in edits.changes])
    undo = [Change(change.path, change.after, change.before) for change in edits.changes]
    apply(project.root, project.journal.unwritten(undo))
    project.journal.clear()


def tree_with(git: Git, edits: Edits) -> str:
    """The id of the tree that these edits would commit. No file, index or ref is touched."""
    return write_tree(
        git, edits.parent, {each.path: each.after for each in _through_links(git, edits.changes)}
    )


def _through_links(git: Git, changes: Sequence[Change]) -> list[Change]:
    """Writing to a symbolic link changes the file behind it, and that is the path git must be given."""
    root = os.path.realpath(git.root)
    resolved = []
    for change in changes:
        real = Path(os.path.realpath(Path(root, change.path)))
        if not real.is_relative_to(root) or ".git" in map(str.lower, real.relative_to(root).parts):
            raise TwinpageError(
                f"{change.path} leads outside the repository's files", "replace the link with a real file"
            )
        resolved.append(
            change if change.after is None else replace(change, path=real.relative_to(root).as_posix())
        )
    return resolved
