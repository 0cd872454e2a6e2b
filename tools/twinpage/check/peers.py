"""What the other pages of a pair's two languages show of the project's conventions."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from weakref import WeakKeyDictionary

from twinpage.check.case import Case
from twinpage.markdown.blocks import Block, Document
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync import weights
from twinpage.sync.align import align
from twinpage.sync.likeness import Languages

_ALIGNED = 5  # other pairs that are aligned to learn what becomes of one block


def peers_of(case: Case) -> "Peers":
    """Shared by all pairs of two languages in one view of a project."""
    pages, languages = case.pages, case.pair.languages
    pairs, known = pages.peers(case.pair, read=True), _known.setdefault(pages, {})
    if languages not in known:
        known[languages] = Peers(
            pairs, [(pages.data(each.source), pages.data(each.target)) for each in pairs]
        )
    return known[languages]


class Peers:
    """A side is 0 for the sources and 1 for the translations."""

    def __init__(self, pairs: list[Pair], files: list[tuple[bytes, bytes]]) -> None:
        self._pairs, self._files = pairs, files
        self._lines: dict[int, dict[int, list[Pair]]] = {}
        self._is_one_sided: dict[tuple[int, bytes], bool] = {}

    def holders(self, side: int, line: bytes) -> list[Pair]:
        """The pairs that have this line on this side."""
        if side not in self._lines:
            self._lines[side] = defaultdict(list)
            for pair, files in zip(self._pairs, self._files, strict=True):
                for key in {hash(each.strip()) for each in files[side].splitlines()}:
                    self._lines[side][key].append(pair)
        return self._lines[side].get(hash(line), [])

    def is_one_sided(self, pages: PageIndex, side: int, line: bytes) -> bool:
        """Whether many pages have a block with this line, and as a rule their other side lacks it."""
        if (side, line) not in self._is_one_sided:
            tried = self.holders(side, line)[:_ALIGNED]
            lacking = len(tried)  # at most, until each is aligned
            for pair in tried:
                if _is_the_rule(lacking, len(tried)) and not _stands_alone(pages, pair, side, line):
                    lacking -= 1
            self._is_one_sided[side, line] = _is_the_rule(lacking, len(tried))
        return self._is_one_sided[side, line]

    def drop_key(self, key: str) -> bool:
        """Whether the translations leave out this key of the front matter as a rule."""
        having, lacking = self._keys
        return _is_the_rule(lacking[key], having[key])

    @cached_property
    def _keys(self) -> tuple[Counter[str], Counter[str]]:
        """How many sources have each key, and how many of their translations lack it."""
        having: Counter[str] = Counter()
        lacking: Counter[str] = Counter()
        for source, target in self._files:
            ours = _keys_in(source)
            having.update(ours)
            lacking.update(ours - _keys_in(target))
        return having, lacking


def longest_line(document: Document, block: Block) -> bytes:
    """The line by which a block is looked for in other pages."""
    lines = document.text.split("\n", block.end_line)[block.line - 1 : block.end_line]
    return max(lines, key=len, default="").encode().strip()


def _is_the_rule(pages: int, among: int) -> bool:
    return pages >= weights.HABIT_PAGES and pages * 2 > among


def _keys_in(page: bytes) -> set[str]:
    matter = re.match(rb"(?s)(?:\xef\xbb\xbf)?(---|\+\+\+)(.*?)\n\1", page)
    return {key.decode() for key in re.findall(rb"(?m)^(\w+) ?[:=]", matter[2])} if matter else set()


def _stands_alone(pages: PageIndex, pair: Pair, side: int, line: bytes) -> bool:
    source, target = pages.document(pair.source), pages.document(pair.target)
    if not (source and target) or len(source.blocks) == len(target.blocks):
        return False
    for group in align(source.blocks, target.blocks, pair.languages):
        own, other = (group.target, group.source) if side else (group.source, group.target)
        if not other and longest_line((source, target)[side], own[0]) == line:
            return True
    return False


_known: WeakKeyDictionary[PageIndex, dict[Languages, Peers]] = WeakKeyDictionary()
