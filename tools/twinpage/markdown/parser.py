"""Parse a page into blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from twinpage.errors import Unreadable
from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Fault, Kind, Mark, Outline
from twinpage.markdown.constructs import TODAY, Construct, Dialect, Tag, find_constructs, hide
from twinpage.markdown.dialects import dialects_for
from twinpage.markdown.dialects.mdx import outdented
from twinpage.markdown.encoding import UTF8, decode, with_lf
from twinpage.markdown.fingerprint import fingerprint, hash_for
from twinpage.markdown.frontmatter import lines
from twinpage.markdown.inline import Event, events_of
from twinpage.markdown.limits import MAX_PARSES, check_size
from twinpage.markdown.marks import with_marks
from twinpage.markdown.masking import MaskedPage
from twinpage.markdown.nesting import nest
from twinpage.markdown.notices import separate
from twinpage.markdown.pairing import arrange
from twinpage.markdown.tags import find_tags
from twinpage.markdown.walk import Page, Walk
from twinpage.regex import lazy_regex

_CONFLICT = lazy_regex(rb"^(?:<{7}(?: .*)?|>{7} [^\s>].*)$", re.MULTILINE)


def is_mdx(path: str) -> bool:
    """All that a file's name changes about how it is read."""
    return path.lower().endswith(".mdx")


def parse(data: bytes, path: str = "", encoding: str = UTF8) -> Document:
    """The blocks of a file. Raises `Unreadable`."""
    check_size(len(data))
    return parse_text(decode(data, encoding)[0], path)


def parse_text(
    text: str, path: str = "", dialects: Sequence[Dialect] | None = None, version: int = TODAY
) -> Document:
    text = with_lf(text.removeprefix("\ufeff"))
    data = text.encode()
    check_size(len(data))
    mdx, hashed, body = is_mdx(path), hash_for(data), frontmatter.matter_end(data)
    if dialects is None:
        dialects = dialects_for(mdx, version)
    values, faults = frontmatter.read(data[:body], hashed) if body else ([], [])
    visible = _without_matter(data, body)
    found = find_tags(visible, dialects)
    tags = arrange(visible, [tag for tag in found if not tag.fault])
    page = Page(data, MaskedPage(visible, tags.inline), dialects, hashed, version)
    walk = _walk(page, values, tags.constructs, outdent=mdx or tags.breaks_margin)
    if b"<<<<<<<" in data:
        _refuse_conflicts(data, walk.blocks)
    faults += _faults(data, [*(tag for tag in found if tag.fault), *tags.unpaired], walk.blocks)
    blocks = nest(walk.blocks, walk.in_items, walk.boxes + tags.boxes)
    marks: tuple[Mark, ...] = ()
    if b"twinpage" in data.lower():
        blocks, marks, misplaced = with_marks(blocks)
        faults += misplaced
    kept, notices, generated = separate(blocks)
    outline = Outline(tuple(walk.headings), frozenset(walk.anchors))
    return Document(text, kept, outline, generated, notices, marks, tuple(faults))


def earlier_blocks(text: str, path: str, version: int) -> tuple[Block, ...]:
    """Return a document's blocks as a record of an earlier version knows them. Raises `Unreadable`."""
    if version > 1:
        return parse_text(text, path, version=version).blocks
    data = text.encode()
    body = lines.matter_end(data)
    values = frontmatter.read_by_line(data[:body], fingerprint) if body else []
    masked = MaskedPage(_without_matter(data, body), ())
    walk = _walk(Page(data, masked, dialects_for(False, version), fingerprint, version), values)
    return separate(walk.blocks, version_1=True)[0]


def version_2_front_matter(text: str) -> list[Block]:
    """The blocks that a record of version 2 holds for front matter that is invalid."""
    data = text.encode()
    return frontmatter.read_by_line(data[: frontmatter.matter_end(data)], hash_for(data))


def _without_matter(data: bytes, body: int) -> bytes:
    return b"\n" * body + data[body:]


def _events(hidden: bytes, dollars: list[int], outdent: bool, version: int) -> Iterator[Event]:
    if not outdent:
        return events_of(hidden, dollars)
    page = outdented(hidden, version)
    return page.restored(events_of(page.data, map(page.offset_of, dollars)))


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


def _walk(page: Page, values: list[Block], tags: Iterable[Construct] = (), outdent: bool = False) -> Walk:
    """Parse the page, and again if a construct or a dollar sign proves to have hidden prose."""
    constructs = find_constructs(page.masked.data, page.dialects, tags)
    dollars: list[int] = []
    for _ in range(MAX_PARSES):
        events = _events(hide(page.masked.data, constructs.values()), dollars, outdent, page.version)
        walk = Walk(page, events, constructs, values.copy())
        mistaken = _inside(walk.unused, walk.blocks, (Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING, Kind.ROW))
        if not mistaken and not walk.dollars:
            break
        constructs = {offset: each for offset, each in constructs.items() if offset not in mistaken}
        dollars += walk.dollars
    return walk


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
