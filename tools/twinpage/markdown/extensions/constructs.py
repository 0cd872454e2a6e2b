"""What a dialect is, and what it may find in a page.

- A *construct* stands between blocks, on lines of its own: `::: tip Title`, or the `:::` that closes it.
- A *tag* may stand anywhere, even in a sentence: `{{< ref "a.md" >}}`, `<Tab>`. One that turns out to stand
  between blocks is made a construct too.
- A *box* is what a construct or a tag puts around other blocks: an admonition, a tab, a fold or a figure.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from twinpage.markdown.blocks import Kind, Syntax
from twinpage.markdown.extensions.parts import Box, Include

CURRENT_VERSION = 3
"""The version of the record that pages are read for. An older record is opened by reading as it did."""
LONGEST_BODY = 100_000
"""How many bytes are searched for the tag that closes some code or a comment."""


class Construct(NamedTuple):
    """A span of a page that is written in a dialect's own syntax."""

    start: int
    end: int
    kind: Kind | None = None
    """The block that it stands for. None for a closing line or a MyST target."""
    label: str = ""
    """An admonition's type, or a MyST target's name."""
    inner_span: tuple[int, int] = (0, 0)
    """The span of a box's title, or of the code between two tags."""
    indented: bool = False
    """Whether the body of its box is indented, and has no closing line."""
    break_before: bytes = b""
    break_after: bytes = b""
    """The line breaks, with margins, that the parser must see around it to part it from its neighbours."""
    is_tag: bool = False
    """Whether it was made from one or more tags."""
    sign: bytes = b""
    """The `:::`, `///` or backticks that open and close its box, or the `$$` of a formula."""
    box: Box | None = None
    includes: tuple[Include, ...] = ()


class Tag(NamedTuple):
    """Syntax that may stand anywhere in a line: a shortcode, template tag, include, JSX tag or expression."""

    start: int
    end: int
    syntax: Syntax | None = None
    """None for a comment, code or a fault."""
    opens: str = ""
    closes: str = ""
    """The name that an opening tag shares with its closing tag. An opening tag may never find one."""
    kind: Kind = Kind.HTML
    label: str = "tags"
    """The kind and the label of the block that it makes where it stands alone."""
    inner_span: tuple[int, int] = (0, 0)
    """The span of an alert's title, or of the code that it encloses."""
    interrupts_prose: bool = False
    """Whether a line of its own is enough to part it from the prose around it."""
    fault: str = ""
    """Why it is malformed, if it is."""
    never_merges: bool = False
    """Whether it is a block of its own even where it touches other tags, which otherwise make one block."""
    allows_indented_body: bool = False
    """Whether its body may be indented without becoming code."""
    links: tuple[str, ...] = ()
    """The addresses in it, which are checked as links and are not among its values."""
    box: Box | None = None
    includes: tuple[Include, ...] = ()
    is_loop: bool = False
    is_icon: bool = False


class TagReader(NamedTuple):
    """How a dialect reads its tags."""

    sign: bytes
    """Bytes that each of its tags holds. Most pages lack them, which is far quicker to see than `opening`."""
    opening: re.Pattern[bytes]
    """Finds where a tag may start."""
    read: Callable[[bytes, int], Tag | None]
    """Reads the tag at an offset of a page. None leaves the place to the next dialect."""


class Dialect(NamedTuple):
    """The ways to find one syntax in a page. No dialect depends on another, so any can be left off."""

    find: Callable[[bytes], Iterable[Construct]] | None = None
    """Yields whatever looks like its syntax. The parser drops what turns out to be code or prose."""
    statement: str = ""
    """A pattern for the start of a paragraph that is code."""
    statement_label: str = ""
    """The label of that paragraph's block."""
    tags: TagReader | None = None
    scan: Callable[[bytes], Iterable[Tag]] | None = None
    """Yields the tags that only the whole page tells from other text, such as a closing fence."""
    since: int = 1
    """The first version of the record that reads it."""
    in_markdown: bool = True
    in_mdx: bool = True


def enclose_code(opener: Tag, closer: re.Match[bytes], language: str) -> Tag:
    """Return one tag that runs from `opener` to its closing tag, and holds the code between the two."""
    return opener._replace(
        end=closer.end(),
        kind=Kind.CODE,
        label=language,
        inner_span=(opener.end, closer.start()),
        interrupts_prose=True,
    )
