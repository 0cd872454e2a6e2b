"""Parse a page into blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Fault, Kind, MarkComment, Outline
from twinpage.markdown.dialects import dialects_for
from twinpage.markdown.dialects.mdx import imports_from_docusaurus
from twinpage.markdown.encoding import UTF8, decode, with_lf
from twinpage.markdown.extensions.constructs import TODAY, Construct, Tag, find_constructs, hide
from twinpage.markdown.fingerprint import fingerprint, hash_for
from twinpage.markdown.frontmatter import lines
from twinpage.markdown.limits import MAX_PARSES, check_size
from twinpage.markdown.parse.marks import with_marks
from twinpage.markdown.parse.masking import MaskedPage
from twinpage.markdown.parse.nesting import nest
from twinpage.markdown.parse.notices import split_notices
from twinpage.markdown.parse.pairing import Arrangement, arrange
from twinpage.markdown.parse.tags import find_tags
from twinpage.markdown.parse.walk import PageText, Walk
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex

_CONFLICT = lazy_regex(rb"^(?:<{7}(?: .*)?|>{7} [^\s>].*)$", re.MULTILINE)


class ParsedPage(NamedTuple):
    """The one reading of a page, from which come its blocks and the tree that the site shows."""

    page: PageText
    tags: Arrangement
    walk: Walk
    dollars: list[int]
    """The offsets of the dollar signs that start no formula."""
    is_mdx: bool


def is_mdx(path: str) -> bool:
    """All that a file's name changes about how it is read."""
    return path.lower().endswith(".mdx")


def parse(data: bytes, path: str = "", encoding: str = UTF8) -> Document:
    """The blocks of a file. Raises `Unreadable`."""
    check_size(len(data))
    return parse_text(decode(data, encoding)[0], path)


def parse_text(text: str, path: str = "", *, mdx: bool = False, version: int = TODAY) -> Document:
    """Return the blocks of a page. `mdx` is for a piece of one that is MDX for its imports."""
    text = with_lf(text.removeprefix("\ufeff"))
    data = text.encode()
    check_size(len(data))
    body = frontmatter.matter_end(data)
    reading = read(data, path, body, mdx, version)
    walk, tags = reading.walk, reading.tags
    values, faults = frontmatter.read(data[:body], reading.page.hashed) if body else ([], [])
    if b"<<<<<<<" in data:
        _refuse_conflicts(data, walk.blocks)
    # An older Docusaurus forgives in `.md` what MDX does not.
    if (tags.faults or tags.unpaired) and (is_mdx(path) or not reading.is_mdx):
        faults += _faults(data, tags.faults + tags.unpaired, walk.blocks)
    blocks = values + nest(walk.blocks, walk.in_items, walk.boxes + tags.boxes)
    marks: tuple[MarkComment, ...] = ()
    if b"twinpage" in data.lower():
        blocks, marks, misplaced = with_marks(blocks)
        faults += misplaced
    kept, notices, generated = split_notices(blocks)
    outline = Outline(tuple(walk.headings), frozenset(walk.anchors))
    return Document(text, kept, outline, generated, notices, marks, tuple(faults), reading.is_mdx)


def earlier_blocks(text: str, path: str, version: int) -> tuple[Block, ...]:
    """Return a document's blocks as a record of an earlier version knows them. Raises `Unreadable`."""
    if version > 1:
        return parse_text(text, path, version=version).blocks
    data = text.encode()
    body = lines.matter_end(data)
    values = frontmatter.read_by_line(data[:body], fingerprint) if body else []
    return split_notices(values + read(data, "", body, version=version).walk.blocks, version_1=True)[0]


def version_2_front_matter(text: str) -> list[Block]:
    """The blocks that a record of version 2 holds for front matter that is invalid."""
    data = text.encode()
    return frontmatter.read_by_line(data[: frontmatter.matter_end(data)], hash_for(data))


def _without_matter(data: bytes, body: int) -> bytes:
    return b"\n" * body + data[body:]


