"""Cut a page into its blocks and what lies around them."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind

_BLANK_START = re.compile(r"(?:[ \t>]*\n)*")


class Cut(NamedTuple):
    """A block, cut out of its page with whole lines."""

    before: str
    """The lines since the previous block: blank ones, rules, link definitions, closing markers."""
    head: str
    body: str
    tail: str
    """The rest of its last line, and a heading's underline or a table's row of dashes."""
    previous: int | None


Cuts = Mapping[int | None, Cut]
"""By the offset of the block. None is the end."""


def _cut(data: bytes, start: int, blocks: Iterable[Block], dropped: Set[int] = frozenset()) -> Cuts:
    cuts: dict[int | None, Cut] = {}
    position, previous, container = start, None, 0
    carried: str | None = None

    def lines_until(offset: int) -> str:
        lines = data[position:offset].decode()
        return lines if carried is None else carried + _BLANK_START.sub("", lines, count=1)

    for block in blocks:
        start = max(position, data.rfind(b"\n", 0, block.start) + 1)
        end = data.index(b"\n", block.end) + 1
        head = data[start : block.start].decode()
        is_header = block.kind is Kind.ROW and block.container != container
        if is_header or (block.kind is Kind.HEADING and "#" not in head):
            end = data.find(b"\n", end) + 1 or end
        if block.start in dropped:
            carried = lines_until(start)
        else:
            body, tail = data[block.start : block.end].decode(), data[block.end : end].decode()
            cuts[block.start] = Cut(lines_until(start), head, body, tail, previous)
            previous, carried = block.start, None
        position, container = end, block.container
    return cuts | {None: Cut(lines_until(len(data)), "", "", "", previous)}


def sheets(document: Document, dropped: Set[int] = frozenset()) -> tuple[Cuts, Cuts]:
    """The front matter and the body. Blocks that start at a `dropped` offset are left out."""
    data = document.text.encode().removesuffix(b"\n") + b"\n"
    end, blocks = frontmatter.matter_end(data), document.with_notices()
    matter = _cut(data[:end], 0, (block for block in blocks if block.kind is Kind.META))
    return matter, _cut(data, end, (block for block in blocks if block.kind is not Kind.META), dropped)
