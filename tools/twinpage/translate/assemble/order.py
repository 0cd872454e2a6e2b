"""Put the pieces of a page in order.

A *shared* piece has a source block. An *own* piece is one that only the target has, such as a translator's
note. Say that the source has gained N and moved A to the end:

    source        B  N  C  A
    old target    a  note  b  c
    result        b  n  c  a  note

The shared pieces are ordered first. Those that stay (b, c) keep the order of the target, and each new or
moved one comes after what is above it in the source. Then each own piece is put back after the piece that it
used to follow, so the note travels with a. But it never overtakes a piece that stays: a note under a piece
that moves up the page is left behind.

Two pieces may be equal, so a piece is named by its `id()`, and the top of the page by None.
"""

from collections import defaultdict, deque
from collections.abc import Sequence

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.write.pieces import Piece, is_meta


def order_pieces(pieces: Sequence[Piece]) -> list[Piece]:
    """Return the pieces in the order in which they are written, with the front matter first."""
    in_target = sorted((piece for piece in pieces if piece.old), key=position_in_target)
    own_pieces_after = _attach_own_pieces(in_target)
    ordered: list[Piece] = []
    # An own piece waits while new pieces continue the section or the list that it follows.
    waiting = deque(own_pieces_after[None])
    previous = None
    for piece in _order_shared_pieces(pieces, in_target):
        while waiting and not _goes_before(piece, waiting[0], previous):
            ordered.append(waiting.popleft())
        ordered.append(piece)
        waiting += own_pieces_after[id(piece)]
        previous = piece
    ordered += waiting
    return sorted(ordered, key=lambda piece: not is_meta(piece))


def position_in_target(piece: Piece) -> int:
    """Return where a piece stood in the old target, as a key for sorting."""
    return piece.old.start if piece.old else -1


def _position_in_source(piece: Piece) -> int:
    return piece.source.start if piece.source else -1


def _order_shared_pieces(pieces: Sequence[Piece], in_target: Sequence[Piece]) -> list[Piece]:
    """Order the pieces that have a source. Each new or moved one follows the last staying one above it."""
    staying = [piece for piece in in_target if piece.source and not piece.moved]
    followers: dict[int | None, list[Piece]] = {id(piece): [] for piece in staying}
    followers[None] = []
    leader = None
    for piece in sorted((piece for piece in pieces if piece.source), key=_position_in_source):
        if id(piece) in followers:
            leader = id(piece)
        else:
            followers[leader].append(piece)
    ordered = followers[None]
    for piece in staying:
        ordered += [piece, *followers[id(piece)]]
    return ordered


def _attach_own_pieces(in_target: Sequence[Piece]) -> dict[int | None, list[Piece]]:
    """Return the pieces that only the target has, by the piece that they follow.

    A section of the target's own stays where it is, unless it is part of a section that moves.
    """
    own_pieces_after = defaultdict(list)
    leader = None
    last_staying = None
    section_level = 0  # of the last shared heading
    for piece in in_target:
        level = _heading_level(piece.old)
        if piece.source:
            leader = id(piece)
            if not piece.moved:
                last_staying = leader
            if level:
                section_level = level
        else:
            starts_own_section = 0 < level <= section_level  # as opposed to a subsection of the shared one
            if starts_own_section:
                leader = last_staying
            own_pieces_after[leader].append(piece)
    return own_pieces_after


def _goes_before(piece: Piece, own_piece: Piece, previous: Piece | None) -> bool:
    """Return whether a shared piece comes before an own one. `previous` is the shared piece before it.

    A piece that stays keeps its old order. A new or moved one goes first if it belongs to the section, box,
    list or table above, from which the own piece would cut it off. So a new last item of a list goes before
    the note under that list, but a new paragraph goes after the note.
    """
    block, own_block = piece.source, own_piece.old
    assert block is not None and own_block is not None
    if piece.old and not piece.moved:
        return piece.old.start < own_block.start
    if own_block.kind is Kind.HEADING:
        starts_next_section = 0 < _heading_level(block) <= own_block.level
        return not starts_next_section
    if block.boxes > own_block.boxes:  # It is inside an admonition or a tab, and the own piece is outside.
        return True
    is_own_in_list_or_table = bool(own_block.container or own_block.items)
    if is_own_in_list_or_table:  # Then it cuts nothing off.
        return False
    return _continues_list_or_table(block, previous.source if previous else None)


def _continues_list_or_table(block: Block, above: Block | None) -> bool:
    """Return whether a block is the next item or row after `above`, or is nested in a list item."""
    if above and block.container and block.container == above.container:
        return True
    return block.items > 0 or (block.kind is Kind.ITEM and block.level > 1)


def _heading_level(block: Block | None) -> int:
    return block.level if block and block.kind is Kind.HEADING else 0
