"""Tell the commits that mend what the same branch introduced from those that stand on their own."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from twinpage.changelog.cancelling import main_paths
from twinpage.changelog.claims import Claim
from twinpage.changelog.commits import Edit
from twinpage.changelog.wording import group_of_verb, topics

ReadBlob = Callable[[str], bytes | None]


def standing(claims: Sequence[Claim], read: ReadBlob) -> list[Claim]:
    """The claims that do not fold into an earlier one."""
    novelty = _Novelty(read)
    kept = []
    has_entry = False
    for claim in claims:
        novelty.follow_renames(claim)
        mends = novelty.is_refined_by(claim) if claim.role == "feature" else novelty.is_mended_by(claim)
        if mends or claim.role == "feature":
            novelty.add(claim)
        if claim.firm or not (mends or (claim.role == "follow-up" and has_entry)):
            kept.append(claim)
            has_entry = has_entry or bool(claim.entries)
    return kept


class _Novelty:
    """What the branch's features, and the commits that folded into them, have brought in so far.

    Lines are known by their text, not their place, so a merge from the base does not confuse them.
    """

    def __init__(self, read: ReadBlob) -> None:
        self._read = read
        self._created: set[str] = set()
        self._unread: dict[str, list[Edit]] = defaultdict(list)
        self._lines: dict[str, set[bytes]] = defaultdict(set)
        self._topics_of_path: dict[str, set[str]] = {}
        self._scopes_of_path: dict[str, set[str | None]] = defaultdict(set)
        self._topics_of_scope: dict[str, set[str]] = defaultdict(set)
        self._topics: set[str] = set()

    def add(self, claim: Claim) -> None:
        about = topics(claim.description) if claim.role == "feature" else set()
        self._topics |= about
        if claim.scope:
            self._topics_of_scope[claim.scope] |= about
        for edit in _main_edits(claim):
            self._topics_of_path.setdefault(edit.path, set()).update(about)
            self._scopes_of_path[edit.path].add(claim.scope)
            self._unread[edit.path].append(edit)
            if edit.before is None:
                self._created.add(edit.path)

    def follow_renames(self, claim: Claim) -> None:
        for edit in claim.commit.edits:
            if edit.old_path != edit.path and edit.old_path in self._topics_of_path:
                self._topics_of_path[edit.path] = self._topics_of_path[edit.old_path]
                self._scopes_of_path[edit.path] = self._scopes_of_path[edit.old_path]
                self._lines[edit.path] = self._new_lines(edit.old_path)
                if edit.old_path in self._created:
                    self._created.add(edit.path)

    def is_refined_by(self, claim: Claim) -> bool:
        """A `feat` that only reworks the new files of a feature that it names, and does not say "add"."""
        paths = main_paths(claim.commit)
        is_inside = bool(paths) and paths <= self._created
        return is_inside and self._is_named(claim) and group_of_verb(claim.description) != "Added"

    def is_mended_by(self, claim: Claim) -> bool:
        edits = _main_edits(claim)
        shared = [edit for edit in edits if edit.path in self._topics_of_path]
        if any(edit.path in self._created or self._rewrites_new_lines(edit, claim.scope) for edit in shared):
            return True
        # It changes older code, which a feature may need as well. That takes two signs.
        about = topics(claim.description) - topics(claim.scope or "")
        if shared:
            return self._is_named(claim) or any(len(about & self._topics_of_path[e.path]) > 1 for e in shared)
        if claim.scope not in self._topics_of_scope:
            return False
        return all(edit.before is None for edit in edits) or bool(about & self._topics_of_scope[claim.scope])

    def _is_named(self, claim: Claim) -> bool:
        """Whether the commit's scope is a feature's scope, or a word of a feature's subject."""
        return claim.scope in self._topics_of_scope or not self._topics.isdisjoint(topics(claim.scope or ""))

    def _rewrites_new_lines(self, edit: Edit, scope: str | None) -> bool:
        new = self._new_lines(edit.path)
        before, after = self._split(edit.before), self._split(edit.after)
        if removed := set(before) - set(after):
            return 3 * len(removed & new) >= len(removed)  # a sweep over old code may graze a new line
        sides = [(above in new) + (below in new) for above, below in _insertions(before, after)]
        scopes = self._scopes_of_path[edit.path]
        is_elsewhere = scope is not None and scopes.isdisjoint((scope, None))
        return 2 in sides or (1 in sides and not is_elsewhere)

    def _new_lines(self, path: str) -> set[bytes]:
        """Read only on demand: most files are never touched again."""
        for edit in self._unread.pop(path, ()):
            self._lines[path] |= set(self._split(edit.after)) - set(self._split(edit.before))
        return self._lines[path]

    def _split(self, blob: str | None) -> list[bytes]:
        data = self._read(blob) if blob else None
        return [text for line in (data or b"").splitlines() if (text := line.strip(b" \t{}()[];,"))]


def _main_edits(claim: Claim) -> list[Edit]:
    paths = main_paths(claim.commit)
    return [edit for edit in claim.commit.edits if edit.path in paths]


def _insertions(before: list[bytes], after: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The lines above and below each run of added lines."""
    old = set(before)
    kept = [(-1, b""), *((n, line) for n, line in enumerate(after) if line in old), (len(after), b"")]
    return ((above, below) for (start, above), (end, below) in pairwise(kept) if end - start > 1)
