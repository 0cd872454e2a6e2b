"""What the other pages of a pair's two languages show of the project's conventions.

If most translations leave out a badge or a front-matter key, one more that does so is no fault.
"""

import codecs
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.evidence import CONVENTION_PAGES
from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import align
from twinpage.sync.verdicts import SOURCE, TARGET

_MOST_ALIGNED = 5  # other pairs that are aligned to learn what becomes of one block


class _KeyCounts(NamedTuple):
    in_sources: Counter[str]
    """How many sources have each front-matter key."""
    dropped: Counter[str]
    """How many of their translations lack it."""


class Peers:
    """All the pairs of two languages. A `side` is `SOURCE` or `TARGET`."""

    def __init__(self, pages: PageIndex, pairs: list[Pair]) -> None:
        self._pages = pages
        self._pairs = pairs
        self._line_indexes: dict[int, dict[int, list[Pair]]] = {}
        self._is_one_sided: dict[tuple[int, bytes], bool] = {}

    def find_pairs_with(self, side: int, line: bytes) -> list[Pair]:
        """Return the pairs that have this line on this side."""
        if side not in self._line_indexes:
            self._line_indexes[side] = self._index_lines(side)
        return self._line_indexes[side].get(hash(line), [])

    def is_one_sided(self, side: int, line: bytes) -> bool:
        """Say whether many pages have a block with this line, and as a rule their other side lacks it."""
        if (side, line) not in self._is_one_sided:
            self._is_one_sided[side, line] = self._usually_stands_alone(side, line)
        return self._is_one_sided[side, line]

    def usually_drop_key(self, key: str) -> bool:
        """Say whether the translations leave out this key of the front matter as a rule."""
        return _is_convention(self._key_counts.dropped[key], among=self._key_counts.in_sources[key])

    def _index_lines(self, side: int) -> dict[int, list[Pair]]:
        """Map the hash of each line to the pairs that have it. The lines themselves would fill the memory."""
        index = defaultdict(list)
        for pair in self._pairs:
            data = self._pages.data(pair.source if side == SOURCE else pair.target)
            for line_hash in {hash(line.strip()) for line in data.splitlines()}:
                index[line_hash].append(pair)
        return index

    def _usually_stands_alone(self, side: int, line: bytes) -> bool:
        sample = self.find_pairs_with(side, line)[:_MOST_ALIGNED]
        possibly_alone = len(sample)
        for pair in sample:
            if not _is_convention(possibly_alone, among=len(sample)):
                return False  # there is no need to align the rest
            if not _stands_alone(self._pages, pair, side, line):
                possibly_alone -= 1
        return _is_convention(possibly_alone, among=len(sample))

    @cached_property
    def _key_counts(self) -> _KeyCounts:
        counts = _KeyCounts(Counter(), Counter())
        for pair in self._pairs:
            if source_keys := _read_keys(self._pages.data(pair.source)):
                counts.in_sources.update(source_keys)
                counts.dropped.update(source_keys - _read_keys(self._pages.data(pair.target)))
        return counts


def peers_of(case: Case) -> Peers:
    """Return the case's peers. All pairs of two languages share them, in one view of a project."""
    pairs = case.pages.peers(case.pair, read=True)
    return case.pages.remember((Peers, case.pair.languages), lambda: Peers(case.pages, pairs))


def longest_line(document: Document, block: Block) -> bytes:
    """Return the line by which a block is looked for in other pages."""
    lines = document.text.split("\n", block.end_line)[block.line - 1 : block.end_line]
    return max(lines, key=len, default="").encode().strip()


def _is_convention(pages: int, among: int) -> bool:
    return pages >= CONVENTION_PAGES and pages > among / 2


def _read_keys(page: bytes) -> set[str]:
    """Return the front-matter keys of a file that has not been decoded."""
    return frontmatter.list_keys(page.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))


def _stands_alone(pages: PageIndex, pair: Pair, side: int, line: bytes) -> bool:
    """Say whether the pair has a block with this line that has no counterpart."""
    source = pages.document(pair.source)
    target = pages.document(pair.target)
    if not (source and target) or len(source.blocks) == len(target.blocks):
        return False
    for group in align(source.blocks, target.blocks, pair.languages):
        if side == SOURCE and not group.target and longest_line(source, group.source[0]) == line:
            return True
        if side == TARGET and not group.source and longest_line(target, group.target[0]) == line:
            return True
    return False
