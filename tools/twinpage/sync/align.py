"""Alignment: which blocks of a target translate which blocks of its source.

Most pairs match block for block. A cheap test of each two blocks, the *quick look* of `likeness.py`, confirms
that, and nothing more is done. Any other pair goes through the steps in `aligner/`:

1. Cut it at *landmarks*: blocks that plainly belong together, such as two headings with the same id.
2. Search for the best alignment of each stretch between two landmarks that fails the quick look.
3. Pair the list items and table rows that the translation has in another order.
4. Mark the runs where nothing fits well as unsure.

The search fills a table, so a `row` is a block's position in the source, and a `column` one in the target.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.sync import weights
from twinpage.sync.aligner.confidence import rate_steps
from twinpage.sync.aligner.landmarks import find_landmarks
from twinpage.sync.aligner.path import PathStep, find_best_path, pair_step
from twinpage.sync.aligner.reorder import reorder
from twinpage.sync.aligner.scoring import PairingScorer, Sketch, make_sketch
from twinpage.sync.likeness import KnownPairs, Languages, estimate_page_ratio, may_be_counterparts

_MOVABLE = (Kind.ITEM, Kind.ROW)


class Group(NamedTuple):
    """Blocks that say the same. A block with no counterpart is a group of one."""

    source: tuple[Block, ...]
    target: tuple[Block, ...]
    sure: bool = True
    """False where the aligner had to guess."""


def align(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: KnownPairs = frozenset()
) -> list[Group]:
    """Put every block in exactly one group, in source order.

    `known` holds the (source, target) fingerprints of recorded translations. They count as evidence only.
    Front matter is matched by its keys, and a block that is marked as local has no counterpart.
    """
    source_matter, source_body = _split_off_front_matter(source)
    target_matter, target_body = _split_off_front_matter(target)
    groups = _align_by_key(source_matter, target_matter, languages, known)
    groups += _align_in_order(source_body, target_body, languages, known)
    if len(source_matter) + len(source_body) < len(source):
        groups = _insert_local_blocks(groups, source, in_source=True)
    if len(target_matter) + len(target_body) < len(target):
        groups = _insert_local_blocks(groups, target, in_source=False)
    return groups


def _split_off_front_matter(blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """Return the front matter and the body, both without the local blocks."""
    shared = [block for block in blocks if block.mark != LOCAL]
    matter = list(takewhile(lambda block: block.kind is Kind.META, shared))
    return matter, shared[len(matter) :]


def _align_by_key(
    source: list[Block], target: list[Block], languages: Languages, known: KnownPairs
) -> list[Group]:
    """Align front matter. Only a key with more values on one side than on the other needs a search."""
    if [block.label for block in source] == [block.label for block in target]:
        return _pair_one_to_one(source, target)
    source_by_key = _group_by_key(source)
    target_by_key = _group_by_key(target)
    groups = []
    for key in source_by_key | target_by_key:
        source_values, target_values = source_by_key[key], target_by_key[key]
        if len(source_values) == len(target_values):
            groups += _pair_one_to_one(source_values, target_values)
        else:
            groups += _align_in_order(source_values, target_values, languages, known)
    return sorted(groups, key=_source_order)


def _source_order(group: Group) -> tuple[bool, int]:
    """Sort groups as the source has them, and put those that only the target has last."""
    if group.source:
        return False, group.source[0].start
    return True, group.target[0].start


def _group_by_key(blocks: list[Block]) -> defaultdict[str, list[Block]]:
    by_key = defaultdict(list)
    for block in blocks:
        by_key[block.label].append(block)
    return by_key


def _pair_one_to_one(source: Sequence[Block], target: Sequence[Block]) -> list[Group]:
    return [Group((original,), (translation,)) for original, translation in zip(source, target, strict=True)]


def _insert_local_blocks(groups: list[Group], blocks: Sequence[Block], in_source: bool) -> list[Group]:
    """Return the groups, with each local block of one side after the group of the block before it."""
    local_after: dict[int | None, list[Group]] = defaultdict(list)
    previous_id = None
    for block in blocks:
        if block.mark == LOCAL:
            local_after[previous_id].append(Group((block,), ()) if in_source else Group((), (block,)))
        else:
            previous_id = id(block)
    merged = list(local_after[None])
    for group in groups:
        merged.append(group)
        for block in group.source + group.target:
            merged += local_after[id(block)]
    return merged


def _align_in_order(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: KnownPairs
) -> list[Group]:
    if not (source and target):
        return [Group((block,), ()) for block in source] + [Group((), (block,)) for block in target]
    search = _PathSearch(source, target, languages, known)
    if search.is_in_step(range(len(source)), range(len(target))):
        return _pair_one_to_one(source, target)
    steps = search.find_steps()
    groups = []
    for step, is_sure in zip(steps, rate_steps(steps), strict=True):
        source_blocks = tuple(source[row] for row in step.source)
        target_blocks = tuple(target[column] for column in step.target)
        groups.append(Group(source_blocks, target_blocks, is_sure))
    return groups


class _PathSearch:
    """The two runs of blocks to align, with their sketches and quick looks cached."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], languages: Languages, known: KnownPairs
    ) -> None:
        self._source = source
        self._target = target
        self._languages = languages
        self._known = known
        self._quick_looks: dict[tuple[int, int], bool] = {}
        # Caching the methods instead would make a cycle, which keeps every block alive until a collection.
        self._source_sketches: dict[int, Sketch] = {}
        self._target_sketches: dict[int, Sketch] = {}

    def is_in_step(self, rows: range, columns: range) -> bool:
        """Say whether two runs match block for block.

        Equal kinds are not enough: one dropped and one added block shift all between them. Then several
        neighbours fail the quick look, whereas a lone misfit is only an edit.
        """
        if [self._source[row].kind for row in rows] != [self._target[column].kind for column in columns]:
            return False
        misfits = [row for row, column in zip(rows, columns, strict=True) if not self._fits(row, column)]
        return all(later - earlier > weights.MISFITS_APART for earlier, later in pairwise(misfits))

    def find_steps(self) -> list[PathStep]:
        """Search each stretch between two landmarks, and then let items and rows change places."""
        steps: list[PathStep] = []
        first_row = first_column = 0
        for row, column in find_landmarks(self._source, self._target, self._fits):
            steps += self._search_stretch(range(first_row, row), range(first_column, column))
            steps.append(pair_step(row, column))
            first_row, first_column = row + 1, column + 1
        steps += self._search_stretch(
            range(first_row, len(self._source)), range(first_column, len(self._target))
        )
        reordered = []
        for section in self._split_into_sections(steps):
            reordered += self._reorder_section(section)
        return reordered

    def _fits(self, row: int, column: int) -> bool:
        """Take the quick look at two blocks."""
        fits = self._quick_looks.get((row, column))
        if fits is None:
            source, target = self._source[row], self._target[column]
            if source.kind is not target.kind or source.level != target.level:
                fits = False
            elif (source.fingerprint, target.fingerprint) in self._known:
                fits = True
            else:
                fits = may_be_counterparts(source, target, self._languages, self._size_ratio)
            self._quick_looks[row, column] = fits
        return fits

    def _search_stretch(self, rows: range, columns: range) -> list[PathStep]:
        if self.is_in_step(rows, columns):
            return list(map(pair_step, rows, columns))
        repeats = self._count_leading_repeats(rows, columns)
        steps = list(map(pair_step, rows[:repeats], columns))
        rows, columns = rows[repeats:], columns[repeats:]
        source = list(map(self._source_sketch, rows))
        target = list(map(self._target_sketch, columns))
        scorer = PairingScorer.for_runs(source, target, self._known)
        for step in find_best_path(source, target, scorer, self._join_cost):
            # The step counts from the start of the stretch, and not from that of the page.
            step_rows = rows[step.source.start : step.source.stop]
            step_columns = columns[step.target.start : step.target.stop]
            steps.append(PathStep(step_rows, step_columns, step.score))
        return steps

    def _count_leading_repeats(self, rows: range, columns: range) -> int:
        """Count the leading pairings that are identical to the next one. They need no search."""
        repeats = 0
        for row, column in zip(rows[1:], columns[1:], strict=False):
            source_repeats = self._source[row].fingerprint == self._source[row - 1].fingerprint
            target_repeats = self._target[column].fingerprint == self._target[column - 1].fingerprint
            if not (source_repeats and target_repeats):
                break
            repeats += 1
        return repeats if repeats and self._fits(rows[0], columns[0]) else 0

    def _split_into_sections(self, steps: list[PathStep]) -> list[list[PathStep]]:
        """Cut the steps before each paired heading. An item or a row may move only within its section."""
        sections: list[list[PathStep]] = [[]]
        for step in steps:
            if step.is_pairing and self._source[step.source[0]].kind is Kind.HEADING:
                sections.append([])
            sections[-1].append(step)
        return sections

    def _reorder_section(self, steps: list[PathStep]) -> list[PathStep]:
        if all(step.score >= weights.FAIR for step in steps):
            return steps
        rows: list[int] = []
        columns: list[int] = []
        for step in steps:
            rows += [row for row in step.source if self._source[row].kind in _MOVABLE]
            columns += [column for column in step.target if self._target[column].kind in _MOVABLE]
        if not (rows and columns):
            return steps
        source = {row: self._source_sketch(row) for row in rows}
        target = {column: self._target_sketch(column) for column in columns}
        return reorder(steps, source, target, self._known)

    def _source_sketch(self, row: int) -> Sketch:
        if row not in self._source_sketches:
            language, _ = self._languages
            self._source_sketches[row] = make_sketch(self._source[row], language, self._languages)
        return self._source_sketches[row]

    def _target_sketch(self, column: int) -> Sketch:
        if column not in self._target_sketches:
            _, language = self._languages
            block = self._target[column]
            self._target_sketches[column] = make_sketch(block, language, self._languages, self._size_ratio)
        return self._target_sketches[column]

    @cached_property
    def _size_ratio(self) -> float:
        return estimate_page_ratio(self._source, self._target, self._languages)

    @cached_property
    def _join_cost(self) -> float:
        """The cost of taking two blocks as one. It is lower if the translator plainly did so often."""
        usual_difference = weights.FREE_COUNTS + len(self._source) / weights.BLOCKS_A_SLIP
        joins_freely = abs(len(self._source) - len(self._target)) > usual_difference
        return weights.FREE_JOIN if joins_freely else weights.JOIN
