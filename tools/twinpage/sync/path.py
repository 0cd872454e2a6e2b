"""The best way through two runs of blocks, in order: banded dynamic programming."""

from collections.abc import Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.sync import weights
from twinpage.sync.likeness import PROSE, Scale, Sketch, sizes_fit

_JOINABLE = PROSE | {Kind.HTML}
"""An HTML block swallows the paragraph that follows it with no blank line."""
_CELLS = 40_000
"""Longer runs are searched only in a band along the diagonal, which keeps the cost linear."""
_NARROWEST = 6  # the least reach of that band, to each side


class PathStep(NamedTuple):
    """Positions of the blocks that go together. One side is empty for a block with no counterpart."""

    source: range
    target: range
    score: float = 0.0


def best_path(
    source: Sequence[Sketch], target: Sequence[Sketch], scale: Scale, join: float
) -> list[PathStep]:
    """`join` is what it costs to take two blocks as one."""
    rows, columns = len(source), len(target)
    reach = min(_NARROWEST + abs(rows - columns), max(_NARROWEST, _CELLS // (rows + 1))) + columns // (
        rows + 1
    )
    gap_costs = {False: weights.GAP, True: weights.LONGER_GAP}  # by whether the step before was the same gap
    source_runs, target_runs = _runs(source), _runs(target)
    # For each reachable cell: the best total, the blocks of each side that its last step took, and its score.
    table: list[dict[int, tuple[float, int, int, float]]] = [{} for _ in range(rows + 1)]
    table[0][0] = (0.0, 0, 0, 0.0)
    for i, row in enumerate(table):
        middle = i * columns // rows if rows else 0
        for j in range(max(0, middle - reach), min(columns, middle + reach) + 1):
            options = []
            if i and (before := table[i - 1].get(j)):
                options.append((before[0] - gap_costs[before[1:3] == (1, 0)], 1, 0, 0.0))
            if before := row.get(j - 1):
                options.append((before[0] - gap_costs[before[1:3] == (0, 1)], 0, 1, 0.0))
            if i and j:
                for down, one in enumerate(source_runs[i - 1], 1):
                    for across, other in enumerate(target_runs[j - 1][: None if down == 1 else 1], 1):
                        joins = down + across - 2
                        if joins and not sizes_fit(one.size, other.size, 1):
                            continue
                        before = table[i - down].get(j - across)
                        if before and (score := scale.score(one, other)) is not None:
                            cost = joins and join + weights.LONGER_JOIN * (joins - 1 + _are_items(one, other))
                            options.append((before[0] + score - cost, down, across, score))
            if options:
                row[j] = max(options)
    steps = []
    while rows or columns:
        _, down, across, score = table[rows][columns]
        steps.append(PathStep(range(rows - down, rows), range(columns - across, columns), score))
        rows, columns = rows - down, columns - across
    return steps[::-1]


def _are_items(one: Sketch, other: Sketch) -> bool:
    """Translators keep the items of a list apart more faithfully than paragraphs."""
    return one.block.kind is other.block.kind is Kind.ITEM


def _runs(sketches: Sequence[Sketch]) -> list[list[Sketch]]:
    """For each block: itself, then itself joined with more and more of the prose before it."""
    runs: list[list[Sketch]] = []
    for each in sketches:
        joinable = runs and each.block.kind in _JOINABLE and runs[-1][0].block.kind in _JOINABLE
        runs.append(
            [each, *(earlier + each for earlier in runs[-1][: weights.MOST_JOINED - 1])]
            if joinable
            else [each]
        )
    return runs
