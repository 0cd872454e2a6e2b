"""Drafting and adding changelog entries."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.api.opening import PathLike, opened
from twinpage.changelog.draft import draft_entries
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.files import add_entries
from twinpage.project.project import Project


@dataclass(frozen=True)
class ChangelogDraft:
    file: str
    """Where the entries go, or stand."""
    entries: tuple[ChangelogEntry, ...]
    reason: str | None
    """Why there are no entries, if there are none."""
    written: bool
    """Whether the entries are the branch's own, already in the changelog."""
    notes: tuple[str, ...]


def draft_changelog(root: PathLike, base: str | None = None) -> ChangelogDraft:
    """Describe the net effect on users of the branch that is checked out. Nothing is written."""
    with opened(root) as project:
        return draft_for(project, base)


def draft_for(project: Project, base: str | None) -> ChangelogDraft:
    made = draft_entries(project, project.branch(base))
    entries = tuple(ChangelogEntry(entry.group, entry.text) for entry in made.entries)
    return ChangelogDraft(made.file, entries, made.reason, made.written, made.notes)


def write_entries(project: Project, entries: Sequence[ChangelogEntry]) -> str | None:
    """Put the entries under Unreleased. Returns the file that changed, if any did."""
    from twinpage.store.changes import apply

    changes = add_entries(project, entries)
    apply(project.root, changes)
    return changes[0].path if changes else None
