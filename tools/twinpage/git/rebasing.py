"""A branch's commits as they would be on top of its base, worked out in memory."""

from collections.abc import Sequence, Set

from twinpage.git.history import FileCommit, FileEdit, file_history
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError


class _RebasedFiles:
    """The files of the base, with the branch's commits applied one by one."""

    def __init__(self, git: Git, base: str) -> None:
        self._git = git
        self._base = base
        self._changed: dict[str, str | None] = {}

    def fits(self, edit: FileEdit) -> bool:
        """Tell whether an edit needs no merge: it starts from the file as it is, or changes nothing."""
        return edit.before == self._get_blob(edit.old_path) or edit.after == self._get_blob(edit.path)

    def apply(self, edits: list[FileEdit]) -> list[FileEdit]:
        """Apply the edits, and return what they really changed here."""
        applied = []
        for edit in edits:
            old_path = edit.old_path if self._get_blob(edit.old_path) else edit.path
            if old_path != edit.path or edit.after != self._get_blob(edit.path):
                applied.append(FileEdit(edit.path, old_path, self._get_blob(old_path), edit.after))
                self._changed[old_path] = None
                self._changed[edit.path] = edit.after
        return applied

    def _get_blob(self, path: str) -> str | None:
        if path in self._changed:
            return self._changed[path]
        return self._git.blob_at(self._base, path)


def branch_history(git: Git, base: str, tip: str, files: Sequence[str], pages: Set[str]) -> list[FileCommit]:
    """Return what each commit that `base` lacks would do there to these pathspecs, oldest first.

    So nothing that the base did counts as the branch's work, whether or not the branch has merged it in.
    A commit that conflicts with the base in one of `pages` counts as part of the next one that does not.
    """
    rebased = _RebasedFiles(git, base)
    commits = []
    postponed: list[FileEdit] = []
    for commit in file_history(git, f"{base}..{tip}", files):
        edits = postponed + commit.edits
        postponed = []
        if not all(map(rebased.fits, edits)):
            merged = _merge_edits(git, base, commit.id, edits, pages)
            if merged is None:
                postponed = edits
                continue
            edits = merged
        commits.append(FileCommit(commit.id, rebased.apply(edits)))
    return commits


def _merge_edits(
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
