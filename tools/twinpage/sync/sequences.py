"""Matching two runs of values by equality and order."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Sequence


def find_longest_increasing(values: Sequence[int]) -> list[int]:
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


def match_equal_values(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For positions in `old`, the position in `new` that holds the same value, even if it has moved.

    This is patience diff, which tells equal values apart by their neighbours.
    """
    found: dict[int, int] = {}
    spans = [(range(len(old)), range(len(new)))]
    while spans:
        here, there = spans.pop()
        while here and there and old[here[0]] == new[there[0]]:
            found[here[0]] = there[0]
            here, there = here[1:], there[1:]
        ours, theirs = _unique(old, here), _unique(new, there)
        shared = [(i, theirs[value]) for value, i in ours.items() if value in theirs]
        top, left = here.start, there.start
        for position in find_longest_increasing([j for _, j in shared]):
            i, j = shared[position]
            found[i] = j
            if top < i and left < j:
                spans.append((range(top, i), range(left, j)))
            top, left = i + 1, j + 1
        if shared:
            spans.append((range(top, here.stop), range(left, there.stop)))
        # The end is matched last, since a new section often ends as the one before it does.
        while not shared and here and there and old[here[-1]] == new[there[-1]]:
            found[here[-1]] = there[-1]
            here, there = here[:-1], there[:-1]

    free: dict[str, deque[int]] = defaultdict(deque)
    for j in sorted(set(range(len(new))).difference(found.values())):
        free[new[j]].append(j)
    for i, value in enumerate(old):
        if i not in found and free.get(value):
            found[i] = free[value].popleft()
    return found


def find_changed_positions(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """The positions in `new` that a diff would show: those whose value is new, or has moved."""
    order = [there for _, there in sorted(match_equal_values(old, new).items())]
    return sorted(
        set(range(len(new))).difference(order[position] for position in find_longest_increasing(order))
    )


def _unique(values: Sequence[str], span: range) -> dict[str, int]:
    counts = Counter(values[i] for i in span)
    return {values[i]: i for i in span if counts[values[i]] == 1}
