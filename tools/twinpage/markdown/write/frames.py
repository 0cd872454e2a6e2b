"""Split a page into frames: each block with the markers and lines around it."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.runtime.regex import lazy_regex

_BLANK_START = lazy_regex(r"(?:[ \t>]*\n)*")


class Frame(NamedTuple):
    """A block as it stands in its page. The frames of a page, joined in order, give its text."""

    before: str
    """The lines since the previous block: blank ones, rules, link definitions, closing markers."""
    head: str
    """The markers on its first line: `>`, a bullet, `#`."""
    body: str
    tail: str
    """The rest of its last line, and a heading's underline or a table's row of dashes."""
    previous: int | None
    """The offset of the block before it."""


Frames = Mapping[int | None, Frame]
"""By the offset of the block. None is the end."""


def _frames(data: bytes, start: int, blocks: Sequence[Block], dropped: Set[int] = frozenset()) -> Frames:
    frames: dict[int | None, Frame] = {}
    position, previous, container = start, None, 0
    carried: str | None = None

    def lines_until(offset: int) -> str:
        lines = data[position:offset].decode()
        return lines if carried is None else carried + _BLANK_START.sub("", lines, count=1)

    for block, following in zip(blocks, [*(block.start for block in blocks[1:]), len(data)], strict=False):
        start = max(position, data.rfind(b"\n", 0, block.start) + 1)
        end = data.index(b"\n", block.end) + 1
        head = data[start : block.start].decode()
        is_header = block.kind is Kind.ROW and block.container != container
        if is_header or (block.kind is Kind.HEADING and "#" not in head):
            end = data.find(b"\n", end) + 1 or end
        end = min(end, following)  # a tag may share its line with the prose that it encloses
        if block.start in dropped:
            carried = lines_until(start)
        else:
            body, tail = data[block.start : block.end].decode(), data[block.end : end].decode()
            frames[block.start] = Frame(lines_until(start), head, body, tail, previous)
            previous, carried = block.start, None
        position, container = end, block.container
    return frames | {None: Frame(lines_until(len(data)), "", "", "", previous)}


def frames_of(document: Document, dropped: Set[int] = frozenset()) -> tuple[Frames, Frames]:
    """The frames of the front matter and of the body, less the blocks that start at a `dropped` offset."""
    data = document.text.encode().removesuffix(b"\n") + b"\n"
    end, blocks = frontmatter.matter_end(data), document.with_notices()
    matter = _frames(data[:end], 0, [block for block in blocks if block.kind is Kind.META])
    return matter, _frames(data, end, [block for block in blocks if block.kind is not Kind.META], dropped)
