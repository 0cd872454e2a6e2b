"""Blocks and documents: what the rest of twinpage knows about Markdown."""

from dataclasses import dataclass
from enum import StrEnum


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


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    line: int
    image: bool = False


@dataclass(frozen=True, slots=True)
class Block:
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
    """A heading's level, or how deep a list item is nested."""
    cells: int = 0
    """How many cells a table row has."""
    label: str = ""
    """A fence's language, a front-matter key, or an admonition's type."""
    anchor: str = ""
    """A heading's id: the explicit one, else the one GitHub gives it."""
    container: int = 0
    """The same for the items of one list and the rows of one table, and otherwise 0."""


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """The decoded file, with LF line endings and no BOM."""
    blocks: tuple[Block, ...]
    anchors: frozenset[str]
    """Every `#fragment` that leads somewhere in this page."""
    generated: bool
    """Whether a banner says that the page is generated."""
