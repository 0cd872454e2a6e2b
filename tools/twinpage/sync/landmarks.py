"""Landmarks: blocks so plainly each other's counterparts that a pair can be cut there."""

from collections.abc import Callable, Hashable, Sequence

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync import weights
from twinpage.sync.likeness import VERBATIM


def landmarks(
    source: Sequence[Block], target: Sequence[Block], fits: Callable[[int, int], bool]
) -> list[tuple[int, int]]:
    """Positions, rising on both sides, of blocks that share something unique and whose neighbours fit too."""
    here, there = _unique(source), _unique(target)
    candidates = sorted((i, there[mark]) for mark, i in here.items() if mark in there)

    def supported(i: int, j: int) -> bool:
        before = i == j == 0 or (i > 0 and j > 0 and fits(i - 1, j - 1))
        after = i + 1 < len(source) and j + 1 < len(target) and fits(i + 1, j + 1)
        # Prose needs both neighbours, as either could be the other half of a split paragraph.
        return before or after if source[i].kind in (Kind.HEADING, Kind.CODE) else before and after

    chain = (candidates[position] for position in find_longest_increasing([j for _, j in candidates]))
    return [(i, j) for i, j in chain if fits(i, j) and supported(i, j)]


def _mark(block: Block) -> Hashable:
    if block.kind is Kind.HEADING:
        return block.level, block.anchor
    if block.kind in VERBATIM:
        return block.text[: weights.LANDMARK_CODE]
    if block.code or block.links:
        return block.kind, frozenset(block.code), *(link.url.rpartition("/")[2] for link in block.links)
    return block.kind, block.fingerprint


def _unique(blocks: Sequence[Block]) -> dict[Hashable, int]:
    seen: dict[Hashable, int] = {}
    for position, block in enumerate(blocks):
        mark = _mark(block)
        seen[mark] = -1 if mark in seen else position
    return {mark: position for mark, position in seen.items() if position >= 0}
