"""Hide the constructs of a page from the CommonMark parser, byte for byte.

The line that opens an admonition, tab, directive or formula becomes an empty heading. That ends the
paragraph before it, lets a body follow directly, and changes nothing inside a fence. Where the body
is indented, the heading stands in a list item, so that the body is not taken for code:

    !!! note "Title"      becomes      +   #
        Body                               Body
"""

from collections.abc import Iterable

from twinpage.markdown.elements.margins import line_start
from twinpage.markdown.extensions.constructs import Construct, Dialect

ITEM_MARKER = b"+   "
"""Stands before the heading of a construct whose body is indented."""


def find_constructs(
    data: bytes, dialects: Iterable[Dialect], from_tags: Iterable[Construct] = ()
) -> dict[int, Construct]:
    """Return a page's constructs, by the offset of their heading. Where two overlap, the first wins."""
    candidates = list(from_tags)
    for dialect in dialects:
        if dialect.find:
            candidates += dialect.find(data)
    constructs = {}
    end = 0
    for construct in sorted(candidates, key=lambda construct: construct.start):
        if construct.start >= end:
            constructs[construct.start + len(construct.break_before)] = construct
            end = construct.end
    return constructs


def hide(data: bytes, constructs: Iterable[Construct]) -> bytes:
    """Return the page with an empty heading in the place of each construct."""
    hidden = bytearray(data)
    for construct in constructs:
        start = construct.start
        end = construct.end
        if construct.is_tag:
            width = end - start - len(construct.break_after)
            hidden[start:end] = (construct.break_before + b"#").ljust(width) + construct.break_after
            continue
        if construct.break_before:  # the line break goes before the margin, which moves on by one byte
            margin_start = line_start(data, start)
            hidden[margin_start : start + 1] = construct.break_before + data[margin_start:start]
        hidden[start + len(construct.break_before) : end] = _headings_for(data, construct)
    return bytes(hidden)


def _headings_for(data: bytes, construct: Construct) -> bytes:
    """Return one empty heading for each line of a construct, as long as that line."""
    first, *rest = data[construct.start : construct.end].split(b"\n")
    heading = (ITEM_MARKER + b"#" if construct.indented else b"#").ljust(len(first))
    if construct.break_before:
        heading = heading[:-1]  # the line break has taken this byte
    if not rest:
        return heading
    headings = [heading]
    column = construct.start - line_start(data, construct.start)
    for line in rest:
        margin = min(column, len(line) - len(line.lstrip(b" \t>")))
        headings.append((line[:margin] + b"#").ljust(len(line))[: len(line)])
    return b"\n".join(headings)
