"""Read blocks as a renderer does, to learn which parts are markup and which are shown as they were typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.tree.nodes import parse_tree
from twinpage.markdown.write.splicing import as_block


class Flaw(NamedTuple):
    """One way in which a translation's markup departs from its source's."""

    message: str
    """Follows the name of the target's language. `{source}` stands for that of the source's."""
    mark: str = ""
    """The text to point at, on whichever side has it. It is quoted after the message."""
    kind: MarkupKinds = MarkupKinds.BROKEN
    help: str = ""
    instead_of: str = ""
    """What the source has in the place of `mark`."""


class BlockMarkup(NamedTuple):
    """What a renderer makes of some blocks."""

    html: str
    """The raw HTML in them."""
    text: str
    """What they show as text, with a NUL wherever markup or code interrupts it."""
    emphases: int
    """How many emphases work."""


def read_markup(blocks: Sequence[Block]) -> BlockMarkup:
    """Parse the blocks again. Shortcodes and components are left out, as the `code` rule compares them."""
    html, text = [], []
    emphases = 0
    for block in blocks:
        for node in parse_tree(_as_plain_markdown(block)).walk():
            if node.kind in ("Html", "InlineHtml"):
                html.append(node.value)
            elif node.kind == "Text":
                text.append(node.value)
            elif node.kind in ("Emphasis", "Strong"):
                emphases += 1
    return BlockMarkup("".join(html), "\0".join(text), emphases)


def _as_plain_markdown(block: Block) -> str:
    """Return the block as a page of its own, with an `x` for each piece of a generator's syntax."""
    markdown = block.source
    for piece in block.syntax:
        if piece.written in markdown:
            markdown = markdown.replace(piece.written, "x", 1)
        else:  # the block's source has lost the indentation of the tag's further lines
            with_any_spacing = r"\s+".join(map(re.escape, piece.written.split()))
            markdown = re.sub(with_any_spacing, "x", markdown, count=1)
    return as_block(block, markdown) if block.kind in (Kind.HEADING, Kind.ITEM, Kind.ROW) else markdown
