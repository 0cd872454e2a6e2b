"""Blocks and documents: what the rest of twinpage knows about Markdown."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "list item"
    ROW = "table row"
    CODE = "code block"
    MATH = "formula"
    HTML = "HTML block"
    TITLE = "title"
    META = "front-matter value"


class Link(NamedTuple):
    url: str
    line: int
    image: bool = False


class Block(NamedTuple):
    """One unit of translation. A tuple, because a frozen dataclass takes five times as long to build."""

    kind: Kind
    fingerprint: str
    line: int
    end_line: int
    source: str
    """The block's own Markdown, without its container's markers. Its first line is line `line`."""
    text: str
    """The prose that a reader sees: no markup, inline code, math or URLs. For code, the code itself."""
    code: tuple[str, ...] = ()
    """Inline code spans."""
    links: tuple[Link, ...] = ()
    level: int = 0
    """A heading's level, or how deep a list item is nested, from 1."""
    cells: int = 0
    """How many cells a table row has."""
    label: str = ""
    """A fence's language, a front-matter key, an admonition's type, or "comment" for an HTML comment."""
    anchor: str = ""
    """A heading's id: the explicit one, else the one GitHub gives it."""
    container: int = 0
    """The same for the items of one list and the rows of one table, and otherwise 0."""
    start: int = 0
    end: int = 0
    """Where the source stands in the document's text, counted in bytes of UTF-8."""


class Notice(StrEnum):
    """What a line near the top of a page says about the page itself. These are not blocks."""

    GENERATED = "generated"
    SOURCE = "source"
    SWITCH = "switch"


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """The decoded file, with LF line endings and no BOM."""
    blocks: tuple[Block, ...]
    anchors: frozenset[str]
    """Every `#fragment` that leads somewhere in this page."""
    generated: bool
    """Whether a banner says that the page is generated."""
    notices: tuple[tuple[Notice, Block], ...] = ()
    """The banners and language-switch lines, which `blocks` leaves out."""

    def with_notices(self) -> list[Block]:
        """The blocks and the notices, in the order of the page."""
        return sorted([*self.blocks, *(block for _, block in self.notices)], key=lambda block: block.start)
