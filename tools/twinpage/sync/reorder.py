"""List items and table rows that stand in another order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from twinpage.sync import weights
from twinpage.sync.likeness import Known, Scale, Sketch
from twinpage.sync.path import PathStep

Sketches = Mapping[int, Sketch]

_COMMON = 8
"""A clue that more blocks than this share suggests no pairing, which keeps the cost linear."""


def reorder(steps: list[PathStep], source: Sketches, target: Sketches, known: Known) -> list[PathStep]:
    """Pair the given blocks of `steps` anew wherever a counterpart out of order fits clearly better."""
    scale = Scale(list(source.values()), list(target.values()), known)
    in_order = {
        (step.source[0], step.target[0]) for step in steps if len(step.source) == len(step.target) == 1
    }
    in_order = {(i, j) for i, j in in_order if i in source and j in target}
    placed_here, placed_there = {i for i, _ in in_order}, {j for _, j in in_order}
    offers = []
    for i, j in in_order.union(_candidates(source, target)):
        one, other = source[i], target[j]
        score = scale.score(one, other) or 0
        if (i, j) in in_order:
            offers.append((-score - weights.REORDER_MARGIN, i, j))
            continue
        # A rare name on both sides is reason enough, however freely the rest is worded.
        proven = scale.proof(one, other) > weights.REORDER_EVIDENCE
        displaces = i in placed_here or j in placed_there
        needed = weights.REORDER_MARGIN if displaces and not proven else 0
        if score > needed and (proven or scale.evidence(one, other) > weights.REORDER_EVIDENCE):
            offers.append((-score, i, j))
    moved: dict[int, PathStep] = {}
    taken_here, taken_there = set(), set()
    for cost, i, j in sorted(offers):
        if i not in taken_here and j not in taken_there:
            taken_here.add(i)
            taken_there.add(j)
            if (i, j) not in in_order:
                moved[i] = PathStep(range(i, i + 1), range(j, j + 1), -cost)
    return list(_rebuilt(steps, moved)) if moved else steps


def _candidates(source: Sketches, target: Sketches) -> Iterator[tuple[int, int]]:
    holders = defaultdict(list)
    for j, each in target.items():
        for clue in each.clues | each.gist:
            holders[clue].append(j)
    for i, each in source.items():
        rare = (holders[clue] for clue in each.clues | each.gist if len(holders[clue]) <= _COMMON)
        yield from ((i, j) for j in set().union(*rare) if target[j].block.kind is each.block.kind)


def _rebuilt(steps: list[PathStep], moved: Mapping[int, PathStep]) -> Iterator[PathStep]:
    """The steps with the moves put in. The other blocks of a step that a move touches become gaps."""
    gone = {move.target[0] for move in moved.values()}
    for step in steps:
        if moved.keys().isdisjoint(step.source) and gone.isdisjoint(step.target):
            yield step
        else:
            yield from (moved.get(i) or PathStep(range(i, i + 1), range(0)) for i in step.source)
            yield from (PathStep(range(0), range(j, j + 1)) for j in step.target if j not in gone)
