"""Alignment: which blocks of a target translate which blocks of its source.

Most pairs match block for block, and a quick look confirms it. Any other pair is cut at landmarks, and
only the stretches that fail the quick look are searched. Then items and rows may change places, and
runs where nothing fits well are marked as unsure.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.sync import weights
from twinpage.sync.landmarks import landmarks
from twinpage.sync.likeness import Known, Languages, Scale, page_ratio, plausible, sketch
from twinpage.sync.path import PathStep, best_path
from twinpage.sync.reorder import reorder

_MOVABLE = (Kind.ITEM, Kind.ROW)


class Group(NamedTuple):
    """Blocks that say the same. A block with no counterpart is a group of one."""

    source: tuple[Block, ...]
    target: tuple[Block, ...]
    sure: bool = True


def align(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known = frozenset()
) -> list[Group]:
    """Put every block in exactly one group, in source order.

    `known` holds the (source, target) fingerprints of recorded translations. They count as evidence only.
    Front matter is matched by its keys, and a block that is marked as local has no counterpart.
    """
    (our_matter, our_body), (their_matter, their_body) = _parts(source), _parts(target)
    groups = _by_key(our_matter, their_matter, languages, known) + _in_order(
        our_body, their_body, languages, known
    )
    if len(our_matter) + len(our_body) < len(source):
        groups = _with_local(groups, source, lambda block: Group((block,), ()))
    if len(their_matter) + len(their_body) < len(target):
        groups = _with_local(groups, target, lambda block: Group((), (block,)))
    return groups


def _parts(blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """The front matter and the body, less the local blocks."""
    shared = [block for block in blocks if block.mark != LOCAL]
    matter = list(takewhile(lambda block: block.kind is Kind.META, shared))
    return matter, shared[len(matter) :]


def _by_key(source: list[Block], target: list[Block], languages: Languages, known: Known) -> list[Group]:
    if [block.label for block in source] == [block.label for block in target]:
        return [Group((one,), (other,)) for one, other in zip(source, target, strict=True)]
    values: dict[str, tuple[list[Block], list[Block]]] = defaultdict(lambda: ([], []))
    for side, blocks in enumerate((source, target)):
        for block in blocks:
            values[block.label][side].append(block)
    groups = [
        group
        for here, there in values.values()
        for group in (
            _by_key(here, there, languages, known)
            if len(here) == len(there)
            else _in_order(here, there, languages, known)
        )
    ]
    return sorted(groups, key=lambda group: (not group.source, (group.source or group.target)[0].start))


def _with_local(groups: list[Group], blocks: Sequence[Block], alone: Callable[[Block], Group]) -> list[Group]:
    """The groups, with each local block of one side after the group of the block before it."""
    following: dict[int | None, list[Group]] = defaultdict(list)
    before = None
    for block in blocks:
        if block.mark == LOCAL:
            following[before].append(alone(block))
        else:
            before = id(block)
    merged = list(following[None])
    for group in groups:
        merged += [group, *(local for block in group.source + group.target for local in following[id(block)])]
    return merged


def _in_order(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known
) -> list[Group]:
    if not (source and target):
        return [Group((one,), ()) for one in source] + [Group((), (other,)) for other in target]
    sides = _Sides(source, target, languages, known)
    if sides.in_step(range(len(source)), range(len(target))):
        return [Group((one,), (other,)) for one, other in zip(source, target, strict=True)]
    steps: list[PathStep] = []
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
    """The two runs of blocks to align, with their sketches and quick looks cached."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known
    ) -> None:
        self.source, self.target, self.languages, self.known = source, target, languages, known
        # Where the counts are far apart, the translator was free with paragraph breaks.
        free = abs(len(source) - len(target)) > weights.FREE_COUNTS + len(source) / weights.BLOCKS_A_SLIP
        self._join = weights.FREE_JOIN if free else weights.JOIN
        self._ratio = page_ratio(source, target, languages)
        self._fits: dict[tuple[int, int], bool] = {}
        self._here = cache(lambda i: sketch(source[i], languages[0], languages))
        self._there = cache(lambda j: sketch(target[j], languages[1], languages, self._ratio))

    def fits(self, i: int, j: int) -> bool:
        if (i, j) not in self._fits:
            one, other = self.source[i], self.target[j]
            self._fits[i, j] = (one.kind is other.kind and one.level == other.level) and (
                (one.fingerprint, other.fingerprint) in self.known
                or plausible(one, other, self.languages, self._ratio)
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
        return all(later - earlier > weights.MISFITS_APART for earlier, later in pairwise(misfits))

    def search(self, rows: range, columns: range) -> list[PathStep]:
        if self.in_step(rows, columns):
            return list(map(_pairing, rows, columns))
        repeated = self._repeated(rows, columns)
        return [*map(_pairing, rows[:repeated], columns), *self._best(rows[repeated:], columns[repeated:])]

    def _repeated(self, rows: range, columns: range) -> int:
        """How many leading pairings are identical to the next one. They are paired in order, unsearched."""
        pairs = (
            (self.source[i].fingerprint, self.target[j].fingerprint)
            for i, j in zip(rows, columns, strict=False)
        )
        same = sum(1 for _ in takewhile(lambda step: step[0] == step[1], pairwise(pairs)))
        return same if same and self.fits(rows[0], columns[0]) else 0

    def _best(self, rows: range, columns: range) -> list[PathStep]:
        here, there = list(map(self._here, rows)), list(map(self._there, columns))
        return [
            PathStep(rows[down.start : down.stop], columns[across.start : across.stop], score)
            for down, across, score in best_path(here, there, Scale(here, there, self.known), self._join)
        ]

    def sections(self, steps: list[PathStep]) -> Iterator[list[PathStep]]:
        """The steps from one paired heading to the next: as far as an item or a row may move."""
        starts = [
            position
            for position, step in enumerate(steps)
            if step.source and step.target and self.source[step.source[0]].kind is Kind.HEADING
        ]
        return (steps[start:stop] for start, stop in pairwise([0, *starts, len(steps)]))

    def reordered(self, steps: list[PathStep]) -> list[PathStep]:
        if all(step.score >= weights.FAIR for step in steps):
            return steps
        rows = [i for step in steps for i in step.source if self.source[i].kind in _MOVABLE]
        columns = [j for step in steps for j in step.target if self.target[j].kind in _MOVABLE]
        if not (rows and columns):
            return steps
        return reorder(
            steps, {i: self._here(i) for i in rows}, {j: self._there(j) for j in columns}, self.known
        )


def _pairing(i: int, j: int) -> PathStep:
    return PathStep(range(i, i + 1), range(j, j + 1), weights.FIRM)


def _judged(steps: list[PathStep]) -> list[tuple[PathStep, bool]]:
    """Each step, and whether it is sure. A run between trusted pairings is unsure if it has many guesses."""
    scores = [weights.POOR, *(step.score for step in steps), weights.POOR]
    trusted = [
        score >= weights.FIRM or (score >= weights.FAIR and max(before, after) >= weights.FAIR)
        for before, score, after in zip(scores, scores[1:], scores[2:], strict=False)
    ]
    gaps = sum(not (step.source and step.target) for step in steps)
    loose = gaps > weights.LOOSE_GAPS + len(steps) / weights.BLOCKS_A_SLIP
    judged: list[tuple[PathStep, bool]] = []
    for _, stretch in groupby(zip(steps, trusted, strict=True), key=itemgetter(1)):
        run = [step for step, _ in stretch]
        guesses = sum(step.score < weights.POOR for step in run)
        paired = sum(bool(step.source and step.target) for step in run)
        if paired == len(run):
            too_many = max(weights.GUESSES, paired * weights.GUESS_SHARE)
        elif loose and len(run) <= weights.SHORT_RUN:
            too_many = 1  # one guess beside a short gap may have taken the gap's counterpart
        else:
            too_many = max(weights.GAP_GUESSES, paired * weights.GAP_GUESS_SHARE)
        judged += ((step, guesses < too_many) for step in run)
    # In texts that are full of gaps and mostly guesswork, the pairings that look good are chance.
    pairings = [sure and step.score >= 0 for step, sure in judged if step.source and step.target]
    full_of_gaps = weights.CHANCE_PAIRINGS <= len(pairings) < weights.CHANCE_PAIRED * len(steps)
    if full_of_gaps and sum(pairings) < weights.CHANCE_GOOD * len(pairings):
        return [(step, False) for step in steps]
    return judged
