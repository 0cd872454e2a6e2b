"""Mask a page's tags, so that the CommonMark parser takes each for one plain word.

A mask has as many bytes as its tag, so every offset stays as it was. It is made of `MASK`, and starts with
`WORDS` if the tag holds human text, which goes back into the prose afterwards.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from twinpage.markdown.blocks import Link, Syntax
from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.fingerprint import MASK, WORDS, normalise_prose
from twinpage.runtime.regex import lazy_regex

MASKED_TAG = lazy_regex(f"[{WORDS}{MASK}]{MASK}*")

_DEFINED_ADDRESS = lazy_regex(rb"\]:\s*+<?([^\s>]++)")  # in `[label]: address`


class MaskedPage:
    """A page's text with masks in it, and the tags that they stand for."""

    def __init__(self, data: bytes, tags: Sequence[Tag]) -> None:
        self.data = data
        self.tags = tags
        self._starts = [tag.start for tag in tags]

    def tags_in(self, start: int, end: int) -> Sequence[Tag]:
        """Return the tags that start in a span."""
        return self.tags[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def tags_in_definitions(self, links: Iterable[Link]) -> list[Tag]:
        """Return the tags in the link definitions that these links use."""
        tags: list[Tag] = []
        for link in links:
            if MASK in link.url and link.url in self._defined_addresses:
                tags += self.tags_in(*self._defined_addresses[link.url])
        return tags

    @cached_property
    def _defined_addresses(self) -> dict[str, tuple[int, int]]:
        return {match[1].decode(): match.span(1) for match in _DEFINED_ADDRESS.finditer(self.data)}


def mask_tags(data: bytes, tags: Sequence[Tag]) -> MaskedPage:
    """Put a mask in the place of each tag."""
    masked = bytearray(data)
    for tag in tags:
        first = WORDS if tag.syntax and tag.syntax.words else MASK
        masked[tag.start : tag.end] = first.ljust(tag.end - tag.start, MASK).encode()
    return MaskedPage(bytes(masked), tags)


def unmask_words(text: str, syntax: Sequence[Syntax]) -> str:
    """Put each tag's human text in the place of its mask. That of a tag without a mask here goes last."""
    remaining = (" ".join(piece.words) for piece in syntax if piece.words)

    def words_for(mask: re.Match[str]) -> str:
        return f" {next(remaining, '')} " if mask[0].startswith(WORDS) else " "

    text = MASKED_TAG.sub(words_for, text)
    return " ".join([text, *remaining])


def syntax_of(tags: Iterable[Tag]) -> tuple[Syntax, ...]:
    """Return the syntax of these tags. A comment has none."""
    return tuple([tag.syntax for tag in tags if tag.syntax])


def normalise_syntax(syntax: Sequence[Syntax]) -> list[str]:
    """Return tags as a fingerprint takes them, without layout, quotation marks or order of attributes."""
    normalised = []
    for piece in syntax:
        values = [f"{value.name}={normalise_prose(value.text)}" for value in piece.values]
        normalised.append(" ".join([piece.shape, *values]))
    return normalised
