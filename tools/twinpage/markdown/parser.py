"""Parse a page into blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice

from twinpage.errors import Unreadable
from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.encoding import decode, with_lf
from twinpage.markdown.inline import PLAIN_DOLLAR, events_of
from twinpage.markdown.limits import MAX_BLOCKS, check_size
from twinpage.markdown.masks import find_masks, hide
from twinpage.markdown.notices import separate
from twinpage.markdown.walk import Walk

_PASSES = 3
_CONFLICT = re.compile(rb"^(?:<{7}(?: .*)?|>{7} [^\s>].*)$", re.MULTILINE)


def parse(data: bytes) -> Document:
    """The blocks of a file. Raises `Unreadable`."""
    check_size(len(data))
    return parse_text(decode(data)[0])


def parse_text(text: str) -> Document:
    text = with_lf(text.removeprefix("\ufeff"))
    data = text.encode()
    check_size(len(data))
    walk = _walk(data)
    if b"<<<<<<<" in data:
        _refuse_conflicts(data, walk.blocks)
    blocks, notices, generated = separate(walk.blocks)
    return Document(text, blocks, frozenset(walk.anchors), generated, notices)


def _walk(data: bytes) -> Walk:
    """Parse the page, and again if a mask or a dollar sign proves to have hidden prose."""
    body = frontmatter.matter_end(data)
    values = list(islice(frontmatter.values(data[:body]), MAX_BLOCKS + 1)) if body else []
    visible = b"\n" * body + data[body:]
    masks = find_masks(visible)
    dollars: list[int] = []
    for _ in range(_PASSES):
        hidden = hide(visible, masks)
        for offset in dollars:
            hidden[offset] = ord(PLAIN_DOLLAR)
        walk = Walk(data, events_of(hidden.decode(), merge_text=True), masks, values.copy())
        mistaken = _inside(walk.unused, walk.blocks, (Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING, Kind.ROW))
        if not mistaken and not walk.dollars:
            break
        masks = {offset: mask for offset, mask in masks.items() if offset not in mistaken}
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
