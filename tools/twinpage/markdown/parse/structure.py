"""What one pass over a page finds."""

from dataclasses import dataclass, field

from twinpage.markdown.blocks import Block, Heading
from twinpage.markdown.extensions.constructs import Construct


@dataclass(slots=True)
class PageStructure:
    """The blocks of a page's body, and what lies around them. The walk fills it in."""

    unconfirmed: dict[int, Construct]
    """The constructs that the walk has not met as headings, by offset. Those that are left at its end stood
    in code, HTML or a paragraph, and so only looked like constructs."""
    confirmed: dict[int, Construct] = field(default_factory=dict)
    """The constructs that it has met, by the offset of the heading that hid each."""
    blocks: list[Block] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    """The ids that are no heading's."""
    boxes: list[tuple[int, int]] = field(default_factory=list)
    """The span of each admonition's or tab's body."""
    box_ends: dict[int, int] = field(default_factory=dict)
    """For the offset of each line that opens a box, that of the line that closes it."""
    item_depths: dict[int, int] = field(default_factory=dict)
    """How many list items lie around a block that is no item itself, by the block's index."""
    mistaken_dollars: list[int] = field(default_factory=list)
    """The offsets of the dollar signs that were taken for a formula and hid some markup."""
