"""The commits that leave no trace: reverted, or undone by hand."""

from collections import defaultdict
from collections.abc import Sequence, Set

from twinpage.changelog.areas import area_of
from twinpage.changelog.classify import reverted_subject
from twinpage.changelog.commits import Commit
from twinpage.changelog.wording import group_of_verb, topics
from twinpage.runtime.regex import lazy_regex

_REVERTS = lazy_regex(r"(?i)\b(?:reverts(?: commit)?|refs:) ([0-9a-f]{7,64})\b")
_SHORT = 7


def drop_cancelled_commits(commits: Sequence[Commit], changed: Set[str]) -> list[Commit]:
    """The commits that still have an effect, given the paths that differ between the branch's two ends."""
    lasting = set(changed)
    for commit in reversed(commits):
        lasting.update(edit.old_path for edit in commit.edits if edit.path in lasting)
    cancelled = _reverted(commits)
    kept = (commit for commit in commits if commit.id not in cancelled)
    return [commit for commit in kept if not commit.edits or main_paths(commit) & lasting]


def main_paths(commit: Commit) -> set[str]:
    """The files that a commit is about: its tests and docs count only when it has nothing else."""
    paths = {edit.path for edit in commit.edits}
    return {path for path in paths if area_of(path) == "product"} or paths


def _description(commit: Commit) -> str:
    return commit.conventional.description if commit.conventional else commit.subject


def _removes(commit: Commit, maker: Commit) -> bool:
    """Whether `commit` deletes every file that `maker` created, and names nothing but its feature."""
    created = {edit.path for edit in maker.edits if edit.before is None} & main_paths(maker)
    deleted = {edit.path for edit in commit.edits if edit.after is None}
    named = topics(_description(commit).partition(" ")[2])
    return bool(created and named) and created <= deleted and named <= topics(maker.subject)


def _reverted(commits: Sequence[Commit]) -> set[str]:
    """Reverts and their targets. Newest first, so that a reverted revert cancels nothing."""
    earlier: dict[str, list[Commit]] = defaultdict(list)
    creators: dict[str, Commit] = {}
    targets = {}
    for commit in commits:
        quoted = reverted_subject(commit.subject)
        if quoted is not None or "This reverts commit" in commit.body:
            ids = _REVERTS.findall(commit.body)
            named = [other for id in ids for other in earlier[id[:_SHORT]] if other.id.startswith(id)]
            targets[commit.id] = named or earlier[quoted or ""][-1:]  # a rebase leaves the id out of date
        elif group_of_verb(_description(commit)) == "Removed":
            makers = (
                creators[edit.path] for edit in commit.edits if not edit.after and edit.path in creators
            )
            targets[commit.id] = [
                maker for maker in {m.id: m for m in makers}.values() if _removes(commit, maker)
            ]
        creators.update((edit.path, commit) for edit in commit.edits if edit.before is None)
        for name in {commit.id[:_SHORT], commit.subject, _description(commit)} - {""}:
            earlier[name].append(commit)
    cancelled: set[str] = set()
    for id, undone in reversed(targets.items()):
        if undone and id not in cancelled:
            cancelled.update((id, *(commit.id for commit in undone)))
    return cancelled
