"""Whether each group stands in the same place in the source and in the target."""

from bisect import bisect_left
from collections.abc import Sequence

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Kind
from twinpage.sync.replay.trail import Trail


def sort_by_source(trails: Sequence[Trail]) -> list[Trail]:
    """Return the trails that have a source, in its order."""
    return sorted([trail for trail in trails if trail.source], key=lambda trail: trail.source[0].start)


def is_in_source_order(trails: Sequence[Trail]) -> bool:
    """Say whether the trails' source blocks stand in the order of this list."""
    starts = [trail.source[0].start for trail in trails if trail.source]
    return starts == sorted(starts)


def list_paired_body(trails: Sequence[Trail]) -> list[Trail]:
    """Return the paired trails in the order of the source, without front matter, whose order is free."""
    paired = [trail for trail in sort_by_source(trails) if trail.target]
    return [trail for trail in paired if trail.source[0].kind is not Kind.META]


def update_order(trails: Sequence[Trail]) -> list[Trail]:
    """Set `in_order` of each paired trail, and return those that have just ceased to be in order.

    As many as possible of those that were in order stay so. Any other is in order if both its sides stand
    between the same two of these.
    """
    paired = list_paired_body(trails)
    were_in_order = [trail for trail in paired if trail.in_order]
    positions = find_longest_increasing([trail.target[0].start for trail in were_in_order])
    if len(positions) == len(paired):
        return []
    still_in_order = [were_in_order[position] for position in positions]
    source_starts = [trail.source[0].start for trail in still_in_order]
    target_starts = [trail.target[0].start for trail in still_in_order]
    kept = set(still_in_order)
    moved = []
    for trail in paired:
        if trail in kept:
            continue
        position = bisect_left(source_starts, trail.source[0].start)
        if position == bisect_left(target_starts, trail.target[0].start):
            trail.in_order, trail.move = True, None
            source_starts.insert(position, trail.source[0].start)
            target_starts.insert(position, trail.target[0].start)
        elif trail.in_order:
            trail.in_order = False
            moved.append(trail)
    return moved
