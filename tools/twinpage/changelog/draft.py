"""Draft the entries for a branch: its net effect on users.

Commits that cancel out are dropped (`reverts`), each of the others is classified (`classify`), and fixes to
the branch's own features fold into them (`follow_ups`). New pages can add entries too (`pages`).
"""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.changelog.additions import find_added_entries
from twinpage.changelog.areas import area_of
from twinpage.changelog.classify import ClassifiedCommit, classify
from twinpage.changelog.commits import Commit, read_commits
from twinpage.changelog.entries import ChangelogEntry, sort_by_group
from twinpage.changelog.files import Changelog, WrittenEntry
from twinpage.changelog.follow_ups import drop_follow_ups
from twinpage.changelog.pages import draft_page_entries
from twinpage.changelog.renames import apply_renames
from twinpage.changelog.reverts import drop_cancelled_commits
from twinpage.git.branch import Branch, changed_files, touched_paths
from twinpage.project.project import Project


@dataclass(frozen=True, slots=True)
class EntryDraft:
    """The entries that a branch calls for, or the reason why it calls for none."""

    file: str
    """Where the entries go, or stand."""
    entries: tuple[ChangelogEntry, ...]
    """In group order."""
    reason: str | None
    """With no entries, the words that follow "none, because"."""
    written: bool
    """Whether the entries are the branch's own, already in the changelog."""
    notes: tuple[str, ...] = ()
    """Warnings for the maintainer."""


def draft_entries(project: Project, branch: Branch, commits: Sequence[Commit] | None = None) -> EntryDraft:
    """Return the entries that the branch has written already, or else draft them from its commits.

    `project` holds the branch's files: the work tree, its last commit, or its merge with the base.
    A caller that has read the branch's `commits` passes them, so that they are not read again.
    """
    changelog = Changelog(project)
    if written := sort_by_group(_find_own_entries(project, branch)):
        notes = _warn_of_chinese(written)
        return EntryDraft(written[0].file, tuple(written), reason=None, written=True, notes=tuple(notes))

    git = project.repository
    if commits is None:
        commits = read_commits(git, branch)
    changes = changed_files(git, branch.fork, branch.head)
    lasting = drop_cancelled_commits(commits, touched_paths(changes))
    classified = [classify(commit, branch.name or "") for commit in lasting]
    kept = apply_renames(drop_follow_ups(classified, git.blob), classified)
    entries: list[ChangelogEntry] = []
    for commit in kept:
        entries += commit.entries
    entries += draft_page_entries(project, branch.fork, changes, _find_settled_paths(kept))
    entries = sort_by_group(entries)

    notes = _warn_of_chinese(entries)
    if entries and branch.is_behind:
        notes += _warn_of_missed_release(changelog, project, branch)
    reason = None if entries else _explain_no_entries(branch, commits, kept)
    return EntryDraft(
        changelog.file_for(entries).path, tuple(entries), reason, written=False, notes=tuple(notes)
    )


def _find_own_entries(project: Project, branch: Branch) -> list[WrittenEntry]:
    entries = find_added_entries(project.at(branch.fork), project)
    if entries and branch.is_behind:  # a merge result also holds the base's newer entries
        not_on_base = set(find_added_entries(project.at(branch.base_commit), project))
        return [entry for entry in entries if entry in not_on_base]
    return entries


def _find_settled_paths(commits: Sequence[ClassifiedCommit]) -> set[str]:
    """Return the files of commits that have a trailer, or an entry that can only be about their pages."""
    settled: set[str] = set()
    for classified in commits:
        paths = {edit.path for edit in classified.commit.edits}
        has_entry_for_pages = classified.entries and "product" not in map(area_of, paths)
        if classified.commit.changelog_trailers or has_entry_for_pages:
            settled |= paths
    return settled


def _explain_no_entries(branch: Branch, commits: Sequence[Commit], kept: Sequence[ClassifiedCommit]) -> str:
    if not commits:
        return f"there are no commits that {branch.base} lacks"
    if not kept:
        return "the branch's commits cancel out"
    internal_work = dict.fromkeys(commit.why_none for commit in kept if not commit.explicit)
    refusals = dict.fromkeys(commit.why_none for commit in kept if commit.explicit)
    reasons = []
    if refusals:
        reasons.append(f"a commit says so ({'; '.join(refusals)})")
    if internal_work:
        what = "the rest" if refusals else "the branch"
        reasons.append(f"{what} is internal work ({', '.join(internal_work)})")
    return ", and ".join(reasons)


def _warn_of_chinese(entries: Sequence[ChangelogEntry]) -> list[str]:
    advice = "reword this Chinese entry, since the changelog is in English"
    return [f"{advice}: {entry.text}" for entry in entries if entry.needs_rewording]


def _warn_of_missed_release(changelog: Changelog, project: Project, branch: Branch) -> list[str]:
    released = Changelog(project.at(branch.base_commit)).latest_section
    if released is None or (changelog.latest_section and changelog.latest_section >= released):
        return []
    return [f"{branch.base} has released {released} since this branch began: merge it before adding entries"]
