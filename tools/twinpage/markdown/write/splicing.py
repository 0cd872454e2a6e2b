"""Spell small pieces of Markdown, and splice them into a page."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.dialects import mdc
from twinpage.markdown.elements.lines import FENCE
from twinpage.markdown.elements.margins import indent
from twinpage.markdown.write.frames import frames_of

Edit = tuple[int, int, str]
"""A span of a page, counted in bytes of UTF-8, and the text that replaces it."""

_TITLE_REACH = 3
"""A page's title is among its first blocks."""


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits, which must not overlap, to a page."""
    data = text.encode()
    parts = []
    position = 0
    for start, end, replacement in sorted(edits):
        parts += [data[position:start], replacement.encode()]
        position = end
    parts.append(data[position:])
    return b"".join(parts).decode()


def destination(path: str) -> str:
    """Return a file's path as the address of a link."""
    return re.sub(r"[\s()<>#?%\\]", lambda character: quote(character[0]), path)


def is_under_another(block: Block) -> bool:
    """Tell whether `as_block` puts another block first: a header over a row, or a parent over a component."""
    return block.kind is Kind.ROW or (block.label == "tags" and block.source.startswith((":::", "#")))


def as_block(like: Block, text: str) -> str:
    """Return the text with the markers that make it, on its own, a block of the same kind as `like`."""
    match like.kind:
        case Kind.HEADING:
            return f"{'#' * like.level} {text}"
        case Kind.ITEM:
            return f"- {indent(text, '  ')}"
        case Kind.ROW:
            return f"{'|x' * like.cells}|\n{'|-' * like.cells}|\n{text}"
        case Kind.TITLE:
            return f'!!! note "{text}"'
        case Kind.META:
            quoted = frontmatter.spell(text, like='"')
            return f"---\nkey: {quoted}\n---"
        case Kind.HTML if is_under_another(like):
            return f"{mdc.PARENT}\n\n{text}"
        case Kind.CODE if not (like.label or FENCE.match(like.source)):
            return f"    {indent(text, '    ')}"
    return text


def fence_like(block: Block, code: str) -> str:
    """Put `code`, which may have a fence of its own, under the info string of a code block."""
    fence = FENCE.match(block.source)
    if not code or not fence:
        return code
    opening = block.source.partition("\n")[0]
    own_fence = FENCE.match(code)
    if not own_fence:
        return code if fence[0] in code else f"{opening}\n{code}\n{fence[0]}"
    own_opening, _, rest = code.partition("\n")
    # A title on the fence may be translated, but its language may not change.
    has_title = '"' in opening or not opening.isascii()
    if has_title and own_opening.lstrip("`~ {.").startswith(block.label):
        return code
    return f"{own_fence[0]}{opening[fence.end() :]}\n{rest}"


def quote_under_title(page: Document, line: str) -> Edit:
    """Return the edit that puts a line under the page's title: as a quote, or as it is if it is a comment."""
    data = page.text.encode()
    offset = _offset_under_title(page, data)
    text = f"{line}\n" if line.startswith("<!--") else f"> {line}\n"
    if offset > 0:
        text = "\n" + text if data.endswith(b"\n", 0, offset) else "\n\n" + text
    if data[offset : offset + 1] not in (b"", b"\n"):
        text += "\n"
    return offset, offset, text


def _offset_under_title(page: Document, data: bytes) -> int:
    """Return where the line under the page's title starts, or else where its body does."""
    _, frames = frames_of(page)
    body = [block for block in page.blocks if block.kind is not Kind.META]
    for index, block in enumerate(body[:_TITLE_REACH]):
        frame = frames[block.start]
        is_title = block.kind is Kind.HEADING and (block.level == 1 or index == 0)
        is_in_a_container = bool(frame.head.strip("# "))
        if is_title and not is_in_a_container:
            return min(block.end + len(frame.tail.encode()), len(data))
    return frontmatter.matter_end(data)
