"""Choose the markers around a piece, such as its bullet.

They are the old target's where those will do, and else the source's.
"""

import re

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.lines import DEFINITION, FENCE
from twinpage.markdown.write.frames import Frame
from twinpage.markdown.write.pieces import Originals, Piece
from twinpage.runtime.regex import lazy_regex

_ITEM_NUMBER = lazy_regex(r"\d+(?=[.)] )")
_NUMBERED_MARKER = lazy_regex(r"\d+[.)](?= )")
_DEFINITION_LINE = lazy_regex(rf"(?m)^( *{DEFINITION}).*")


def normalise_markers(markers: str) -> str:
    """Take out what is a matter of taste: spacing, the kind of bullet, the length of a rule, an address."""
    markers = _DEFINITION_LINE.sub(r"\1", markers)
    return re.sub(r"[-*+_]+", "-", "".join(markers.split()))


class MarkerChooser:
    """Chooses the frame of each piece of a page. A new list item is marked like the last one noted."""

    def __init__(self, originals: Originals) -> None:
        self._originals = originals
        self._bullets: dict[int, str] = {}
        """How the old target marks the items of each list of the source, by that list's number."""

    def note_bullet(self, piece: Piece) -> None:
        """Remember this piece's bullet, if it has one, for the new items of its list."""
        if piece.source and piece.old and self._shows_style_of_list(piece):
            self._bullets[piece.source.container] = self._originals.target[piece.old.start].head

    def choose(self, piece: Piece, own_frame: Frame) -> Frame:
        """Return the frame to write a piece in. `own_frame` is that of the block that gives its text."""
        source = piece.source
        old = piece.old
        if source is None or piece.joined:
            return own_frame
        source_frame = self._originals.source[source.start]
        if old:
            if piece.own_nesting:
                return self._originals.target[old.start]
            if source.kind is not old.kind or _is_fenced(source) != _is_fenced(old):
                return own_frame
            if self._keeps_old_frame(piece, source, old):
                return self._originals.target[old.start]
        bullet = self._bullets.get(source.container)
        return self._with_bullet(piece, source_frame, bullet) if bullet else source_frame

    def _shows_style_of_list(self, piece: Piece) -> bool:
        """Tell whether new items of the piece's list may copy the bullet that it had in the old target."""
        source = piece.source
        old = piece.old
        if not (source and old and source.kind is Kind.ITEM and old.kind is Kind.ITEM):
            return False
        if piece.moved or self._originals.as_source:
            return False
        return source.level == old.level or (piece.text is None and not self._originals.is_generated)

    def _keeps_old_frame(self, piece: Piece, source: Block, old: Block) -> bool:
        """Tell whether the piece keeps the markers that it had in the old target."""
        source_frame = self._originals.source[source.start]
        old_frame = self._originals.target[old.start]
        is_untouched = piece.text is None and not piece.moved
        # A value's key and a heading's level count for the fingerprint. If the source had changed them, the
        # piece would have new text. As it has none, someone accepted any difference.
        is_kept_value = source.kind is Kind.META and is_untouched
        is_kept_heading = source.kind is Kind.HEADING and piece.text is None
        if is_kept_value or is_kept_heading:
            return True
        if self._originals.as_source:
            return False
        if not self._originals.is_generated:  # people chose these markers
            if is_untouched and not _is_renumbered(source_frame.head, old_frame.head):
                return True
            if not piece.moved and _is_same_part_of_a_box(source, old):
                return True
        return _mean_the_same(source.kind, source_frame, old_frame)

    def _with_bullet(self, piece: Piece, source_frame: Frame, bullet: str) -> Frame:
        """Return the source's frame with the old target's kind of bullet, if that means the same."""
        head = source_frame.head
        if normalise_markers(_without_number(bullet)) == normalise_markers(_without_number(head)):
            numbers = _ITEM_NUMBER.findall(head)
            return source_frame._replace(head=_ITEM_NUMBER.sub(numbers[-1] if numbers else "", bullet))
        # People may number a list that the source does not, or the other way round.
        if not self._originals.is_generated and _as_unnumbered(bullet) == _as_unnumbered(head):
            if piece.old and self._shows_style_of_list(piece):
                return self._originals.target[piece.old.start]
            next_bullet = _ITEM_NUMBER.sub(lambda number: str(int(number[0]) + 1), bullet)
            return source_frame._replace(head=next_bullet)
        return source_frame


def _mean_the_same(kind: Kind, first: Frame, second: Frame) -> bool:
    """Compare two frames. How far an item is indented does not count, but whether it is does."""
    if kind is not Kind.META and first.head[:1].isspace() != second.head[:1].isspace():
        return False
    return normalise_markers(first.head + first.tail) == normalise_markers(second.head + second.tail)


def _is_same_part_of_a_box(source: Block, old: Block) -> bool:
    """Tell whether both are a box's title, or both its body. Each page may use its own dialect."""
    if source.items != old.items:
        return False
    if source.kind is Kind.TITLE:
        return source.label == old.label and bool(old.source)
    return source.kind is Kind.PARAGRAPH and source.boxes > 0 and source.boxes == old.boxes


def _is_renumbered(first: str, second: str) -> bool:
    return first != second and _without_number(first) == _without_number(second)


def _without_number(head: str) -> str:
    return _ITEM_NUMBER.sub("1", head)


def _as_unnumbered(head: str) -> str:
    return normalise_markers(_NUMBERED_MARKER.sub("-", head))


def _is_fenced(block: Block) -> bool:
    return bool(FENCE.match(block.source))
