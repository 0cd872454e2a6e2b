"""Drafting and adding changelog entries."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.api.opening import PathLike, use_project
from twinpage.changelog.draft import draft_entries
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.files import add_entries
from twinpage.project.project import Project


@dataclass(frozen=True)
class ChangelogDraft:
    """The changelog entries for a branch."""

    file: str
    """Where the entries go, or stand."""
    entries: tuple[ChangelogEntry, ...]
    reason: str | None
    """Why there are no entries, if there are none."""
    written: bool
    """Whether the entries are the branch's own, already in the changelog."""
    notes: tuple[str, ...]
    """Warnings for whoever polishes the entries."""


def draft_changelog(root: PathLike, base: str | None = None) -> ChangelogDraft:
    """Describe the net effect on users of the branch that is checked out. Nothing is written."""
    with use_project(root) as project:
        return build_draft(project, base)


def build_draft(project: Project, base: str | None) -> ChangelogDraft:
    """Do what `draft_changelog` does, for a project that is already open."""
    draft = draft_entries(project, project.branch(base))
    return ChangelogDraft(
        file=draft.file,
        entries=tuple(ChangelogEntry(entry.group, entry.text) for entry in draft.entries),
        reason=draft.reason,
        written=draft.written,
        notes=draft.notes,
    )


def write_entries(project: Project, entries: Sequence[ChangelogEntry]) -> str | None:
    """Put the entries under Unreleased, and return the file that changed, if any did."""
    from twinpage.store.changes import apply

    changes = add_entries(project, entries)
    apply(project.root, changes)
    return changes[0].path if changes else None
