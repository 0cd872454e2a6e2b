"""Tell by content which file was renamed to which."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Set


def lines_of(data: bytes | None) -> set[bytes]:
    return set((data or b"").splitlines()) - {b""}


class Lookalikes:
    """Finds, among files that have gone, the one that shares most of its parts with a new file."""

    _TOO_COMMON = 50  # a part that so many files hold points to none of them

    def __init__(self, files: Mapping[str, Set[Hashable]]) -> None:
        self._files = files
        self._holders: dict[Hashable, list[str]] = defaultdict(list)
        for name, parts in sorted(files.items()):
            for part in parts:
                self._holders[part].append(name)

    def find(self, parts: Set[Hashable]) -> str | None:
        holders = (self._holders.get(part, ()) for part in parts)
        votes = Counter(name for names in holders if len(names) < self._TOO_COMMON for name in names)
        if not votes:
            return None
        name = max(sorted(votes), key=votes.__getitem__)
        return name if 2 * len(parts & self._files[name]) >= max(len(parts), len(self._files[name])) else None
