"""Shortcodes, template tags and JSX, kept out of the parser's way as numbered tokens."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.constructs import Tag
from twinpage.markdown.fingerprint import MASK
from twinpage.regex import lazy_regex

TOKEN = lazy_regex(f"{MASK}([0-9]+){MASK}*x")
_NAME = lazy_regex(r"[\w.-]+")


class Piece(NamedTuple):
    tag: Tag
    written: str

    @property
    def name(self) -> str:
        """`Tab` for `<Tab>`, and `include` for `{% include %}`."""
        return found[0] if (found := _NAME.search(self.written.lstrip("{%-"))) else ""

    def value(self, *names: str) -> str:
        """The first of these arguments that it has. An argument without a name is called ""."""
        values = self.tag.syntax.values if self.tag.syntax else ()
        return next((each.text for name in names for each in values if each.name == name), "")


class Pieces:
    """The tags of a page and of the files that it includes."""

    def __init__(self) -> None:
        self._all: list[Piece] = []

    def __getitem__(self, token: re.Match[str]) -> Piece:
        return self._all[int(token[1])]

    def token(self, piece: Piece, width: int = 0) -> str:
        self._all.append(piece)
        return f"{MASK}{len(self._all) - 1}".ljust(width - 1, MASK) + "x"

    def masked(self, data: bytes, tags: Sequence[Tag]) -> bytes:
        """The page with a token of the same length for each tag. One too short for that stays as it is."""
        page = bytearray(data)
        for tag in tags:
            token = self.token(piece_of(data, tag), tag.end - tag.start)
            if len(token) == tag.end - tag.start:
                page[tag.start : tag.end] = token.encode()
        return bytes(page)

    def restored(self, text: str) -> str:
        return TOKEN.sub(lambda token: self[token].written, text)


def piece_of(data: bytes, tag: Tag) -> Piece:
    return Piece(tag, data[tag.start : tag.end].decode())


def with_whole_loops(tags: Sequence[Tag]) -> Iterator[Tag]:
    """A template's loop is one tag with its body, which says nothing without the data that it runs over."""
    ends, opened = {}, []
    for tag in tags:
        if tag.opens == "for":
            opened.append(tag)
        elif tag.closes == "for" and opened:
            ends[opened.pop().start] = tag.end
    end = 0
    for tag in tags:
        if tag.start >= end:
            end = ends.get(tag.start, tag.end)
            yield tag._replace(end=end, opens="") if tag.start in ends else tag
