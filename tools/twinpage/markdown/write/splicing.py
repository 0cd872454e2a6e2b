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


def splice(text: str, edits: Iterable[Edit]) -> str:
    data, parts, position = text.encode(), [], 0
    for start, end, new in sorted(edits):
        parts += [data[position:start], new.encode()]
        position = end
    return b"".join([*parts, data[position:]]).decode()


def destination(path: str) -> str:
    """A file's path as the address of a link."""
    return re.sub(r"[\s()<>#?%\\]", lambda char: quote(char[0]), path)


def is_under_another(block: Block) -> bool:
    """Whether `as_block` puts a block first: a header over a row, or a component around a nested one."""
    return block.kind is Kind.ROW or (block.label == "tags" and block.source.startswith((":::", "#")))


def as_block(like: Block, text: str) -> str:
    """`text` with the markers that make it a block of the same kind."""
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
            return f"---\nkey: {frontmatter.spell(text, chr(34))}\n---"
        case Kind.HTML if is_under_another(like):
            return f"{mdc.PARENT}\n\n{text}"
        case Kind.CODE if not (like.label or FENCE.match(like.source)):
            return f"    {indent(text, '    ')}"
    return text


def fence_like(block: Block, code: str) -> str:
    """`code`, with or without a fence of its own, under the info string of `block`."""
    if not code or not (fence := FENCE.match(block.source)):
        return code
    opening = block.source.partition("\n")[0]
    if not (own := FENCE.match(code)):
        return code if fence[0] in code else f"{opening}\n{code}\n{fence[0]}"
    first, _, rest = code.partition("\n")
    # A title on the fence may be translated, but its language may not change.
    if ('"' in opening or not opening.isascii()) and first.lstrip("`~ {.").startswith(block.label):
        return code
    return f"{own[0]}{opening[fence.end() :]}\n{rest}"


def quote_under_title(page: Document, line: str) -> Edit:
    """Insert a quoted line, or a comment as it is, under the page's title or else at its top."""
    data, frames = page.text.encode(), frames_of(page)[1]
    offset = frontmatter.matter_end(data)
    for number, block in enumerate([b for b in page.blocks if b.kind is not Kind.META][:_TITLE_REACH]):
        frame = frames[block.start]
        if block.kind is Kind.HEADING and (block.level == 1 or not number) and not frame.head.strip("# "):
            offset = min(block.end + len(frame.tail.encode()), len(data))
            break
    before = "" if not offset else "\n" if data[:offset].endswith(b"\n") else "\n\n"
    after = "" if data[offset : offset + 1] in (b"", b"\n") else "\n"
    return offset, offset, f"{before}{'' if line.startswith('<!--') else '> '}{line}\n{after}"
