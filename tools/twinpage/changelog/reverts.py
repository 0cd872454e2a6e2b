"""Find the commits that leave no trace: reverted, or undone by hand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit
from twinpage.changelog.subjects import find_reverted_subject
from twinpage.changelog.wording import find_topics, group_of_verb
from twinpage.runtime.regex import lazy_regex

_REVERTED_ID = lazy_regex(r"(?i)\b(?:reverts(?: commit)?|refs:) ([0-9a-f]{7,64})\b")
_SHORT_ID_LENGTH = 7


def drop_cancelled_commits(commits: Sequence[Commit], changed: Set[str]) -> list[Commit]:
    """Return the commits that still have an effect, given the paths that differ between the branch's ends."""
    lasting_paths = set(changed)
    for commit in reversed(commits):  # A file that lasts may have had other names on the way.
        lasting_paths.update(edit.old_path for edit in commit.edits if edit.path in lasting_paths)
    cancelled = _find_cancelled_ids(commits)
    kept = []
    for commit in commits:
        leaves_trace = not commit.edits or find_main_paths(commit) & lasting_paths
        if leaves_trace and commit.id not in cancelled:
            kept.append(commit)
    return kept


def find_main_paths(commit: Commit) -> set[str]:
    """Return the files that a commit is about. Its tests and docs count only when it has nothing else."""
    paths = {edit.path for edit in commit.edits}
    product_paths = {path for path in paths if area_of(path) == "product"}
    return product_paths or paths


def _find_cancelled_ids(commits: Sequence[Commit]) -> set[str]:
    """Return the ids of the commits that undo others, and of those that they undo."""
    cancelled: set[str] = set()
    # Newest first, so that a revert that was itself reverted cancels nothing.
    for commit_id, undone in reversed(_map_undone_commits(commits).items()):
        if undone and commit_id not in cancelled:
            cancelled.add(commit_id)
            cancelled.update(commit.id for commit in undone)
    return cancelled


def _map_undone_commits(commits: Sequence[Commit]) -> dict[str, list[Commit]]:
    """Map the id of each revert or removal to the earlier commits that it undoes."""
    earlier: dict[str, list[Commit]] = defaultdict(list)  # by short id, subject and description
    creators: dict[str, Commit] = {}  # by path
    undone = {}
    for commit in commits:
        quoted_subject = find_reverted_subject(commit.subject)
        if quoted_subject is not None or "This reverts commit" in commit.body:
            undone[commit.id] = _find_reverted(commit, quoted_subject or "", earlier)
        elif group_of_verb(commit.description) == "Removed":
            undone[commit.id] = _find_removed_features(commit, creators)
        for edit in commit.edits:
            if edit.before is None:
                creators[edit.path] = commit
        for name in {commit.id[:_SHORT_ID_LENGTH], commit.subject, commit.description} - {""}:
            earlier[name].append(commit)
    return undone


def _find_reverted(revert: Commit, quoted_subject: str, earlier: Mapping[str, list[Commit]]) -> list[Commit]:
    reverted = []
    for commit_id in _REVERTED_ID.findall(revert.body):
        candidates = earlier.get(commit_id[:_SHORT_ID_LENGTH], [])
        reverted += [commit for commit in candidates if commit.id.startswith(commit_id)]
    if reverted:
        return reverted
    return earlier.get(quoted_subject, [])[-1:]  # A rebase leaves the id out of date.


def _find_removed_features(removal: Commit, creators: Mapping[str, Commit]) -> list[Commit]:
    """Find the commits whose new files `removal` all deletes, while it names nothing but their feature."""
    _verb, _, what_is_removed = removal.description.partition(" ")
    topics = find_topics(what_is_removed)
    if not topics:
        return []
    deleted = {edit.path for edit in removal.edits if edit.after is None}
    candidates = {creators[path].id: creators[path] for path in deleted if path in creators}
    features = []
    for feature in candidates.values():
        created = {edit.path for edit in feature.edits if edit.before is None} & find_main_paths(feature)
        if created and created <= deleted and topics <= find_topics(feature.subject):
            features.append(feature)
    return features
