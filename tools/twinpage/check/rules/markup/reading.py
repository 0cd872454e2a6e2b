"""What a renderer makes of some blocks: which parts are markup, and which are shown as they were typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.tree.nodes import parse_tree
from twinpage.markdown.write.splicing import as_block


class Flaw(NamedTuple):
    """How a translation's markup departs from its source's."""

    message: str
    """Follows the name of the target's language. `{source}` stands for that of the source's."""
    mark: str = ""
    """The text to point at, on whichever side has it. It is quoted after the message."""
    kind: MarkupKinds = MarkupKinds.BROKEN
    help: str = ""
    instead_of: str = ""


class BlockMarkup(NamedTuple):
    html: str
    text: str
    """With a NUL wherever markup or code interrupts it."""
    emphases: int


def read(blocks: Sequence[Block]) -> BlockMarkup:
    """Shortcodes and components are left out, as the `code` rule compares them."""
    nodes = [node for block in blocks for node in parse_tree(_page(block)).walk()]
    return BlockMarkup(
        "".join(node.value for node in nodes if node.kind in ("Html", "InlineHtml")),
        "\0".join(node.value for node in nodes if node.kind == "Text"),
        sum(node.kind in ("Emphasis", "Strong") for node in nodes),
    )


def _page(block: Block) -> str:
    source = block.source
    for piece in block.syntax:
        if piece.written in source:
            source = source.replace(piece.written, "x", 1)
        else:  # the block's source has lost the indentation of the tag's further lines
            source = re.sub(r"\s+".join(map(re.escape, piece.written.split())), "x", source, count=1)
    return as_block(block, source) if block.kind in (Kind.HEADING, Kind.ITEM, Kind.ROW) else source
