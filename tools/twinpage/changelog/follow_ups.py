"""Find the commits that only fix or refine what the same branch introduced. They get no entry."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from twinpage.changelog.classify import ClassifiedCommit
from twinpage.changelog.reverts import main_paths
from twinpage.changelog.wording import group_of_verb, topics
from twinpage.git.history import FileEdit

ReadBlob = Callable[[str], bytes | None]

_MOST_TOPICS = 16


def without_follow_ups(claims: Sequence[ClassifiedCommit], read: ReadBlob) -> list[ClassifiedCommit]:
    """The commits that stand on their own."""
    introduced = _Introduced(read)
    kept = []
    for claim in claims:
        introduced.follow_files(claim)
        folds = introduced.is_refined_by(claim) if claim.role == "feature" else introduced.is_mended_by(claim)
        introduces = claim.role == "feature" or (claim.role == "repair" and _is_change(claim))
        if introduces:
            introduced.add(claim, topics(claim.description) if not folds else set())
        if claim.explicit or not folds:
            kept.append(claim)
    telling = [claim for claim in kept if claim.explicit or claim.role != "follow-up"]
    return telling if any(claim.entries for claim in telling) else kept


@dataclass
class _FileHistory:
    is_new: bool = False
    scopes: set[str | None] = field(default_factory=set)
    """Of the features that touched it. Empty when none did."""
    lines: set[bytes] = field(default_factory=set)
    """What they wrote. Lines are known by their text, so a merge from the base does not confuse them."""
    unread: list[FileEdit] = field(default_factory=list)
    """Their edits that `lines` lacks so far: most files are never touched again."""


class _Introduced:
    """What the branch's features, and the commits that folded into them, have brought in so far."""

    def __init__(self, read: ReadBlob) -> None:
        self._read = read
        self._files: dict[str, _FileHistory] = defaultdict(_FileHistory)
        self._scopes: set[str] = set()
        self._topics: set[str] = set()
        self._topic_pairs: set[tuple[str, str]] = set()

    def add(self, claim: ClassifiedCommit, about: set[str]) -> None:
        self._topics |= about
        self._topic_pairs.update(_pairs(about))
        if claim.scope:
            self._scopes.add(claim.scope)
        for edit in _main_edits(claim):
            self._files[edit.path].scopes.add(claim.scope)
            self._files[edit.path].unread.append(edit)

    def follow_files(self, claim: ClassifiedCommit) -> None:
        for edit in claim.commit.edits:
            self._files[edit.path] = self._files.pop(edit.old_path, _FileHistory(is_new=edit.before is None))

    def is_refined_by(self, claim: ClassifiedCommit) -> bool:
        """A `feat` that only reworks the new files of a feature that it names, and does not say "add"."""
        files = [self._files[path] for path in main_paths(claim.commit)]
        is_inside = bool(files) and all(file.is_new and file.scopes for file in files)
        return is_inside and self._is_named(claim) and group_of_verb(claim.description) != "Added"

    def is_mended_by(self, claim: ClassifiedCommit) -> bool:
        edits = _main_edits(claim)
        shared = [edit for edit in edits if self._files[edit.path].scopes]
        inside = [e for e in shared if self._files[e.path].is_new or self._rewrites_new_lines(e, claim.scope)]
        if any(entry.group == "Security" for entry in claim.entries):  # Released code may have had the hole.
            return bool(edits) and len(inside) == len(edits)
        if inside:
            return True
        # It changes other code, which a feature may need as well. That takes two signs.
        about = topics(claim.description)
        return not self._topic_pairs.isdisjoint(_pairs(about)) or (bool(shared) and self._is_named(claim))

    def _is_named(self, claim: ClassifiedCommit) -> bool:
        """Whether the commit's scope is a feature's scope, or a word of a feature's subject."""
        return claim.scope in self._scopes or not self._topics.isdisjoint(topics(claim.scope or ""))

    def _rewrites_new_lines(self, edit: FileEdit, scope: str | None) -> bool:
        file = self._files[edit.path]
        new = self._new_lines(file)
        before, after = self._split(edit.before), self._split(edit.after)
        if removed := set(before) - set(after):
            return 3 * len(removed & new) >= len(removed)  # a sweep over old code may graze a new line
        sides = [(above in new) + (below in new) for above, below in _insertions(before, after)]
        is_elsewhere = scope is not None and file.scopes.isdisjoint((scope, None))
        return 2 in sides or (1 in sides and not is_elsewhere)

    def _new_lines(self, file: _FileHistory) -> set[bytes]:
        while file.unread:
            edit = file.unread.pop()
            file.lines |= set(self._split(edit.after)) - set(self._split(edit.before))
        return file.lines

    def _split(self, blob: str | None) -> list[bytes]:
        data = self._read(blob) if blob else None
        return [text for line in (data or b"").splitlines() if (text := line.strip())]


def _is_change(claim: ClassifiedCommit) -> bool:
    return any(entry.group == "Changed" for entry in claim.entries)


def _main_edits(claim: ClassifiedCommit) -> list[FileEdit]:
    paths = main_paths(claim.commit)
    return [edit for edit in claim.commit.edits if edit.path in paths]


def _pairs(words: set[str]) -> Iterator[tuple[str, str]]:
    return combinations(sorted(words)[:_MOST_TOPICS], 2)


def _insertions(before: list[bytes], after: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The lines above and below each run of added lines."""
    old = set(before)
    kept = [(-1, b""), *((n, line) for n, line in enumerate(after) if line in old), (len(after), b"")]
    return ((above, below) for (start, above), (end, below) in pairwise(kept) if end - start > 1)
