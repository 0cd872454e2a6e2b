"""Choose the lines between two pieces: blank ones, rules, link definitions and the ends of boxes.

Throughout, `last` is the piece before the gap and `piece` the one after it. None is an end of the page.
"""

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.write.closers import after_closers
from twinpage.markdown.write.frames import Frame
from twinpage.markdown.write.markers import normalise_markers
from twinpage.markdown.write.pieces import Originals, Piece

_MAY_TOUCH = {Kind.ITEM, Kind.ROW, Kind.META}
"""Two blocks of one of these kinds need no blank line between them."""
_NOWHERE = -1
"""The offset of a piece in a page that lacks it."""


def lines_between(originals: Originals, last: Piece | None, piece: Piece | None) -> str:
    """Return the lines of the old target where the two were neighbours there, and else the source's."""
    in_source = _source_frame(originals, piece)
    in_target = _target_frame(originals, piece)
    source_lines = in_source.before if in_source and in_source.previous == _source_offset(last) else None
    follows_in_source = source_lines is not None
    follows_in_target = in_target is not None and in_target.previous == _target_offset(last)
    if in_target and follows_in_target and not _source_overrules(originals, source_lines, in_target.before):
        return in_target.before
    ends_with_own_block = piece is None and last is not None and last.source is None
    if in_target and ends_with_own_block:
        return in_target.before

    lines = (in_source or in_target or originals.source[None]).before
    if lines or last is None or piece is None:
        return lines
    if follows_in_source and _has_kind_of_source(last) and _has_kind_of_source(piece):
        return ""
    # These two never touched before.
    kinds = _kinds_of(last.source, last.old, piece.source, piece.old)
    return "" if len(kinds) == 1 and kinds <= _MAY_TOUCH else "\n"


def were_neighbours(originals: Originals, last: Piece | None, piece: Piece | None) -> bool:
    """Tell whether the lines between the two can be copied as they are, with the boxes that they close.

    They can if the old target had the two side by side, each in as many boxes as now. A new page is copied
    from the source, so there both must come from the source.
    """
    neighbours = [neighbour for neighbour in (last, piece) if neighbour]
    if not originals.target:
        return all(neighbour.source for neighbour in neighbours)
    for neighbour in neighbours:
        if neighbour.old is None or neighbour.old.boxes != neighbour.model.boxes:
            return False
    return originals.target[_target_offset(piece)].previous == _target_offset(last)


def restore_displaced_lines(
    originals: Originals, lines: str, last: Piece | None, piece: Piece | None, inserted_lines: str
) -> str:
    """Keep a rule or a definition that the old target had between two pieces, when others come between them.

    `lines` were chosen for the gap before `piece`, and `inserted_lines` for the gaps before the newcomers.
    """
    in_target = _target_frame(originals, piece)
    if originals.as_source or in_target is None or in_target.previous != _target_offset(last):
        return lines
    displaced = after_closers(in_target.before)
    chosen = after_closers(lines)
    if _is_blank(displaced) or not _is_blank(inserted_lines + chosen):
        return lines
    if not displaced.startswith("\n"):
        displaced = "\n" + displaced
    return lines.removesuffix(chosen) + displaced


def _source_overrules(originals: Originals, source_lines: str | None, target_lines: str) -> bool:
    """Tell whether the source's lines win where both pages have the two pieces side by side."""
    if source_lines is None:
        return False
    if originals.as_source:
        return True
    return originals.is_generated and normalise_markers(source_lines) != normalise_markers(target_lines)


def _source_frame(originals: Originals, piece: Piece | None) -> Frame | None:
    if piece is None:
        return originals.source[None]
    return originals.source[piece.source.start] if piece.source else None


def _target_frame(originals: Originals, piece: Piece | None) -> Frame | None:
    return originals.target.get(_target_offset(piece))


def _source_offset(piece: Piece | None) -> int | None:
    """Return the offset of the last source block that the piece stands for."""
    if piece is None:
        return None
    block = piece.joined or piece.source
    return block.start if block else _NOWHERE


def _target_offset(piece: Piece | None) -> int | None:
    if piece is None:
        return None
    return piece.old.start if piece.old else _NOWHERE


def _has_kind_of_source(piece: Piece) -> bool:
    """People may have made a paragraph of an item, which then needs blank lines that the source lacks."""
    return piece.text is not None or len(_kinds_of(piece.source, piece.old, piece.joined)) == 1


def _kinds_of(*blocks: Block | None) -> set[Kind]:
    return {block.kind for block in blocks if block}


def _is_blank(lines: str) -> bool:
    return not lines.strip("\n\t> ")
