"""Count the list items and boxes around each block into its fingerprint."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import accumulate

from twinpage.markdown.blocks import Block
from twinpage.markdown.fingerprint import fingerprint


def nest(blocks: list[Block], items: Mapping[int, int], boxes: list[tuple[int, int]]) -> list[Block]:
    """`items` is by a block's number, and `boxes` are spans. A box's title has a block of its own."""
    around = _depths(blocks, boxes) if boxes else {}
    for n in around.keys() | items.keys():
        block, in_items, in_boxes = blocks[n], items.get(n, 0), around.get(n, 0)
        if in_items or in_boxes:
            mark = fingerprint(block.fingerprint, f"{in_items} {in_boxes}")
            blocks[n] = block._replace(fingerprint=mark, items=in_items, boxes=in_boxes)
    return blocks


def _depths(blocks: list[Block], boxes: Iterable[tuple[int, int]]) -> dict[int, int]:
    starts, steps = [block.start for block in blocks], [0] * (len(blocks) + 1)
    for start, end in boxes:
        if start < end:
            steps[bisect_left(starts, start)] += 1
            steps[bisect_left(starts, end)] -= 1
    return {n: depth for n, depth in enumerate(accumulate(steps)) if depth}
