"""Parse a page that was put together, and make sure that every block came out as planned."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.pieces import Piece
from twinpage.messages.errors import Unreadable


class MisfitError(Exception):
    """The blocks, each good alone, do not make the page that they should."""

    def __init__(self, line: int) -> None:
        self.line = line
        """The line of the source at which it goes wrong."""


def parse_built_page(text: str, path: str) -> Document:
    """Parse the text of a page that was put together. Raises MisfitError if it cannot be read."""
    try:
        return parse_text(text, path)
    except Unreadable:
        raise MisfitError(1) from None


def verify_page(pieces: Sequence[Piece], page: Document, is_generated: bool) -> None:
    """Raise MisfitError unless every piece has come out as one block, with its text and its shape."""
    blocks = page.with_notices()
    own_depths = {} if is_generated else _find_own_depths(pieces)
    line = 1
    for piece, block in zip(pieces, blocks, strict=False):
        if piece.source:
            line = piece.source.line
        text = piece.model.source if piece.text is None else piece.text
        if not _has_right_shape(piece, block, own_depths) or block.source.split() != text.split():
            raise MisfitError(line)
    if len(pieces) != len(blocks):
        raise MisfitError(line)

    # A list must not fall in two, as it does where an item has another bullet than the one above it.
    for (previous_piece, previous_block), (piece, block) in pairwise(zip(pieces, blocks, strict=True)):
        starts_another = previous_block.container and block.container not in (0, previous_block.container)
        if starts_another and _belong_together(previous_piece, piece):
            raise MisfitError(piece.source.line if piece.source else line)


def _find_own_depths(pieces: Sequence[Piece]) -> dict[int, set[int]]:
    """Return how deep people have nested the items of each list of the source, by its container."""
    depths: dict[int, set[int]] = {}
    for piece in pieces:
        is_untouched = piece.text is None and not piece.moved
        if is_untouched and piece.source and piece.old and piece.old.kind is Kind.ITEM:
            depths.setdefault(piece.source.container, set()).add(piece.old.level)
    return depths


def _has_right_shape(piece: Piece, block: Block, own_depths: Mapping[int, set[int]]) -> bool:
    """Return whether a block has the kind, level and cells of its piece, or a depth that people gave it."""
    for model in (piece.model, piece.source):
        if model and (block.kind, block.level, block.cells) == (model.kind, model.level, model.cells):
            return True
    if block.kind is not Kind.ITEM:
        return False
    if piece.source is None:  # An item of the target's own may stand at any depth, if those around it went.
        return piece.model.kind is Kind.ITEM
    return piece.source.kind is Kind.ITEM and block.level in own_depths.get(piece.source.container, ())


def _belong_together(first: Piece, second: Piece) -> bool:
    """Return whether two pieces are in one list or table, in each page that has them both."""
    in_one_container = []
    for first_block, second_block in ((first.source, second.source), (first.old, second.old)):
        if first_block and second_block:
            in_one_container.append(
                first_block.container != 0 and first_block.container == second_block.container
            )
    return bool(in_one_container) and all(in_one_container)
