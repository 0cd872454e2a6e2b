"""Alignment: which blocks of a target translate which blocks of its source.

Most pairs match block for block, and a quick look confirms it. Any other pair is cut at landmarks, and
only the stretches that fail the quick look are searched. Then items and rows may change places, and
runs where nothing fits well are marked as unsure.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise, takewhile
from operator import itemgetter

from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.landmarks import landmarks
from twinpage.sync.likeness import Known, Languages, Scale, plausible, sketch
from twinpage.sync.path import Step, best_path
from twinpage.sync.reorder import reorder

_MOVABLE = (Kind.ITEM, Kind.ROW)
_FIRM, _FAIR, _POOR = 3.5, 1.5, -1.0
"""Scores. A firm pairing is trusted by itself, a fair one beside another, and a poor one is a guess."""
_NEAR = 6


@dataclass(frozen=True, slots=True)
class Group:
    """Blocks that say the same. A block with no counterpart is a group of one."""

    source: tuple[Block, ...]
    target: tuple[Block, ...]
    sure: bool = True


def align(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known = frozenset()
) -> list[Group]:
    """Put every block in exactly one group, in source order.

    `known` holds the (source, target) fingerprints of recorded translations. They count as evidence only.
    """
    if not (source and target):
        return [Group((one,), ()) for one in source] + [Group((), (other,)) for other in target]
    sides = _Sides(source, target, languages, known)
    if sides.in_step(range(len(source)), range(len(target))):
        return [Group((one,), (other,)) for one, other in zip(source, target, strict=True)]
    steps: list[Step] = []
    cuts = [(-1, -1), *landmarks(source, target, sides.fits), (len(source), len(target))]
    for (top, left), (bottom, right) in pairwise(cuts):
        steps += sides.search(range(top + 1, bottom), range(left + 1, right))
        if bottom < len(source):
            steps.append(_pairing(bottom, right))
    steps = [step for section in sides.sections(steps) for step in sides.reordered(section)]
    return [
        Group(tuple(source[i] for i in step.source), tuple(target[j] for j in step.target), sure)
        for step, sure in _judged(steps)
    ]


class _Sides:
    """The two runs of blocks, with what has been worked out about them so far."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known
    ) -> None:
        self.source, self.target, self.languages, self.known = source, target, languages, known
        # Where the counts are far apart, the translator was free with paragraph breaks.
        self._join = 2.6 if abs(len(source) - len(target)) > 2 + len(source) / 40 else 3.6
        self._fits: dict[tuple[int, int], bool] = {}
        self._here = cache(lambda i: sketch(source[i], languages[0], languages))
        self._there = cache(lambda j: sketch(target[j], languages[1], languages))

    def fits(self, i: int, j: int) -> bool:
        if (i, j) not in self._fits:
            one, other = self.source[i], self.target[j]
            self._fits[i, j] = (one.kind is other.kind and one.level == other.level) and (
                (one.fingerprint, other.fingerprint) in self.known or plausible(one, other, self.languages)
            )
        return self._fits[i, j]

    def in_step(self, rows: range, columns: range) -> bool:
        """Whether two runs match block for block.

        Equal kinds are not enough: one dropped and one added block shift all between them. That leaves
        misfits close together, whereas a lone misfit is an edit.
        """
        if [self.source[i].kind for i in rows] != [self.target[j].kind for j in columns]:
            return False
        misfits = [i for i, j in zip(rows, columns, strict=True) if not self.fits(i, j)]
        return all(later - earlier > _NEAR for earlier, later in pairwise(misfits))

    def search(self, rows: range, columns: range) -> list[Step]:
        if self.in_step(rows, columns):
            return list(map(_pairing, rows, columns))
        repeated = self._repeated(rows, columns)
        return [*map(_pairing, rows[:repeated], columns), *self._best(rows[repeated:], columns[repeated:])]

    def _repeated(self, rows: range, columns: range) -> int:
        """How many pairings at the start only repeat the next one. No search could tell those apart."""
        pairs = (
            (self.source[i].fingerprint, self.target[j].fingerprint)
            for i, j in zip(rows, columns, strict=False)
        )
        same = sum(1 for _ in takewhile(lambda step: step[0] == step[1], pairwise(pairs)))
        return same if same and self.fits(rows[0], columns[0]) else 0

    def _best(self, rows: range, columns: range) -> list[Step]:
        here, there = list(map(self._here, rows)), list(map(self._there, columns))
        return [
            Step(rows[down.start : down.stop], columns[across.start : across.stop], score)
            for down, across, score in best_path(here, there, Scale(here, there, self.known), self._join)
        ]

    def sections(self, steps: list[Step]) -> Iterator[list[Step]]:
        """The steps from one paired heading to the next: as far as an item or a row may move."""
        starts = [
            position
            for position, step in enumerate(steps)
            if step.source and step.target and self.source[step.source[0]].kind is Kind.HEADING
        ]
        return (steps[start:stop] for start, stop in pairwise([0, *starts, len(steps)]))

    def reordered(self, steps: list[Step]) -> list[Step]:
        if all(step.score >= _FAIR for step in steps):
            return steps
        rows = [i for step in steps for i in step.source if self.source[i].kind in _MOVABLE]
        columns = [j for step in steps for j in step.target if self.target[j].kind in _MOVABLE]
        if not (rows and columns):
            return steps
        return reorder(
            steps, {i: self._here(i) for i in rows}, {j: self._there(j) for j in columns}, self.known
        )


def _pairing(i: int, j: int) -> Step:
    return Step(range(i, i + 1), range(j, j + 1), _FIRM)


def _judged(steps: list[Step]) -> list[tuple[Step, bool]]:
    """Between two trusted pairings, several guesses make everything unsure."""
    scores = [_POOR, *(step.score for step in steps), _POOR]
    trusted = [
        score >= _FIRM or (score >= _FAIR and max(before, after) >= _FAIR)
        for before, score, after in zip(scores, scores[1:], scores[2:], strict=False)
    ]
    loose = sum(not (step.source and step.target) for step in steps) > 3 + len(steps) / 40
    judged: list[tuple[Step, bool]] = []
    for _, stretch in groupby(zip(steps, trusted, strict=True), key=itemgetter(1)):
        run = [step for step, _ in stretch]
        guesses = sum(step.score < _POOR for step in run)
        paired = sum(bool(step.source and step.target) for step in run)
        if paired == len(run):
            too_many = max(4, paired / 2)
        else:  # in a loosely kept pair, one guess beside a short gap may have taken the gap's counterpart
            too_many = 1 if loose and len(run) <= 5 else max(2, paired / 4)
        judged += ((step, guesses < too_many) for step in run)
    # In texts that are full of gaps and mostly guesswork, the pairings that look good are chance.
    pairings = [sure and step.score >= 0 for step, sure in judged if step.source and step.target]
    if 8 <= len(pairings) < 0.9 * len(steps) and 2 * sum(pairings) < len(pairings):
        return [(step, False) for step in steps]
    return judged
