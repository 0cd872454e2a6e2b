"""Search the earlier versions of a file for today's blocks, as plain text, since parsing each is too slow.

Versions go by their number, of which 0 is the oldest.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document
from twinpage.sync.block_search import SoughtBlock, find_changed_blocks
from twinpage.sync.content import WORDLESS_MARKUP, is_numbered, letters_in
from twinpage.sync.verdicts import sort_blocks

_KEPT_TEXTS, _KEPT_LINES = 512, 4096  # each language asks again about the same source

Normalizer = Callable[[str], str]
"""Drops from a text whatever is not to count as a change."""


class SoughtLine(NamedTuple):
    """A line of today's file, to be looked for."""

    written: str
    phrases: Sequence[str] | None
    """Runs of letters that identify it, whatever its punctuation and markup. With None, it must be there as
    written. With none at all, any version will do."""


class EarlierTexts:
    """One file of a pair: as it is now, and in `count` earlier versions."""

    def __init__(self, now: Document, text_of: Callable[[int], str | None], count: int) -> None:
        """`text_of` gives None for a version that cannot be read."""
        self._now = now
        self._text_of = text_of
        self._count = count
        self._count_lines = cache(lambda text: Counter(text.split("\n")))
        self._lost_letters = cache(self._join_lost_lines)

    def lines_of(self, block: Block) -> list[str]:
        """Return the lines of today's file that hold a block."""
        return self._lines[block.line - 1 : block.end_line]

    def as_written(self, blocks: Sequence[Block]) -> list[SoughtLine]:
        """Return the lines of these blocks, to be looked for exactly as they are."""
        sought = []
        for block in blocks:
            sought += [SoughtLine(line, None) for line in self.lines_of(block)]
        return sought

    def has_lines(self, lines: Sequence[SoughtLine], version: int) -> bool:
        """Say whether a version had each of these lines, as written or in another form.

        A line was there in another form if its phrases are found among the lines that have gone since. A
        version that cannot be read is taken to have every line.
        """
        text = self._text_of(version)
        if text is None:
            return True
        for written, phrases in lines:
            if phrases == [] or self._count_lines(text)[written] >= self._copies_today[written]:
                continue
            if phrases is None:
                return False
            lost_letters = self._lost_letters(text, _classify_line(written))
            if not all(phrase in lost_letters for phrase in phrases):
                return False
        return True

    def has_blocks(self, blocks: Sequence[Block], version: int) -> bool:
        """Say whether a version had the lines of these blocks exactly as they are."""
        return self.has_lines(self.as_written(blocks), version)

    def has_text(self, text: str, version: int) -> bool:
        """Say whether a version had this text anywhere."""
        return version < self._count and text in (self._text_of(version) or "")

    def find_first_with(self, lines: Sequence[SoughtLine], last: int | None = None) -> int:
        """Return the version since which the file has had these lines, given that it has them in `last`."""
        versions = range(self._count if last is None else last)
        return bisect_left(versions, True, key=partial(self.has_lines, lines))

    def was_inserted(self, blocks: Sequence[Block], before: int) -> bool:
        """Say whether these blocks came right after version `before`, and replaced no line like theirs."""
        old = self._text_of(before)
        new = self._text_of(before + 1) if before + 1 < self._count else self._now.text
        if old is None or new is None or self.has_blocks(blocks, before):
            return False
        lost = self._count_lines(drop_case_and_spaces(old)) - self._count_lines(drop_case_and_spaces(new))
        classes = {_classify_line(line.written) for line in self.as_written(blocks)}
        return not any(_classify_line(line) in classes for line in lost if _letters_of_line(line))

    def find_last_without(self, blocks: Sequence[Block], normalize: Normalizer) -> dict[int, int]:
        """Return, by a block's start, the last version that lacked it, or had it in another place."""
        now = normalize(f"\n{self._now.text}\n")
        waiting = [self._prepare_search(block, now, normalize) for block in sort_blocks(blocks)]
        last_without: dict[int, int] = {}
        last_searched = self._now.text
        for version in reversed(range(self._count)):
            if not waiting:
                break
            text = self._text_of(version)
            if text is not None and text != last_searched:
                changed = find_changed_blocks(waiting, normalize(f"\n{text}\n"), now)
                last_without.update(dict.fromkeys(changed, version))
                waiting = [sought for sought in waiting if sought.block.start not in changed]
                last_searched = text
        return last_without

    def find_last_with_swapped_steps(self, blocks: Sequence[Block]) -> int | None:
        """Return the last version, if any, that had two of these numbered steps the other way round."""
        steps = sort_blocks(block for block in blocks if is_numbered(self._now, block))
        neighbours = []
        for first, second in pairwise(steps):
            if first.container == second.container:
                neighbours.append((first, second))
        for version in reversed(range(self._count)):
            if not neighbours:
                break
            text = self._text_of(version) or ""
            still_there = []
            for first, second in neighbours:
                first_offset = text.find(first.source)
                second_offset = text.rfind(second.source)
                if first_offset < 0 or second_offset < 0:
                    continue
                if first_offset > second_offset:
                    return version
                still_there.append((first, second))
            neighbours = still_there
        return None

    @cached_property
    def _lines(self) -> list[str]:
        return self._now.text.split("\n")

    @cached_property
    def _copies_today(self) -> Counter[str]:
        return Counter(self._lines)

    def _prepare_search(self, block: Block, now: str, normalize: Normalizer) -> SoughtBlock:
        written = normalize("\n".join(["", *self.lines_of(block), ""]))
        urls_defined_elsewhere = []
        for link in block.links:
            url = normalize(link.url)
            if url not in written and url in now:
                urls_defined_elsewhere.append(url)
        return SoughtBlock(block, written, now.count(written), urls_defined_elsewhere)

    def _join_lost_lines(self, text: str, line_class: str) -> str:
        """Return the letters of the lines of one class that an earlier text has and today's lacks."""
        lost = [line for line, copies in self._count_lines(text).items() if copies > self._copies_today[line]]
        return "".join([_letters_of_line(line) for line in lost if _classify_line(line) == line_class])


def keep_everything(text: str) -> str:
    """Return a text as it is, so that every change counts."""
    return text


@lru_cache(_KEPT_TEXTS)
def drop_case_and_spaces(text: str) -> str:
    """Return a text in lower case and without its spaces."""
    return text.replace(" ", "").lower()


@lru_cache(_KEPT_TEXTS)
def keep_only_letters(text: str) -> str:
    """Return only the letters of each line of a text, less those of its links' addresses."""
    return "\n".join(map(_letters_of_line, text.split("\n")))


@lru_cache(_KEPT_LINES)
def _letters_of_line(line: str) -> str:
    return letters_in(WORDLESS_MARKUP.sub("", line))


def _classify_line(line: str) -> str:
    """Return "#" for a heading, "|" for a table row, and else "". An edit seldom turns one into another."""
    first = line.lstrip()[:1]
    return first if first in "#|" else ""
