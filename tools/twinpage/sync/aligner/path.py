"""The best way through two runs of blocks, in order: banded dynamic programming.

The cell at (row, column) holds the best way to align the first `row` blocks of the source with the first
`column` of the target. A step skips one block, pairs two, or pairs one with a few that were joined.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.sync import weights
from twinpage.sync.aligner.scoring import PairingScorer, Sketch
from twinpage.sync.likeness import PROSE, sizes_fit

_JOINABLE = PROSE | {Kind.HTML}
"""An HTML block swallows the paragraph that follows it with no blank line."""
_MOST_CELLS = 40_000
"""Longer runs are searched only in a band along the diagonal, which keeps the cost linear."""
_LEAST_REACH = 6  # of that band, to each side


class PathStep(NamedTuple):
    """Positions of the blocks that go together. One side is empty for a block with no counterpart."""

    source: range
    target: range
    score: float = 0.0

    @property
    def is_pairing(self) -> bool:
        return bool(self.source and self.target)


class _Cell(NamedTuple):
    """The total score of a path, and its last step. Of two cells, the greater is the better."""

    total: float
    source_blocks: int
    target_blocks: int
    score: float = 0.0


_Table = list[dict[int, _Cell]]
"""For each row, the cells that can be reached, by their column."""


def pair_step(row: int, column: int, score: float = weights.FIRM) -> PathStep:
    """Return the step that pairs one source block with one target block."""
    return PathStep(range(row, row + 1), range(column, column + 1), score)


def find_best_path(
    source: Sequence[Sketch], target: Sequence[Sketch], scorer: PairingScorer, join_cost: float
) -> list[PathStep]:
    """Return the steps with the best total score. `join_cost` is what it costs to take two blocks as one."""
    source_joins = _list_joins(source)
    target_joins = _list_joins(target)
    table: _Table = [{} for _ in range(len(source) + 1)]
    table[0][0] = _Cell(total=0.0, source_blocks=0, target_blocks=0)

    def try_pairings(row: int, column: int) -> Iterator[_Cell]:
        """Yield each way to reach a cell by pairing the blocks that end there."""
        for source_blocks, source_sketch in enumerate(source_joins[row - 1], 1):
            for target_blocks, target_sketch in enumerate(target_joins[column - 1], 1):
                if source_blocks > 1 and target_blocks > 1:
                    break  # only one side may be a join
                joins = source_blocks + target_blocks - 2
                if joins and not sizes_fit(source_sketch.size, target_sketch.size, weights.JOIN_SLACK):
                    continue
                before = table[row - source_blocks].get(column - target_blocks)
                if before and (score := scorer.score(source_sketch, target_sketch)) is not None:
                    cost = join_cost + _further_join_cost(joins, source_sketch, target_sketch) if joins else 0
                    yield _Cell(before.total + score - cost, source_blocks, target_blocks, score)

    for row, columns in enumerate(_list_bands(len(source), len(target))):
        for column in columns:
            options = []
            if row and (above := table[row - 1].get(column)):
                options.append(_skip(above, source_blocks=1, target_blocks=0))
            if left := table[row].get(column - 1):
                options.append(_skip(left, source_blocks=0, target_blocks=1))
            if row and column:
                options.extend(try_pairings(row, column))
            if options:
                table[row][column] = max(options)
    return _trace_back(table, len(source), len(target))


def _list_bands(rows: int, columns: int) -> Iterator[range]:
    """Yield the columns to search in each row of the table."""
    wanted_reach = _LEAST_REACH + abs(rows - columns)
    affordable_reach = max(_LEAST_REACH, _MOST_CELLS // (rows + 1))
    slope = columns // (rows + 1)
    reach = min(wanted_reach, affordable_reach) + slope
    for row in range(rows + 1):
        middle = row * columns // rows if rows else 0
        yield range(max(0, middle - reach), min(columns, middle + reach) + 1)


def _skip(before: _Cell, source_blocks: int, target_blocks: int) -> _Cell:
    """Extend a path by one block that has no counterpart."""
    continues_gap = before.source_blocks == source_blocks and before.target_blocks == target_blocks
    cost = weights.LONGER_GAP if continues_gap else weights.GAP
    return _Cell(before.total - cost, source_blocks, target_blocks)


def _further_join_cost(joins: int, source: Sketch, target: Sketch) -> float:
    # Translators keep the items of a list apart more faithfully than paragraphs.
    are_items = source.block.kind is target.block.kind is Kind.ITEM
    return weights.LONGER_JOIN * (joins - 1 + are_items)


def _trace_back(table: _Table, row: int, column: int) -> list[PathStep]:
    steps = []
    while row or column:
        cell = table[row][column]
        rows = range(row - cell.source_blocks, row)
        columns = range(column - cell.target_blocks, column)
        steps.append(PathStep(rows, columns, cell.score))
        row, column = rows.start, columns.start
    return steps[::-1]


def _list_joins(sketches: Sequence[Sketch]) -> list[list[Sketch]]:
    """Return the runs that end at each block and may be taken as one: C, B+C and A+B+C for paragraph C."""
    joins: list[list[Sketch]] = []
    joinable_before: list[Sketch] = []
    for sketch in sketches:
        if sketch.block.kind in _JOINABLE:
            joins.append([sketch, *(earlier + sketch for earlier in joinable_before)])
            joinable_before = joins[-1][: weights.MOST_JOINED - 1]
        else:
            joins.append([sketch])
            joinable_before = []
    return joins
