"""Put the pieces of a page in order.

What stays keeps the order of the target. What is new or has moved comes after its neighbour in the source,
and what only the target has goes wherever the block above it goes.
"""

from collections import defaultdict, deque
from collections.abc import Sequence

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.write.pieces import Piece, is_meta


def in_order(pieces: Sequence[Piece]) -> list[Piece]:
    in_target = sorted((piece for piece in pieces if piece.old), key=_target_position)
    own_blocks = _own_blocks(in_target)
    ordered: list[Piece] = []
    waiting = deque(own_blocks[None])
    last = None
    for piece in _shared_in_order(pieces, in_target):
        while waiting and not _goes_before(piece, waiting[0], last):
            ordered.append(waiting.popleft())
        ordered.append(piece)
        waiting += own_blocks[id(piece)]
        last = piece
    return sorted([*ordered, *waiting], key=lambda piece: not is_meta(piece))


def _shared_in_order(pieces: Sequence[Piece], in_target: Sequence[Piece]) -> list[Piece]:
    """Order the pieces that have a source."""
    staying = [piece for piece in in_target if piece.source and not piece.moved]
    followers: dict[int | None, list[Piece]] = {id(piece): [] for piece in staying}
    leader = None
    followers[leader] = []
    for piece in sorted((piece for piece in pieces if piece.source), key=_source_position):
        if id(piece) in followers:
            leader = id(piece)
        else:
            followers[leader].append(piece)
    ordered = followers[None]
    for piece in staying:
        ordered += [piece, *followers[id(piece)]]
    return ordered


def _own_blocks(in_target: Sequence[Piece]) -> dict[int | None, list[Piece]]:
    """Return the pieces that only the target has, by the identity of the piece that they follow.

    A section of the target's own stays where it is, unless it is part of a section that moves.
    """
    own_blocks = defaultdict(list)
    leader = last_staying = None
    section_level = 0
    for piece in in_target:
        level = _heading_level(piece.old)
        if piece.source:
            leader = id(piece)
            last_staying = last_staying if piece.moved else leader
            section_level = level or section_level
            continue
        if 0 < level <= section_level:
            leader = last_staying
        own_blocks[leader].append(piece)
    return own_blocks


def _goes_before(piece: Piece, own: Piece, last: Piece | None) -> bool:
    """Whether a piece that is new in its place belongs to something that a target's own block would end."""
    new, other = piece.source, own.old
    if not (new and other) or (piece.old and not piece.moved):
        return bool(piece.old and other and piece.old.start < other.start)
    if other.kind is Kind.HEADING:
        return not 0 < _heading_level(new) <= other.level
    if new.boxes > other.boxes:
        return True
    if other.container or other.items:
        return False
    goes_on = bool(last and last.source and new.container and new.container == last.source.container)
    return goes_on or new.items > 0 or (new.kind is Kind.ITEM and new.level > 1)


def _heading_level(block: Block | None) -> int:
    return block.level if block and block.kind is Kind.HEADING else 0


def _source_position(piece: Piece) -> int:
    return piece.source.start if piece.source else -1


def _target_position(piece: Piece) -> int:
    return piece.old.start if piece.old else -1
