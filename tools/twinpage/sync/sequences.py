"""Matching by equality: two runs of fingerprints, or two collections of files."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence, Set


def rising(values: Sequence[int]) -> list[int]:
    """The positions of a longest strictly rising subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    previous: list[int] = []
    for position, value in enumerate(values):
        length = bisect_left(tails, value)
        tails[length : length + 1] = [value]
        ends[length : length + 1] = [position]
        previous.append(ends[length - 1] if length else -1)
    chain = ends[-1:]
    while chain and previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return chain[::-1]


def counterparts(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For positions in `old`, the position in `new` that holds the same value, even if it has moved.

    This is patience diff, which tells equal values apart by their neighbours.
    """
    found: dict[int, int] = {}
    spans = [(range(len(old)), range(len(new)))]
    while spans:
        here, there = spans.pop()
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            while here and there and old[here[end]] == new[there[end]]:
                found[here[end]] = there[end]
                here, there = here[rest], there[rest]
        ours, theirs = _unique(old, here), _unique(new, there)
        shared = [(i, theirs[value]) for value, i in ours.items() if value in theirs]
        top, left = here.start, there.start
        for position in rising([j for _, j in shared]):
            i, j = shared[position]
            found[i] = j
            spans.append((range(top, i), range(left, j)))
            top, left = i + 1, j + 1
        if shared:
            spans.append((range(top, here.stop), range(left, there.stop)))

    free: dict[str, deque[int]] = defaultdict(deque)
    for j in sorted(set(range(len(new))).difference(found.values())):
        free[new[j]].append(j)
    for i, value in enumerate(old):
        if i not in found and free.get(value):
            found[i] = free[value].popleft()
    return found


def _unique(values: Sequence[str], span: range) -> dict[str, int]:
    counts = Counter(values[i] for i in span)
    return {values[i]: i for i in span if counts[values[i]] == 1}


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
