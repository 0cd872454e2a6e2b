"""A branch's commits as they would be on top of its base, worked out in memory."""

from collections.abc import Sequence, Set

from twinpage.git.history import FileCommit, FileEdit, file_history
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError


def branch_history(git: Git, base: str, tip: str, files: Sequence[str], pages: Set[str]) -> list[FileCommit]:
    """Return what each commit that `base` lacks would do there to these pathspecs, oldest first.

    So nothing that the base did counts as the branch's work, whether or not the branch has merged it in.
    A commit that conflicts with the base in one of `pages` counts as part of the next one that does not.
    """
    blobs: dict[str, str | None] = {}

    def current(path: str) -> str | None:
        return blobs[path] if path in blobs else git.blob_at(base, path)

    commits = []
    waiting: list[FileEdit] = []
    for commit in file_history(git, f"{base}..{tip}", files):
        edits, waiting = waiting + commit.edits, []
        if not all(
            edit.before == current(edit.old_path) or edit.after == current(edit.path) for edit in edits
        ):
            merged = _merged(git, base, commit.id, edits, pages)
            if merged is None:
                waiting = edits
                continue
            edits = merged
        own = []
        for edit in edits:
            old_path = edit.old_path if current(edit.old_path) else edit.path
            if old_path != edit.path or edit.after != current(edit.path):
                own.append(FileEdit(edit.path, old_path, current(old_path), edit.after))
                blobs[old_path], blobs[edit.path] = None, edit.after
        commits.append(FileCommit(commit.id, own))
    return commits


def _merged(
    git: Git, base: str, commit: str, edits: list[FileEdit], pages: Set[str]
) -> list[FileEdit] | None:
    """Return the edits with the content that a merge gives each file, or None if a page conflicts."""
    try:
        tree, conflicts = git.merge_trees(base, commit)
    except TwinpageError:  # as in a repository that cannot be written to
        return None
    if not pages.isdisjoint(conflicts or ()):
        return None
    return [edit._replace(after=git.blob_at(tree, edit.path)) for edit in edits]
