"""Count the list items and boxes around each block into its fingerprint.

Moving a paragraph into a warning changes what it says, so its translation must move too.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate

from twinpage.markdown.blocks import Block
from twinpage.markdown.fingerprint import fingerprint


def apply_nesting(
    blocks: Sequence[Block], item_depths: Mapping[int, int], boxes: Sequence[tuple[int, int]]
) -> list[Block]:
    """Return the blocks, each with the number of items and boxes around it.

    `item_depths` is by a block's index, and `boxes` are the spans of the boxes' bodies.
    """
    nested = list(blocks)
    box_depths = _count_boxes(blocks, boxes) if boxes else {}
    for index in box_depths.keys() | item_depths.keys():
        block = blocks[index]
        items = item_depths.get(index, 0)
        depth = box_depths.get(index, 0)
        nested_fingerprint = fingerprint(block.fingerprint, f"{items} {depth}")
        nested[index] = block._replace(fingerprint=nested_fingerprint, items=items, boxes=depth)
    return nested


def _count_boxes(blocks: Sequence[Block], boxes: Sequence[tuple[int, int]]) -> dict[int, int]:
    """Return how many boxes lie around each block that is in one, by its index."""
    starts = [block.start for block in blocks]
    changes = [0] * (len(blocks) + 1)
    for start, end in boxes:
        if start < end:
            changes[bisect_left(starts, start)] += 1
            changes[bisect_left(starts, end)] -= 1
    return {index: depth for index, depth in enumerate(accumulate(changes)) if depth}
