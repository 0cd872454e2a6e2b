"""Ranges of bytes in a text: taking one out of others, and following them through a change."""

from collections.abc import Iterable

Range = tuple[int, int]  # The first byte, and the one after the last.
_STRIDES = (1 << 16, 1 << 8, 1)


def subtract_range(ranges: Iterable[Range], taken: Range) -> tuple[Range, ...]:
    pieces = []
    for start, end in ranges:
        pieces += [(start, min(end, taken[0])), (max(start, taken[1]), end)]
    return _not_empty(pieces)


def map_through_change(ranges: Iterable[Range], old: bytes, new: bytes) -> tuple[Range, ...]:
    """Where ranges of `old` are in `new`. One that reaches into the changed part takes in all of that."""
    first, last = _changed_part(old, new)
    growth = len(new) - len(old)
    moved = []
    for start, end in ranges:
        if end <= first:
            moved.append((start, end))
        elif start >= last:
            moved.append((start + growth, end + growth))
        else:
            moved.append((min(start, first), max(end, last) + growth))
    return _not_empty(moved)


def _changed_part(old: bytes, new: bytes) -> Range:
    """All of `old` from the first byte that differs to the last."""
    room, view = min(len(old), len(new)), memoryview(new)
    head = tail = 0
    for stride in _STRIDES:
        while head + stride <= room and old.startswith(view[head : head + stride], head):
            head += stride
    for stride in _STRIDES:
        while head + tail + stride <= room:
            if not old.endswith(view[len(new) - tail - stride : len(new) - tail], 0, len(old) - tail):
                break
            tail += stride
    return head, len(old) - tail


def _not_empty(ranges: list[Range]) -> tuple[Range, ...]:
    return tuple((start, end) for start, end in ranges if start < end)
