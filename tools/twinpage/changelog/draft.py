"""The entries for a branch: its net effect on users."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.changelog.areas import area_of
from twinpage.changelog.classify import ClassifiedCommit, classify
from twinpage.changelog.commits import Commit, read_commits
from twinpage.changelog.entries import ChangelogEntry, sort_by_group
from twinpage.changelog.files import Changelog, WrittenEntry, find_added_entries
from twinpage.changelog.follow_ups import without_follow_ups
from twinpage.changelog.pages import page_entries
from twinpage.changelog.renames import with_later_names
from twinpage.changelog.reverts import drop_cancelled_commits
from twinpage.git.branch import Branch, changed_files, touched_paths
from twinpage.project.project import Project


@dataclass(frozen=True, slots=True)
class EntryDraft:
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


def draft_entries(project: Project, branch: Branch) -> EntryDraft:
    """`project` holds the branch's files: the work tree, its last commit, or its merge with the base."""
    changelog = Changelog(project)
    if written := sort_by_group(_written(project, branch)):
        return EntryDraft(written[0].file, tuple(written), None, True, _rewording(written))
    git = project.repository
    commits = read_commits(git, branch)
    changes = changed_files(git, branch.fork, branch.head)
    changed = touched_paths(changes)
    claims = [classify(commit, branch.name or "") for commit in drop_cancelled_commits(commits, changed)]
    kept = with_later_names(without_follow_ups(claims, git.blob), claims)
    from_pages = page_entries(project, branch.fork, changes, _spoken_for(kept))
    entries = sort_by_group([*(entry for claim in kept for entry in claim.entries), *from_pages])
    notes = _rewording(entries)
    if entries and branch.is_behind:
        notes += _missed_release(changelog, project, branch)
    reason = None if entries else _reason(branch, commits, kept)
    return EntryDraft(changelog.file_for(entries).path, tuple(entries), reason, False, notes)


def _written(project: Project, branch: Branch) -> list[WrittenEntry]:
    entries = find_added_entries(project.at(branch.fork), project)
    if entries and branch.is_behind:  # a merge result also holds the base's newer entries
        not_on_base = set(find_added_entries(project.at(branch.base_commit), project))
        return [entry for entry in entries if entry in not_on_base]
    return entries


def _spoken_for(claims: Sequence[ClassifiedCommit]) -> set[str]:
    """The files of commits that have a trailer, or an entry that can only be about their pages."""
    paths: set[str] = set()
    for claim in claims:
        own = {edit.path for edit in claim.commit.edits}
        if claim.commit.changelog_trailers or (claim.entries and "product" not in map(area_of, own)):
            paths |= own
    return paths


def _reason(branch: Branch, commits: Sequence[Commit], claims: Sequence[ClassifiedCommit]) -> str:
    if not commits:
        return f"there are no commits that {branch.base} lacks"
    if not claims:
        return "the branch's commits cancel out"
    internal = dict.fromkeys(claim.why_none for claim in claims if not claim.explicit)
    refusals = dict.fromkeys(claim.why_none for claim in claims if claim.explicit)
    reasons = [f"a commit says so ({'; '.join(refusals)})"] if refusals else []
    if internal:
        reasons.append(f"{'the rest' if refusals else 'the branch'} is internal work ({', '.join(internal)})")
    return ", and ".join(reasons)


def _rewording(entries: Sequence[ChangelogEntry]) -> tuple[str, ...]:
    chinese = (entry for entry in entries if entry.needs_rewording)
    return tuple(f"reword this Chinese entry, since the changelog is in English: {e.text}" for e in chinese)


def _missed_release(changelog: Changelog, project: Project, branch: Branch) -> tuple[str, ...]:
    released = Changelog(project.at(branch.base_commit)).latest_cut
    if released is None or (changelog.latest_cut and changelog.latest_cut >= released):
        return ()
    return (f"{branch.base} has released {released} since this branch began: merge it before adding entries",)
