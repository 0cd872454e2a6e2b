"""Search the earlier versions of a file for today's blocks, as plain text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.content import WORDLESS_MARKUP, is_numbered, letters_in
from twinpage.sync.likeness import PROSE

_KEPT_TEXTS, _KEPT_LINES = 512, 4096  # each language asks again about the same source
_OPENS_BLOCK = lazy_regex(r"\s*(?:[-*+#|:<]|\d+[.)]|```)")


class SoughtLine(NamedTuple):
    """A line of today's file, to be looked for."""

    written: str
    phrases: Sequence[str] | None
    """Runs of letters by which it is known however it was typed. With None, it must be there as written."""


class _Sought(NamedTuple):
    block: Block
    written: str
    copies: int
    """How often today's file has these lines."""
    urls: list[str]
    """Those of its links that are defined elsewhere in the file."""


class EarlierTexts:
    """One file of a pair: as it is now, and in `count` earlier versions, of which 0 is the oldest."""

    def __init__(self, now: Document, text_of: Callable[[int], str | None], count: int) -> None:
        """`text_of` gives None for a version that cannot be read."""
        self._now, self._text_of, self._count = now, text_of, count
        self._lines = now.text.split("\n")
        self._copies = Counter(self._lines)
        self._lines_in = cache(lambda text: Counter(text.split("\n")))
        self._letters_gone = cache(self._letters_of_lost_lines)

    def lines_of(self, block: Block) -> list[str]:
        return self._lines[block.line - 1 : block.end_line]

    def as_written(self, blocks: Sequence[Block]) -> list[SoughtLine]:
        return [SoughtLine(line, None) for block in blocks for line in self.lines_of(block)]

    def has(self, lines: Sequence[SoughtLine], version: int) -> bool:
        """Whether a version had each of these lines, or its phrases in lines that have gone since."""
        text = self._text_of(version)
        if text is None:
            return True
        for written, phrases in lines:
            if phrases == [] or self._lines_in(text)[written] >= self._copies[written]:
                continue
            if phrases is None:
                return False
            gone = self._letters_gone(text, _sort_of(written))
            if not all(phrase in gone for phrase in phrases):
                return False
        return True

    def holds(self, line: str, version: int) -> bool:
        return version < self._count and line in (self._text_of(version) or "")

    def first_with(self, lines: Sequence[SoughtLine], last: int | None = None) -> int:
        """Return the version since which the file has had these lines, given that it has them in `last`."""
        return bisect_left(range(self._count if last is None else last), True, key=partial(self.has, lines))

    def was_inserted(self, blocks: Sequence[Block], before: int) -> bool:
        """Whether these blocks came right after this version, and replaced no line of their sort."""
        old = self._text_of(before)
        new = self._text_of(before + 1) if before + 1 < self._count else self._now.text
        if old is None or new is None or self.has(self.as_written(blocks), before):
            return False
        lost = self._lines_in(loosely(old)) - self._lines_in(loosely(new))
        sorts = {_sort_of(line) for block in blocks for line in self.lines_of(block)}
        return not any(_sort_of(line) in sorts for line in lost if _letters_of_line(line))

    def last_without(self, blocks: Sequence[Block], read: Callable[[str], str]) -> dict[int, int]:
        """Return, by a block's start, the last version that lacked it, or had it in another place.

        Each text is first passed through `read`, which drops what is not to count.
        """
        now = read(f"\n{self._now.text}\n")
        waiting = []
        for block in sorted(blocks, key=lambda each: each.start):
            written = read("\n".join(["", *self.lines_of(block), ""]))
            urls = [url for link in block.links if (url := read(link.url)) not in written and url in now]
            waiting.append(_Sought(block, written, now.count(written), urls))
        found: dict[int, int] = {}
        searched = self._now.text
        for version in reversed(range(self._count)):
            if not waiting:
                break
            text = self._text_of(version)
            if text is not None and text != searched:
                changed = _changed(waiting, read(f"\n{text}\n"), now)
                found.update(dict.fromkeys(changed, version))
                waiting, searched = [each for each in waiting if each.block.start not in changed], text
        return found

    def last_with_other_steps(self, blocks: Sequence[Block]) -> set[int]:
        """Return the last version, if any, that had two of these numbered steps the other way round."""
        steps = sorted((block for block in blocks if is_numbered(self._now, block)), key=lambda b: b.start)
        neighbours = [(one, other) for one, other in pairwise(steps) if one.container == other.container]
        for version in reversed(range(self._count)):
            if not neighbours:
                break
            text = self._text_of(version) or ""
            places = [(text.find(one.source), text.rfind(other.source)) for one, other in neighbours]
            if any(first > second >= 0 for first, second in places):
                return {version}
            neighbours = [both for both, found in zip(neighbours, places, strict=True) if min(found) >= 0]
        return set()

    def _letters_of_lost_lines(self, text: str, sort: str) -> str:
        lost = [line for line, copies in self._lines_in(text).items() if copies > self._copies[line]]
        return "".join([_letters_of_line(line) for line in lost if _sort_of(line) == sort])


def _sort_of(line: str) -> str:
    """Tell headings and table rows from the other lines, since an edit seldom turns one into another."""
    first = line.lstrip()[:1]
    return first if first in "#|" else ""


def exactly(text: str) -> str:
    return text


@lru_cache(_KEPT_TEXTS)
def loosely(text: str) -> str:
    """Return a text without its case and its spaces."""
    return text.replace(" ", "").lower()


@lru_cache(_KEPT_TEXTS)
def by_words(text: str) -> str:
    """Return only the letters of each line of a text, less those of its links' addresses."""
    return "\n".join(map(_letters_of_line, text.split("\n")))


@lru_cache(_KEPT_LINES)
def _letters_of_line(line: str) -> str:
    return letters_in(WORDLESS_MARKUP.sub("", line))


def _changed(blocks: Sequence[_Sought], text: str, now: str) -> set[int]:
    """Return the starts of the blocks that an earlier text lacks, or has longer or in another order."""
    changed, places = set(), []
    known = _places_in(text, now)
    for sought in blocks:
        if (place := known.get(sought.written)) is None:
            place = known[sought.written] = _place_of(sought, text, now)
        if place < 0:
            changed.add(sought.block.start)
        elif sought.copies == 1:
            places.append((sought.block.start, place))
    if any(one[1] > other[1] for one, other in pairwise(places)):
        in_order = set(find_longest_increasing([place for _, place in places]))
        changed.update(start for position, (start, _) in enumerate(places) if position not in in_order)
    return changed


@lru_cache(_KEPT_TEXTS)
def _places_in(text: str, now: str) -> dict[str, int]:
    """Return what has been found so far, for another language, of today's blocks in an earlier text."""
    return {}


def _place_of(sought: _Sought, text: str, now: str) -> int:
    """Return where an earlier text has the block just as it is now, or -1."""
    block, written, copies, urls = sought
    place = text.find(written)
    if place < 0 or (copies > 1 and text.count(written) < copies) or not all(url in text for url in urls):
        return -1
    is_cut = block.kind in PROSE and _had_more_lines(block, text, place, place + len(written), now)
    return -1 if is_cut else place


def _had_more_lines(block: Block, text: str, start: int, end: int, now: str) -> bool:
    """Whether a line of prose that has gone since stood right next to the block."""
    neighbours = [text[end : text.find("\n", end)]]
    if block.kind is Kind.PARAGRAPH:
        neighbours.append(text[text.rfind("\n", 0, start) + 1 : start])
    return any(line and line not in now and not _OPENS_BLOCK.match(line) for line in neighbours)
