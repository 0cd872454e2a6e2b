"""Blocks and documents: what the rest of twinpage knows about Markdown."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from twinpage.runtime.regex import lazy_regex


class Kind(StrEnum):
    """The kinds of block. Each value is how a message names that kind."""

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
    """An address that a block links to, or shows as an image."""

    url: str
    line: int
    image: bool = False


class Role(StrEnum):
    """What a translation may do with a value inside a piece of syntax."""

    WORDS = "words"
    """Human text, which is translated."""
    EXACT = "exact"
    """A path, id or setting, which is kept."""
    UNSURE = "unsure"
    """Kept, unless the other language has words in its place: `tab npm` against `tab 全局安装`."""


class Value(NamedTuple):
    """An argument or attribute inside a piece of syntax."""

    name: str
    text: str
    role: Role


class Syntax(NamedTuple):
    """One shortcode, template tag, include, JSX tag, expression or diagram."""

    written: str
    shape: str
    """What is left without its values and its layout."""
    values: tuple[Value, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        """The values that are human text."""
        return tuple(value.text for value in self.values if value.role is Role.WORDS and value.text)


class Block(NamedTuple):
    """One unit of translation. A tuple, because a frozen dataclass takes five times as long to build."""

    kind: Kind
    fingerprint: str
    line: int
    end_line: int
    start: int
    end: int
    """Where the source stands in the document's text, counted in bytes of UTF-8."""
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
    """A fence's language, a front-matter key or an admonition's type. An HTML block may be a "comment",
    or "tags" for shortcodes, template tags or JSX that stand alone."""
    anchor: str = ""
    """A heading's id: the explicit one, else the one GitHub gives it."""
    container: int = 0
    """The same for the items of one list and the rows of one table, and otherwise 0."""
    syntax: tuple[Syntax, ...] = ()
    """What a site generator reads in it. Only the words inside are in `text`, unless the block is code."""
    setting: bool = False
    """Whether a front-matter value is for the site generator, and is not translated."""
    mark: str = ""
    """`LOCAL` or `KEEP`, if a mark covers it."""
    items: int = 0
    """How many list items lie around it, if it is not an item itself."""
    boxes: int = 0
    """How many admonitions, tabs, components and paired tags lie around it."""

    @property
    def words(self) -> tuple[str, ...]:
        """The human text inside its syntax: captions, titles, a diagram's labels."""
        words: tuple[str, ...] = ()
        for piece in self.syntax:
            words += piece.words
        return words


def markdown_of(blocks: Iterable[Block]) -> str:
    """Return the blocks' own Markdown, with a blank line between two."""
    return "\n\n".join(block.source for block in blocks)


def offsets_inside(offsets: Iterable[int], blocks: Sequence[Block], kinds: Sequence[Kind]) -> set[int]:
    """Return those of the offsets that lie in a block of one of these kinds."""
    inside = set()
    for offset in offsets:
        index = bisect_right(blocks, offset, key=lambda block: block.start) - 1
        if index >= 0 and blocks[index].kind in kinds and offset < blocks[index].end:
            inside.add(offset)
    return inside


LOCAL = "local"
"""Marks blocks that belong to one language alone, and have no counterpart."""
KEEP = "keep"
"""Marks blocks that are meant to stay as they are written."""


class MarkComment(NamedTuple):
    """A `twinpage: local` or `twinpage: keep` comment, and the blocks that it covers."""

    name: str
    line: int
    blocks: tuple[Block, ...]


MEND_FRONT_MATTER = (
    "mend that line, most often by quoting its value; until then no value is checked or translated"
)


class Fault(NamedTuple):
    """Something that a site generator will refuse, or a mark that has no effect."""

    kind: Literal["front matter", "MDX", "tag", "mark"]
    message: str
    line: int


class Notice(StrEnum):
    """What a line near the top of a page says about the page itself. These are not blocks."""

    GENERATED = "generated"
    SOURCE = "source"
    SWITCH = "switch"


_WITHOUT_MARKUP = dict.fromkeys((*range(32), 127)) | {ord("\t"): " ", ord("\n"): " "}
_READ_DIFFERENTLY = lazy_regex(
    r"""
    [\x05\x08\x10\x1a\x7f{]  # a link, tag, line break, mask or brace; see fingerprint.py
  | \x0e\x0f                 # a formula
  | --                       # may become a dash
  | :[\w+-]+:                # an emoji or icon
  | \[\^                     # a footnote
    """,
    re.VERBOSE,
)


class Heading(NamedTuple):
    """What a generator makes a heading's id from."""

    anchor: str
    title: str
    """With a control character for each piece of markup."""
    is_explicit: bool

    @property
    def words(self) -> str:
        """The title without its markup."""
        return self.title.translate(_WITHOUT_MARKUP)

    @property
    def is_plain(self) -> bool:
        """Whether its id is sure. Plugins and versions differ on links, tags, formulas, icons and dashes."""
        return self.is_explicit or not _READ_DIFFERENTLY.search(self.title)


class Outline(NamedTuple):
    """Everything in a page that a `#fragment` can lead to."""

    headings: tuple[Heading, ...]
    other_ids: frozenset[str]


@dataclass(frozen=True, slots=True)
class Document:
    """A parsed page."""

    text: str
    """The decoded file, with LF line endings and no BOM."""
    blocks: tuple[Block, ...]
    outline: Outline
    generated: bool
    """Whether a banner says that the page is generated."""
    notices: tuple[tuple[Notice, Block], ...] = ()
    """The banners and language-switch lines, which `blocks` leaves out."""
    marks: tuple[MarkComment, ...] = ()
    faults: tuple[Fault, ...] = ()
    is_mdx: bool = False
    """Whether it was read as MDX. A piece of it must then be read so too."""

    @property
    def anchors(self) -> frozenset[str]:
        """Every `#fragment` that leads somewhere in this page on GitHub, or by an explicit id."""
        return self.outline.other_ids.union(heading.anchor for heading in self.outline.headings)

    @property
    def front_matter_fault(self) -> Fault | None:
        """Why the front matter is invalid, if it is. None of its values is then among the blocks."""
        return next((fault for fault in self.faults if fault.kind == "front matter"), None)

    def with_notices(self) -> list[Block]:
        """Return the blocks and the notices, in the order of the page."""
        notices = [block for _, block in self.notices]
        return sorted([*self.blocks, *notices], key=lambda block: block.start)
