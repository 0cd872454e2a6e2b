"""Mask a page's tags, so that the CommonMark parser takes each for one plain word."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from twinpage.markdown.blocks import Link, Syntax
from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.fingerprint import MASK, WORDS
from twinpage.runtime.regex import lazy_regex

_DEFINED = lazy_regex(rb"\]:\s*+<?([^\s>]++)")


class MaskedPage:
    """Every offset stays as it was. The mask of a tag that holds human text starts with `WORDS`."""

    def __init__(self, data: bytes, tags: Sequence[Tag]) -> None:
        page = bytearray(data)
        for tag in tags:
            first = WORDS if tag.syntax and tag.syntax.words else MASK
            page[tag.start : tag.end] = first.ljust(tag.end - tag.start, MASK).encode()
        self.data, self.tags, self._starts = bytes(page), tags, [tag.start for tag in tags]

    def tags_in(self, start: int, end: int) -> Sequence[Tag]:
        return self.tags[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def tags_behind(self, links: Iterable[Link]) -> list[Tag]:
        """The tags in the definitions that these links use."""
        spans = (self._definitions.get(link.url, (0, 0)) for link in links if MASK in link.url)
        return [tag for span in spans for tag in self.tags_in(*span)]

    @cached_property
    def _definitions(self) -> dict[str, tuple[int, int]]:
        return {match[1].decode(): match.span(1) for match in _DEFINED.finditer(self.data)}


def syntax_of(tags: Iterable[Tag]) -> tuple[Syntax, ...]:
    return tuple([tag.syntax for tag in tags if tag.syntax])
