"""Tell by content which file was renamed to which."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Set
from functools import cached_property

_TOO_COMMON = 50  # A part that so many files hold points to none of them.


def lines_of(data: bytes | None) -> set[bytes]:
    """Return a file's lines that are not empty, as its parts for `Lookalikes`."""
    return set((data or b"").splitlines()) - {b""}


class Lookalikes:
    """Files that have gone, each as a set of parts such as its lines or the fingerprints of its blocks."""

    def __init__(self, files: Mapping[str, Set[Hashable]]) -> None:
        self._files = files

    def find(self, parts: Set[Hashable]) -> str | None:
        """Return the file that is most like a new one with these parts, if they share at least half."""
        votes: Counter[str] = Counter()
        for part in parts:
            names = self._names_by_part.get(part, ())
            if len(names) < _TOO_COMMON:
                votes.update(names)
        if not votes:
            return None
        best = max(sorted(votes), key=lambda name: votes[name])
        shared = len(parts & self._files[best])
        return best if 2 * shared >= max(len(parts), len(self._files[best])) else None

    @cached_property
    def _names_by_part(self) -> dict[Hashable, list[str]]:
        names = defaultdict(list)
        for name, parts in self._files.items():
            for part in parts:
                names[part].append(name)
        return names
