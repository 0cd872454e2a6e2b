"""Read the body of a page once, for both its blocks and the tree that the site shows.

A dialect finds whatever looks like its syntax, and only the parser can tell where that stands. So a page is
parsed again when a guess proves wrong: a construct lay in a paragraph, an HTML block swallowed one, or two
dollar signs that enclose no formula hid a link.
"""

from typing import NamedTuple

from twinpage.markdown.blocks import Kind, offsets_inside
from twinpage.markdown.dialects import dialects_for
from twinpage.markdown.dialects.mdx import imports_from_docusaurus
from twinpage.markdown.elements.margins import line_start
from twinpage.markdown.extensions.constructs import CURRENT_VERSION, Construct
from twinpage.markdown.fingerprint import fingerprint, hash_for
from twinpage.markdown.limits import MAX_PARSES
from twinpage.markdown.parse.hiding import find_constructs, hide
from twinpage.markdown.parse.masking import mask_tags
from twinpage.markdown.parse.page import PageText
from twinpage.markdown.parse.pairing import Arrangement, arrange
from twinpage.markdown.parse.structure import PageStructure
from twinpage.markdown.parse.tags import find_tags
from twinpage.markdown.parse.walk import walk_page

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING, Kind.ROW)


class ParsedPage(NamedTuple):
    """All that one reading of a page has found."""

    page: PageText
    arrangement: Arrangement
    structure: PageStructure
    plain_dollars: list[int]
    """The offsets of the dollar signs that start no formula."""
    is_mdx: bool


def read_page(
    data: bytes, body_start: int, is_mdx: bool = False, version: int = CURRENT_VERSION
) -> ParsedPage:
    """Read what follows a page's front matter. Raises `Unreadable`."""
    is_mdx = is_mdx or (version > 2 and imports_from_docusaurus(data))
    dialects = dialects_for(is_mdx, version)
    body = b"\n" * body_start + data[body_start:]  # blank lines keep every offset as it is
    arrangement = arrange(body, find_tags(body, dialects))
    page = PageText(
        data=data,
        masked=mask_tags(body, arrangement.masked),
        dialects=dialects,
        hash=hash_for(data) if version > 1 else fingerprint,
        version=version,
        ignores_indentation=is_mdx or arrangement.breaks_margin,
    )
    constructs = find_constructs(page.masked.data, dialects, arrangement.constructs)
    plain_dollars: list[int] = []
    for _ in range(MAX_PARSES):
        events = page.parse(hide(page.masked.data, constructs.values()), plain_dollars)
        structure = walk_page(page, events, constructs)
        in_prose = offsets_inside(structure.unconfirmed, structure.blocks, _PROSE)
        swallowed = _swallowed_by_html(data, structure) if version > 2 else []
        if not (in_prose or swallowed or structure.mistaken_dollars):
            break
        constructs = _correct_constructs(constructs, in_prose, swallowed)
        plain_dollars = plain_dollars + structure.mistaken_dollars
    return ParsedPage(page, arrangement, structure, plain_dollars, is_mdx)


def _swallowed_by_html(data: bytes, structure: PageStructure) -> list[Construct]:
    """Return the constructs that need a blank line before them, since nothing else ends an HTML block."""
    swallowed = []
    for offset in offsets_inside(structure.unconfirmed, structure.blocks, (Kind.HTML,)):
        construct = structure.unconfirmed[offset]
        if construct.is_tag or construct.break_before:
            continue
        start = line_start(data, offset)
        line_above = data[line_start(data, start - 1) : start]
        margin = data[start:offset]
        # The line break takes one of the construct's own bytes, and a lone `$` has none to spare.
        has_spare_byte = len(construct.sign) != 1
        is_margin_movable = b">" not in margin and not (margin and construct.indented)
        if has_spare_byte and is_margin_movable and line_above.lstrip().startswith(b"<"):
            swallowed.append(construct)
    return swallowed


def _correct_constructs(
    constructs: dict[int, Construct], in_prose: set[int], swallowed: list[Construct]
) -> dict[int, Construct]:
    """Drop the constructs that are prose, and put a blank line before those that HTML swallowed."""
    corrected = {offset: construct for offset, construct in constructs.items() if offset not in in_prose}
    for construct in swallowed:
        del corrected[construct.start]
        corrected[construct.start + 1] = construct._replace(break_before=b"\n")
    return dict(sorted(corrected.items()))
