"""Compare two lists of strings, in time that grows with their length.

The method is patience diff. The values that occur once in each list are matched first, as many as keep their
order, and the lists are cut at these landmarks. In `a x b x` and `a y x b x` they are `a` and `b`, which then
tell the two `x` apart.
"""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# difflib is cubic at worst: 4,000 lines can take it 20 s. So it gets only short stretches.
LONGEST_STRETCH = 100


class Region(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Return how many lines the two have in common at the start, and how many of the rest at the end."""
    head = _count_shared_start(old, new)
    tail = _count_shared_start(old[head:][::-1], new[head:][::-1])
    return head, tail


def changed_regions(old: list[str], new: list[str]) -> Iterator[Region]:
    """Yield the regions in which two lists of lines differ, in order.

    A long stretch is cut at its landmarks. One that has none counts as replaced whole.
    """
    head, tail = shared_ends(old, new)
    old_span = range(head, len(old) - tail)
    new_span = range(head, len(new) - tail)
    landmarks = []
    if max(len(old_span), len(new_span)) > LONGEST_STRETCH:
        landmarks = _find_landmarks(old, new, old_span, new_span)
    old_start = new_start = head
    for old_end, new_end in [*landmarks, (old_span.stop, new_span.stop)]:
        for region in _compare_stretch(old[old_start:old_end], new[new_start:new_end]):
            yield Region(
                old_start + region.old_start,
                old_start + region.old_end,
                new_start + region.new_start,
                new_start + region.new_end,
            )
        old_start, new_start = old_end + 1, new_end + 1


def match_equal_values(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Map positions in `old` to the positions in `new` that hold the same value, even if it has moved."""
    matches = _match_in_order(old, new)
    if len(matches) in (len(old), len(new)):
        return matches
    free: dict[str, deque[int]] = defaultdict(deque)
    for new_position in sorted(set(range(len(new))).difference(matches.values())):
        free[new[new_position]].append(new_position)
    for old_position, value in enumerate(old):
        if old_position not in matches and free.get(value):
            matches[old_position] = free[value].popleft()
    return matches


def find_changed_positions(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """Return the positions in `new` that a diff would show: those whose value is new, or has moved."""
    matches = sorted(match_equal_values(old, new).items())
    unchanged = {new_position for _, new_position in keep_in_order(matches)}
    return [position for position in range(len(new)) if position not in unchanged]


def keep_in_order(matches: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return as many matches as possible that do not cross. They must be sorted by their first position."""
    kept = find_longest_increasing([second for _, second in matches])
    return [matches[position] for position in kept]


def find_longest_increasing(values: Sequence[int]) -> list[int]:
    """Return the positions of a longest strictly increasing subsequence: [0, 2, 3] for [1, 9, 2, 3]."""
    # For each length, the lowest value in which a subsequence of that length ends, and its position.
    last_values: list[int] = []
    last_positions: list[int] = []
    predecessors: list[int] = []
    for position, value in enumerate(values):
        length = bisect_left(last_values, value)
        last_values[length : length + 1] = [value]
        last_positions[length : length + 1] = [position]
        predecessors.append(last_positions[length - 1] if length else -1)
    chain = last_positions[-1:]
    while chain and predecessors[chain[-1]] >= 0:
        chain.append(predecessors[chain[-1]])
    return chain[::-1]


def _match_in_order(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Match the landmarks, and then in the same way the stretches between them."""
    matches: dict[int, int] = {}
    stretches = [(range(len(old)), range(len(new)))]
    while stretches:
        old_span, new_span = stretches.pop()
        while old_span and new_span and old[old_span[0]] == new[new_span[0]]:
            matches[old_span[0]] = new_span[0]
            old_span, new_span = old_span[1:], new_span[1:]
        if not (old_span and new_span):
            continue
        landmarks = _find_landmarks(old, new, old_span, new_span)
        if not landmarks:
            # The end is matched last, since a new section often ends as the one before it does.
            while old_span and new_span and old[old_span[-1]] == new[new_span[-1]]:
                matches[old_span[-1]] = new_span[-1]
                old_span, new_span = old_span[:-1], new_span[:-1]
            continue
        matches.update(landmarks)
        old_start, new_start = old_span.start, new_span.start
        for old_end, new_end in [*landmarks, (old_span.stop, new_span.stop)]:
            if old_start < old_end and new_start < new_end:
                stretches.append((range(old_start, old_end), range(new_start, new_end)))
            old_start, new_start = old_end + 1, new_end + 1
    return matches


def _find_landmarks(
    old: Sequence[str], new: Sequence[str], old_span: range, new_span: range
) -> list[tuple[int, int]]:
    """Return where the values stand that occur once in each span: as many as keep their order."""
    in_old = _locate_unique_values(old, old_span)
    in_new = _locate_unique_values(new, new_span)
    return keep_in_order([(in_old[value], in_new[value]) for value in in_old if value in in_new])


def _locate_unique_values(values: Sequence[str], span: range) -> dict[str, int]:
    counts = Counter(values[span.start : span.stop])
    return {values[position]: position for position in span if counts[values[position]] == 1}


def _compare_stretch(old: list[str], new: list[str]) -> list[Region]:
    if old == new:
        return []
    if max(len(old), len(new)) > LONGEST_STRETCH:
        head, tail = shared_ends(old, new)
        return [Region(head, len(old) - tail, head, len(new) - tail)]
    from difflib import SequenceMatcher

    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [Region(*span) for tag, *span in opcodes if tag != "equal"]


def _count_shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    for position, (old_line, new_line) in enumerate(zip(old, new, strict=False)):
        if old_line != new_line:
            return position
    return min(len(old), len(new))
