"""Finding where two lists of lines differ, in time that grows with their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

# difflib is cubic at worst: 4,000 lines can take it 20 s. So it gets only short stretches.
LONGEST_STRETCH = 100


class Region(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many lines the two have in common at the start, and then at the end."""
    head = _shared(old, new)
    return head, _shared(old[head:][::-1], new[head:][::-1])


def changed_regions(old: list[str], new: list[str]) -> Iterator[Region]:
    """In order. A long stretch is cut at its landmarks; one that has none counts as replaced whole."""
    head, tail = shared_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    cuts = _landmarks(old, new) if max(len(old), len(new)) > LONGEST_STRETCH else []
    i = j = 0
    for old_cut, new_cut in [*cuts, (len(old), len(new))]:
        for found in _compare(old[i:old_cut], new[j:new_cut]):
            a, b = head + i, head + j
            yield Region(a + found.old_start, a + found.old_end, b + found.new_start, b + found.new_end)
        i, j = old_cut + 1, new_cut + 1


def _compare(old: list[str], new: list[str]) -> list[Region]:
    if old == new:
        return []
    if max(len(old), len(new)) > LONGEST_STRETCH:
        head, tail = shared_ends(old, new)
        return [Region(head, len(old) - tail, head, len(new) - tail)]
    from difflib import SequenceMatcher

    return [Region(*span) for tag, *span in SequenceMatcher(None, old, new).get_opcodes() if tag != "equal"]


def _landmarks(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Where the lines stand that occur once on each side: as many as keep their order."""
    in_old, in_new = Counter(old), Counter(new)
    place = {line: j for j, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    pairs = [(i, place[line]) for i, line in enumerate(old) if line in place]
    # The longest rising subsequence. `ends[n]` is the lowest place at which one of n + 1 pairs can end.
    ends: list[int] = []
    ranks = []
    for _, j in pairs:
        rank = bisect_left(ends, j)
        ends[rank : rank + 1] = [j]
        ranks.append(rank)
    chosen: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]


def _shared(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
