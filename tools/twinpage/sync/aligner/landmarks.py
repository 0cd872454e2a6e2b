"""Landmarks: blocks so plainly each other's counterparts that a pair can be cut there."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from steadyhand.text.matching import keep_in_order
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync import weights
from twinpage.sync.likeness import VERBATIM


def find_landmarks(
    source: Sequence[Block], target: Sequence[Block], fits: Callable[[int, int], bool]
) -> list[tuple[int, int]]:
    """Return the positions of blocks that share something unique, and whose neighbours fit too.

    They are in the same order on both sides.
    `fits` takes a quick look at a position in the source and one in the target.
    """
    rows = _locate_unique_signatures(source)
    columns = _locate_unique_signatures(target)
    candidates = sorted((row, columns[signature]) for signature, row in rows.items() if signature in columns)

    def do_neighbours_fit(row: int, column: int) -> bool:
        fits_before = row == column == 0 or (row > 0 and column > 0 and fits(row - 1, column - 1))
        fits_after = row + 1 < len(source) and column + 1 < len(target) and fits(row + 1, column + 1)
        if source[row].kind in (Kind.HEADING, Kind.CODE):
            return fits_before or fits_after
        # Prose needs both neighbours, as either could be the other half of a split paragraph.
        return fits_before and fits_after

    landmarks = []
    for row, column in keep_in_order(candidates):
        if fits(row, column) and do_neighbours_fit(row, column):
            landmarks.append((row, column))
    return landmarks


def _locate_unique_signatures(blocks: Sequence[Block]) -> dict[Hashable, int]:
    """Return the position of each signature that only one block has."""
    signatures = list(map(_signature, blocks))
    counts = Counter(signatures)
    return {signature: position for position, signature in enumerate(signatures) if counts[signature] == 1}


def _signature(block: Block) -> Hashable:
    """Return what a block has in common with its translation, such as a heading's id."""
    if block.kind is Kind.HEADING:
        return block.level, block.anchor
    if block.kind in VERBATIM:
        return block.text[: weights.LANDMARK_CODE]
    if block.code or block.links:
        link_ends = [link.url.rpartition("/")[2] for link in block.links]
        return block.kind, frozenset(block.code), *link_ends
    return block.kind, block.fingerprint