def _faults(data: bytes, tags: Sequence[Tag], blocks: Sequence[Block]) -> Iterator[Fault]:
    """A JSX tag always needs its partner. A shortcode or template tag may stand without a closing one."""
    in_code = _inside((tag.start for tag in tags), blocks, (Kind.CODE, Kind.MATH))
    line, counted = 1, 0
    for tag in sorted(tags, key=lambda tag: tag.start):
        line, counted = line + data.count(b"\n", counted, tag.start), tag.start
        if tag.start in in_code:
            continue
        if tag.fault:
            yield Fault("MDX", tag.fault, line)
        elif tag.opens.startswith("<"):
            yield Fault("MDX", f"MDX cannot compile this: `{tag.opens}` is never closed", line)
        elif tag.closes and tag.syntax:
            yield Fault("tag", f"`{' '.join(tag.syntax.written.split())}` closes nothing", line)


def read(data: bytes, path: str, body: int, mdx: bool = False, version: int = TODAY) -> ParsedPage:
    """Read what follows the front matter, which ends at `body`. Raises `Unreadable`."""
    mdx = mdx or is_mdx(path) or (version > 2 and imports_from_docusaurus(data))
    dialects, visible = dialects_for(mdx, version), _without_matter(data, body)
    tags = arrange(visible, find_tags(visible, dialects))
    hashed = hash_for(data) if version > 1 else fingerprint
    page = PageText(
        data, MaskedPage(visible, tags.inline), dialects, hashed, version, mdx or tags.breaks_margin
    )
    constructs = find_constructs(page.masked.data, dialects, tags.constructs)
    dollars: list[int] = []
    # Parse again while a construct or a dollar sign proves to have hidden prose, or HTML a construct.
    for _ in range(MAX_PARSES):
        walk = Walk(page, page.events(hide(page.masked.data, constructs.values()), dollars), constructs)
        mistaken = _inside(walk.unused, walk.blocks, (Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING, Kind.ROW))
        swallowed = _right_after_html(data, walk) if walk.unused and version > 2 else []
        if not (mistaken or swallowed or walk.dollars):
            break
        constructs = {offset: each for offset, each in constructs.items() if offset not in mistaken}
        for construct in swallowed:
            del constructs[construct.start]
            constructs[construct.start + 1] = construct._replace(lead=b"\n")
        constructs = dict(sorted(constructs.items())) if swallowed else constructs
        dollars = dollars + walk.dollars
    return ParsedPage(page, tags, walk, dollars, mdx)


def _right_after_html(data: bytes, walk: Walk) -> list[Construct]:
    """Return the constructs that need a blank line before them, since nothing else ends an HTML block."""
    found = []
    for offset in _inside(walk.unused, walk.blocks, (Kind.HTML,)):
        construct, line = walk.unused[offset], data.rfind(b"\n", 0, offset) + 1
        above, margin = data[data.rfind(b"\n", 0, line - 1) + 1 : line], data[line:offset]
        has_room = len(construct.sign) != 1 and b">" not in margin and not (margin and construct.indented)
        if above.lstrip().startswith(b"<") and has_room and not (construct.is_tag or construct.lead):
            found.append(construct)
    return found


def _inside(offsets: Iterable[int], blocks: Sequence[Block], kinds: tuple[Kind, ...]) -> set[int]:
    """The offsets that lie in a block of one of these kinds."""
    found = set()
    for offset in offsets:
        index = bisect_right(blocks, offset, key=lambda block: block.start) - 1
        if index >= 0 and blocks[index].kind in kinds and offset < blocks[index].end:
            found.add(offset)
    return found


def _refuse_conflicts(data: bytes, blocks: Sequence[Block]) -> None:
    """Markers inside a fence are an example. A line of `=` alone is a heading's underline."""
    markers = {match.start() for match in _CONFLICT.finditer(data)}
    if real := markers - _inside(markers, blocks, (Kind.CODE,)):
        line = data.count(b"\n", 0, min(real)) + 1
        raise Unreadable("holds conflict markers", "resolve the merge conflict and remove the markers", line)
