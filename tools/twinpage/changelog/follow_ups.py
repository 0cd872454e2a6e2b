"""Find the commits that only fix or refine what the same branch introduced. They get no entry.

Users never saw the bugs of a new feature. So the commits are walked in order, with a note of what each
feature brought in: its files, its lines, its scope and the words of its subject. A later commit that works on
those *folds* into the feature:

    feat(export): add CSV export     creates export.py        gets an entry
    fix: quote commas                edits export.py          folds, since the file is the feature's
    fix: close the socket            edits the old net.py     gets an entry
    fix: list CSV export in help     edits the old cli.py     folds, since it shares two topics

A commit's *scope* is the word in brackets, and its *topics* are the telling words of its subject, such as
"csv" and "export".
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from twinpage.changelog.classify import ClassifiedCommit
from twinpage.changelog.reverts import find_main_paths
from twinpage.changelog.wording import find_topics, group_of_verb
from twinpage.git.history import FileEdit

ReadBlob = Callable[[str], bytes | None]

_MAX_TOPICS = 16
"""How many topics of one subject count. There is a limit because every pair of them is kept."""
_MIN_SHARE_OF_FEATURE_LINES = 1 / 3
"""How many of a fix's removed lines must be a feature's. A sweep over old code may touch a few by chance."""


def drop_follow_ups(commits: Sequence[ClassifiedCommit], read_blob: ReadBlob) -> list[ClassifiedCommit]:
    """Return the commits that stand on their own, in their order."""
    features = _BranchFeatures(read_blob)
    kept = []
    for commit in commits:
        features.track_files(commit)
        is_feature = commit.role == "feature"
        folds = features.is_refined_by(commit) if is_feature else features.is_mended_by(commit)
        if _introduces_something(commit):
            # The code of a commit that folds is the feature's too, but its subject names nothing new.
            features.add(commit, topics=set() if folds else find_topics(commit.description))
        if commit.explicit or not folds:
            kept.append(commit)
    # A subject such as "wip" gets an entry only if the branch has no better one.
    described = [commit for commit in kept if commit.explicit or commit.role != "follow-up"]
    return described if any(commit.entries for commit in described) else kept


@dataclass
class _FileHistory:
    """What the branch has done to one file so far."""

    is_new: bool = False
    feature_scopes: set[str | None] = field(default_factory=set)
    """The scope of each feature that touched it. Empty when none did."""
    feature_lines: set[bytes] = field(default_factory=set)
    """The lines that those features wrote. They are known by their text, as a merge may renumber them."""
    unread_edits: list[FileEdit] = field(default_factory=list)
    """Edits not yet in `feature_lines`. They are read on demand, as few files are touched again."""


class _BranchFeatures:
    """What the branch's features have brought in so far."""

    def __init__(self, read_blob: ReadBlob) -> None:
        self._read_blob = read_blob
        self._files: dict[str, _FileHistory] = defaultdict(_FileHistory)
        self._topics_by_scope: dict[str, set[str]] = defaultdict(set)
        self._topics: set[str] = set()
        self._topic_pairs: set[tuple[str, str]] = set()  # any two topics that are in one subject

    def track_files(self, commit: ClassifiedCommit) -> None:
        """Note the files that a commit creates, and follow those that it renames."""
        for edit in commit.commit.edits:
            blank = _FileHistory(is_new=edit.before is None)
            self._files[edit.path] = self._files.pop(edit.old_path, blank)

    def add(self, feature: ClassifiedCommit, topics: set[str]) -> None:
        """Note what a feature brings in."""
        self._topics |= topics
        self._topic_pairs.update(_pair_up(topics))
        if feature.scope:
            self._topics_by_scope[feature.scope] |= topics
        for edit in _find_main_edits(feature):
            self._files[edit.path].feature_scopes.add(feature.scope)
            self._files[edit.path].unread_edits.append(edit)

    def is_refined_by(self, feature: ClassifiedCommit) -> bool:
        """Tell whether a second `feat` only reworks the new files of a feature that its scope names."""
        files = [self._files[path] for path in find_main_paths(feature.commit)]
        stays_inside = bool(files) and all(file.is_new and file.feature_scopes for file in files)
        says_add = group_of_verb(feature.description) == "Added"
        return stays_inside and self._scope_names_a_feature(feature) and not says_add

    def is_mended_by(self, repair: ClassifiedCommit) -> bool:
        """Tell whether a commit mends one of the features, and not code that was released."""
        edits = _find_main_edits(repair)
        in_feature_files = [edit for edit in edits if self._files[edit.path].feature_scopes]
        in_feature_code = [edit for edit in in_feature_files if self._edits_feature_code(edit, repair.scope)]
        if any(entry.group == "Security" for entry in repair.entries):  # Released code may have had the hole.
            return bool(edits) and len(in_feature_code) == len(edits)
        if in_feature_code:
            return True
        # It changes only other code, which a feature may need as well. It takes two signs to believe that.
        if in_feature_files and self._scope_names_a_feature(repair):
            return True
        topics = find_topics(repair.description) - find_topics(repair.scope or "")
        shares_two_topics = not self._topic_pairs.isdisjoint(_pair_up(topics))
        if shares_two_topics:
            return True
        if repair.scope not in self._topics_by_scope:
            return False
        # It has a feature's scope, which is one sign.
        touches_only_new_files = all(self._files[edit.path].is_new for edit in edits)
        shares_a_topic = not topics.isdisjoint(self._topics_by_scope[repair.scope])
        return touches_only_new_files or shares_a_topic

    def _scope_names_a_feature(self, commit: ClassifiedCommit) -> bool:
        """Tell whether the commit's scope is a feature's scope, or a word of a feature's subject."""
        if commit.scope in self._topics_by_scope:
            return True
        return not self._topics.isdisjoint(find_topics(commit.scope or ""))

    def _edits_feature_code(self, edit: FileEdit, scope: str | None) -> bool:
        """Tell whether an edit is in a new file, rewrites a feature's lines, or adds lines among them."""
        file = self._files[edit.path]
        if file.is_new:
            return True
        feature_lines = self._load_feature_lines(file)
        before = self._read_lines(edit.before)
        after = self._read_lines(edit.after)
        if removed := set(before) - set(after):
            return len(removed & feature_lines) / len(removed) >= _MIN_SHARE_OF_FEATURE_LINES
        # It only adds lines. At the edge of a feature's lines, they count unless the two scopes differ.
        has_other_scope = scope is not None and file.feature_scopes.isdisjoint((scope, None))
        for above, below in _find_insertions(before, after):
            is_between = above in feature_lines and below in feature_lines
            is_beside = above in feature_lines or below in feature_lines
            if is_between or (is_beside and not has_other_scope):
                return True
        return False

    def _load_feature_lines(self, file: _FileHistory) -> set[bytes]:
        while file.unread_edits:
            edit = file.unread_edits.pop()
            file.feature_lines |= set(self._read_lines(edit.after)) - set(self._read_lines(edit.before))
        return file.feature_lines

    def _read_lines(self, blob: str | None) -> list[bytes]:
        """Read the lines of a blob that say something: a lone bracket could be anyone's."""
        data = self._read_blob(blob) if blob else None
        lines = [line.strip(b" \t{}()[];,") for line in (data or b"").splitlines()]
        return [line for line in lines if line]


def _introduces_something(commit: ClassifiedCommit) -> bool:
    """Tell whether later commits can fold into this one: a feature, or a change such as a speed-up."""
    is_change = commit.role == "repair" and any(entry.group == "Changed" for entry in commit.entries)
    return commit.role == "feature" or is_change


def _find_main_edits(commit: ClassifiedCommit) -> list[FileEdit]:
    paths = find_main_paths(commit.commit)
    return [edit for edit in commit.commit.edits if edit.path in paths]


def _pair_up(topics: set[str]) -> Iterator[tuple[str, str]]:
    return combinations(sorted(topics)[:_MAX_TOPICS], 2)


def _find_insertions(before: list[bytes], after: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Yield the lines above and below each run of added lines. Past either end of the file, that is b""."""
    old_lines = set(before)
    above = b""
    is_in_run = False
    for line in after:
        if line not in old_lines:
            is_in_run = True
            continue
        if is_in_run:
            yield above, line
        above = line
        is_in_run = False
    if is_in_run:
        yield above, b""
