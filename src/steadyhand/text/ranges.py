"""Ranges of bytes in a text: taking one out of others, and following them through a change."""

from collections.abc import Iterable

Range = tuple[int, int]  # The first byte, and the one after the last.
_STRIDES = (1 << 16, 1 << 8, 1)  # Bytes compared at a time: long steps first, then ever shorter ones.


def subtract_range(ranges: Iterable[Range], taken: Range) -> tuple[Range, ...]:
    """Return the ranges without the bytes of `taken`."""
    taken_start, taken_end = taken
    pieces = []
    for start, end in ranges:
        pieces += [(start, min(end, taken_start)), (max(start, taken_end), end)]
    return _drop_empty(pieces)


def map_through_change(ranges: Iterable[Range], old: bytes, new: bytes) -> tuple[Range, ...]:
    """Return where ranges of `old` are in `new`. One that reaches into the change takes in all of it."""
    first, last = _find_changed_part(old, new)
    growth = len(new) - len(old)
    moved = []
    for start, end in ranges:
        if end <= first:
            moved.append((start, end))
        elif start >= last:
            moved.append((start + growth, end + growth))
        else:
            moved.append((min(start, first), max(end, last) + growth))
    return _drop_empty(moved)


def _find_changed_part(old: bytes, new: bytes) -> Range:
    """Return the range of `old` from the first byte that differs to the last."""
    shorter_length = min(len(old), len(new))
    view = memoryview(new)
    head = tail = 0
    for stride in _STRIDES:
        while head + stride <= shorter_length and old.startswith(view[head : head + stride], head):
            head += stride
    for stride in _STRIDES:
        while head + tail + stride <= shorter_length:
            if not old.endswith(view[len(new) - tail - stride : len(new) - tail], 0, len(old) - tail):
                break
            tail += stride
    return head, len(old) - tail


def _drop_empty(ranges: list[Range]) -> tuple[Range, ...]:
    return tuple((start, end) for start, end in ranges if start < end)
