"""Pair the list items and table rows that stand in another order, as in a list that each language sorts.

Every pairing makes an offer: those of the path, and those that share a rare clue. The best offers win.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from twinpage.sync import weights
from twinpage.sync.aligner.path import PathStep, pair_step
from twinpage.sync.aligner.scoring import PairingScorer, Sketch
from twinpage.sync.likeness import KnownPairs

Sketches = Mapping[int, Sketch]
"""The blocks that may move, by their position."""

_MOST_HOLDERS = 8
"""A clue that more blocks than this share suggests no pairing, which keeps the cost linear."""


class _PairingOffer(NamedTuple):
    score: float
    row: int
    column: int


def reorder(steps: list[PathStep], source: Sketches, target: Sketches, known: KnownPairs) -> list[PathStep]:
    """Pair the given blocks of `steps` anew wherever a counterpart out of order fits clearly better."""
    in_order = set()
    for rows, columns, _ in steps:
        if len(rows) == len(columns) == 1 and rows[0] in source and columns[0] in target:
            in_order.add((rows[0], columns[0]))
    offers = _collect_offers(source, target, in_order, known)
    moves: dict[int, PathStep] = {}
    taken_rows: set[int] = set()
    taken_columns: set[int] = set()
    for score, row, column in sorted(offers, key=lambda offer: (-offer.score, offer.row, offer.column)):
        if row not in taken_rows and column not in taken_columns:
            taken_rows.add(row)
            taken_columns.add(column)
            if (row, column) not in in_order:
                moves[row] = pair_step(row, column, score)
    return list(_apply_moves(steps, moves)) if moves else steps


def _collect_offers(
    source: Sketches, target: Sketches, in_order: Set[tuple[int, int]], known: KnownPairs
) -> Iterator[_PairingOffer]:
    scorer = PairingScorer.for_runs(list(source.values()), list(target.values()), known)
    paired_rows = {row for row, _ in in_order}
    paired_columns = {column for _, column in in_order}
    for row, column in {*in_order, *_find_candidates(source, target)}:
        sketches = source[row], target[column]
        score = scorer.score(*sketches) or 0
        if (row, column) in in_order:
            yield _PairingOffer(score + weights.REORDER_MARGIN, row, column)
        elif scorer.score_clues(*sketches) > weights.REORDER_EVIDENCE:
            # A rare name on both sides is reason enough, however freely the rest is worded.
            if score > 0:
                yield _PairingOffer(score, row, column)
        else:
            displaces_a_pairing = row in paired_rows or column in paired_columns
            needed = weights.REORDER_MARGIN if displaces_a_pairing else 0
            if score > needed and scorer.score_words(*sketches) > weights.REORDER_EVIDENCE:
                yield _PairingOffer(score, row, column)


def _find_candidates(source: Sketches, target: Sketches) -> Iterator[tuple[int, int]]:
    """Yield the positions of each two blocks of one kind that share a rare clue or word."""
    holders = defaultdict(list)
    for column, sketch in target.items():
        for clue in sketch.clues | sketch.stems:
            holders[clue].append(column)
    for row, sketch in source.items():
        columns: set[int] = set()
        for clue in sketch.clues | sketch.stems:
            if len(holders[clue]) <= _MOST_HOLDERS:
                columns.update(holders[clue])
        yield from ((row, column) for column in columns if target[column].block.kind is sketch.block.kind)


def _apply_moves(steps: list[PathStep], moves: Mapping[int, PathStep]) -> Iterator[PathStep]:
    """Yield the steps with the moves put in. The other blocks of a step that a move touches become gaps."""
    moved_columns = {move.target[0] for move in moves.values()}
    for step in steps:
        if moves.keys().isdisjoint(step.source) and moved_columns.isdisjoint(step.target):
            yield step
            continue
        for row in step.source:
            yield moves.get(row, PathStep(range(row, row + 1), range(0)))
        for column in step.target:
            if column not in moved_columns:
                yield PathStep(range(0), range(column, column + 1))
