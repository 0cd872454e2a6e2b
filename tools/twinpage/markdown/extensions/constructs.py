"""What a dialect is, and how its syntax is hidden from the CommonMark parser, byte for byte.

The line that opens an admonition, tab, directive or formula becomes an empty heading. That ends the
paragraph before it, lets a body follow directly, and changes nothing inside a fence. Where the body
is indented, the heading stands in a list item, so that the body is not taken for code.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from twinpage.markdown.blocks import Kind, Syntax
from twinpage.markdown.extensions.parts import Box, Include, box_of
from twinpage.runtime.regex import lazy_regex

TODAY = 3
"""The version of the record that pages are read for. An older record is opened by reading as it did."""

_OPTIONS = lazy_regex(rb"(?:\n(?:[ \t>]*+:[\w-]++| {4}[a-z_]++):(?: [^\n]*)?(?![^\n]))*+")
_OPTION = lazy_regex(r"([\w-]++):[ ]*+(.*)")


class Construct(NamedTuple):
    """A span of a page that is written in a dialect's own syntax."""

    start: int
    end: int
    kind: Kind | None = None
    """The block that it stands for. None for a closing line or a MyST target."""
    label: str = ""
    """An admonition's type, or a MyST target's name."""
    title: tuple[int, int] = (0, 0)
    indented: bool = False
    lead: bytes = b""
    trail: bytes = b""
    """The line breaks and margins that part it from prose before and after it on the same line."""
    is_tag: bool = False
    sign: bytes = b""
    """The colons, slashes or backticks of a box that a like line closes, or the delimiter of a formula."""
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
    title: tuple[int, int] = (0, 0)
    """The block that it makes where it stands alone. For code, `title` is the span of the code."""
    flow: bool = False
    """Whether a line of its own is enough to part it from the prose around it."""
    fault: str = ""
    apart: bool = False
    """Whether it is a block of its own even where it touches other tags."""
    indents: bool = False
    """Whether its body may be indented without becoming code."""
    links: tuple[str, ...] = ()
    """The addresses in it, which are checked as links and are not among its values."""
    box: Box | None = None
    includes: tuple[Include, ...] = ()
    repeats: bool = False
    """Whether it opens a loop."""
    is_icon: bool = False


class TagReader(NamedTuple):
    sign: bytes
    """What each of its tags holds. Most pages lack it, which is far quicker to see than `opening`."""
    opening: re.Pattern[bytes]
    """Finds where a tag may start."""
    read: Callable[[bytes, int], Tag | None]
    """None leaves the place to the next dialect."""


class Dialect(NamedTuple):
    """One pass over a page. No pass depends on another, so any of them can be left off."""

    find: Callable[[bytes], Iterable[Construct]] | None = None
    """Yields whatever looks like its syntax. The parser drops what turns out to be code or prose."""
    statement: str = ""
    """A pattern for the start of a paragraph that is code."""
    statement_label: str = ""
    tags: TagReader | None = None
    scan: Callable[[bytes], Iterable[Tag]] | None = None
    """Yields the tags that only the whole page tells from other text, such as a closing fence."""
    since: int = 1
    """The first version of the record that reads it."""
    in_markdown: bool = True
    in_mdx: bool = True


def find_constructs(
    data: bytes, dialects: Iterable[Dialect], more: Iterable[Construct] = ()
) -> dict[int, Construct]:
    """The constructs of a page, by the offset of their heading. Where two overlap, the earlier one wins."""
    constructs, end = {}, 0
    found = [*more, *(each for one in dialects if one.find for each in one.find(data))]
    for construct in sorted(found, key=lambda c: c.start):
        if construct.start >= end:
            constructs[construct.start + len(construct.lead)], end = construct, construct.end
    return constructs


def hide(data: bytes, constructs: Iterable[Construct]) -> bytes:
    hidden = bytearray(data)
    for construct in constructs:
        if construct.is_tag:
            width = construct.end - construct.start - len(construct.trail)
            hidden[construct.start : construct.end] = (construct.lead + b"#").ljust(width) + construct.trail
            continue
        first, *rest = data[construct.start : construct.end].split(b"\n")
        lines = [(b"+   #" if construct.indented else b"#").ljust(len(first))]
        column = construct.start - data.rfind(b"\n", 0, construct.start) - 1
        if construct.lead:  # a blank line comes first, and the margin moves on by its byte
            start = construct.start - column
            hidden[start : construct.start + 1] = construct.lead + data[start : construct.start]
            lines[0] = lines[0][:-1]
        for line in rest:
            margin = min(column, len(line) - len(line.lstrip(b" \t>")))
            lines.append((line[:margin] + b"#").ljust(len(line))[: len(line)])
        hidden[construct.start + len(construct.lead) : construct.end] = b"\n".join(lines)
    return bytes(hidden)


def lines_opening(data: bytes, sign: bytes) -> Iterator[tuple[int, int]]:
    """The span from `sign` to the end of each line that starts with it, indentation and `>` aside."""
    end = data.find(sign[0])  # one byte is found far faster, and many pages lack it
    while end >= 0 and (start := data.find(sign, end)) >= 0:
        if (end := data.find(b"\n", start)) < 0:
            end = len(data)
        if not data[data.rfind(b"\n", 0, start) + 1 : start].strip(b" \t>"):
            yield start, end


def opener(match: re.Match[bytes], start: int, sign: bytes = b"", indented: bool = False) -> Construct:
    """Return an admonition's first line and its options.

    `match` has a group "type", and any other is the title.
    """
    groups = [name for name, text in match.groupdict().items() if name != "type" and text is not None]
    title = match.span(groups[0]) if groups else (match.end(), match.end())
    options = None if indented else _OPTIONS.match(match.string, match.end())
    label = (match["type"] or b"tab").decode().strip().lower()
    box = box_of(
        label.split()[0], dict(_OPTION.findall(options[0].decode())) if options and options[0] else None
    )
    return Construct(start, (options or match).end(), Kind.TITLE, label, title, indented, sign=sign, box=box)


def containers(sign: bytes, line: re.Pattern[bytes], data: bytes) -> Iterator[Construct]:
    """The lines that open a container, where `line` finds a type, and those that close one."""
    for start, end in lines_opening(data, sign):
        if match := line.fullmatch(data, start, end):
            run = data[start : end - len(match[0].lstrip(sign))]
            yield opener(match, start, run) if match["type"] else Construct(start, end, sign=run)
