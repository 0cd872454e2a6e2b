"""What a page is put together from."""

from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.write.frames import Frames


class Piece(NamedTuple):
    """One block of the page to be written."""

    source: Block | None
    """The block of the source that it translates. None for a block that only the target has."""
    old: Block | None
    """The block of the old target whose place it takes. None for a new block."""
    text: str | None = None
    """Its new Markdown. None keeps `old` as it is."""
    moved: bool = False
    """Whether it stands elsewhere than `old` did."""
    joined: Block | None = None
    """If it stands for several source blocks, the last of them. `source` is then the first."""
    heading_id: str = ""
    """The explicit id that a heading gets in the place of its source's, as it is written."""
    own_nesting: bool = False
    """Whether its new text keeps the nesting of `old`, because people chose one that the source lacks."""

    @property
    def model(self) -> Block:
        """The block that it takes its kind, level and depth from: `old` if that is kept, else `source`."""
        block = self.old if self.text is None or self.own_nesting else self.source
        assert block is not None
        return block


def is_meta(piece: Piece) -> bool:
    """Tell whether a piece is a value of the front matter."""
    return piece.model.kind is Kind.META


class Originals(NamedTuple):
    """The two pages that lend their layout to a new one, and which of them is preferred."""

    source: Frames
    target: Frames
    """Empty if there is no old target."""
    is_generated: bool
    """Whether the target is generated. If people wrote it, its layout stays even where it differs."""
    as_source: bool
    """Whether to ignore the old target's layout, for when the two do not fit together."""
