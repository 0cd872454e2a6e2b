"""Split a page into frames: each block with the markers and lines around it.

In the line `> ## Title {#id}`, the head is `> ## `, the body is `Title`, and the tail is ` {#id}` with the
line break. A translation replaces the body, and keeps the rest.
"""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.elements.margins import line_end, line_start
from twinpage.runtime.regex import lazy_regex

_BLANK_LINES = lazy_regex(r"(?:[ \t>]*\n)*")


class Frame(NamedTuple):
    """A block as it stands in its page. The frames of a page, joined in order, give its text."""

    before: str
    """The lines since the previous block: blank ones, rules, link definitions, closing markers."""
    head: str
    """The markers on its first line: `>`, a bullet, `#`."""
    body: str
    """The block itself, with the margins of its further lines."""
    tail: str
    """The rest of its last line, and a heading's underline or a table's row of dashes."""
    previous: int | None
    """The offset of the block before it."""


Frames = Mapping[int | None, Frame]
"""The frames of a page by the offset of their block. The key None has the lines after the last block."""


def frames_of(document: Document, dropped: Set[int] = frozenset()) -> tuple[Frames, Frames]:
    """Return the frames of the front matter and of the body, less the blocks at a `dropped` offset."""
    data = document.text.encode().removesuffix(b"\n") + b"\n"
    body_start = frontmatter.matter_end(data)
    blocks = document.with_notices()
    values = [block for block in blocks if block.kind is Kind.META]
    body = [block for block in blocks if block.kind is not Kind.META]
    matter_frames = _split_into_frames(data[:body_start], 0, values)
    body_frames = _split_into_frames(data, body_start, body, dropped)
    return matter_frames, body_frames


def _split_into_frames(
    data: bytes, position: int, blocks: Sequence[Block], dropped: Set[int] = frozenset()
) -> Frames:
    frames: dict[int | None, Frame] = {}
    previous = None
    before_dropped: str | None = None  # the lines before a dropped block, which go to the next one

    def lines_until(offset: int) -> str:
        lines = data[position:offset].decode()
        if before_dropped is None:
            return lines
        return before_dropped + _BLANK_LINES.sub("", lines, count=1)

    for index, block in enumerate(blocks):
        start = max(position, line_start(data, block.start))
        head = data[start : block.start].decode()
        end = _frame_end(data, blocks, index, head)
        if block.start in dropped:
            before_dropped = lines_until(start)
        else:
            body = data[block.start : block.end].decode()
            tail = data[block.end : end].decode()
            frames[block.start] = Frame(lines_until(start), head, body, tail, previous)
            previous = block.start
            before_dropped = None
        position = end
    frames[None] = Frame(before=lines_until(len(data)), head="", body="", tail="", previous=previous)
    return frames


def _frame_end(data: bytes, blocks: Sequence[Block], index: int, head: str) -> int:
    block = blocks[index]
    end = data.index(b"\n", block.end) + 1
    opens_container = index == 0 or blocks[index - 1].container != block.container
    is_table_header = block.kind is Kind.ROW and opens_container
    is_underlined = block.kind is Kind.HEADING and "#" not in head
    if is_table_header or is_underlined:
        end = min(line_end(data, end) + 1, len(data))
    if index + 1 < len(blocks):
        end = min(end, blocks[index + 1].start)  # a tag may share its line with the prose that it encloses
    return end
