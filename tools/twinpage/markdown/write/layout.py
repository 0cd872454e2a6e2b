"""Put a page together from pieces, taking what lies around them from the source or the old target.

The source decides the structure. Where the old target spells the same structure in its own way, that
spelling stays, so that one changed block gives a one-block diff.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.dialects import hugo, mkdocs
from twinpage.markdown.elements.anchors import explicit_id
from twinpage.markdown.elements.lines import DEFINITION, FENCE
from twinpage.markdown.elements.margins import indent, margin_under
from twinpage.markdown.write.closers import OpenBoxes, after_closers, with_closers
from twinpage.markdown.write.frames import Frame, Frames, frames_of
from twinpage.runtime.regex import lazy_regex

_NUMBER = lazy_regex(r"\d+(?=[.)] )")
_NUMBERED = lazy_regex(r"\d+[.)](?= )")
_DEFINITION = lazy_regex(rf"(?m)^( *{DEFINITION}).*")


class Piece(NamedTuple):
    """One block of the page to be written."""

    source: Block | None
    old: Block | None
    """The block of the old target whose place it takes."""
    text: str | None = None
    """None keeps `old` as it is."""
    moved: bool = False
    joined: Block | None = None
    """The last of several source blocks that it stands for."""
    heading_id: str = ""
    """The explicit id that a heading gets in the place of its source's, as it is written."""
    own_nesting: bool = False
    """Whether new text stands as deep as `old` did, which people have nested unlike the source."""

    @property
    def model(self) -> Block:
        """The block that it stands as: in kind, level and depth."""
        block = self.old if self.text is None or self.own_nesting else self.source
        assert block is not None
        return block


def compose(
    source: Document, target: Document | None, pieces: Sequence[Piece], *, is_generated: bool, as_source: bool
) -> str:
    """Return the text of the page. Unless it is generated, the old layout stays where it differs.

    `as_source` ignores the old target's layout, for when the two do not fit together.
    """
    used = {piece.source.start for piece in pieces if piece.source}
    dropped = {block.start for _, block in source.notices} - used
    parts = []
    sides = frames_of(source, dropped), frames_of(target) if target else ({}, {})
    for in_matter, in_source, in_target in zip((True, False), *sides, strict=True):
        own = [piece for piece in pieces if is_meta(piece) == in_matter]
        parts.append(_PageAssembler(in_source, in_target, own, is_generated, as_source).text())
    matter, body = parts
    if target and bool(matter) != bool(frontmatter.matter_end(target.text.encode())):
        source_body = source.text.encode()[frontmatter.matter_end(source.text.encode()) :]
        body = "\n" * bool(matter and source_body.startswith(b"\n")) + body.lstrip("\n")
    text = matter + body
    return text if (target or source).text.endswith("\n") else text.removesuffix("\n")


class _PageAssembler:
    def __init__(self, source: Frames, target: Frames, pieces: Sequence[Piece], ours: bool, as_source: bool):
        self._source, self._target, self._ours, self._as_source = source, target, ours, as_source
        self._pieces = pieces
        self._boxes = OpenBoxes()
        self._bullets = {
            piece.source.container: target[piece.old.start].head
            for piece in reversed(pieces)
            if piece.source and piece.old and self._is_model(piece)
        }
        """For each list of the source, how the old target marks its items: the nearest one above."""

    def _is_model(self, piece: Piece) -> bool:
        """Whether new items of its list may be marked like it. People may nest a list in their own way."""
        source, old = piece.source, piece.old
        if not (source and old and source.kind is old.kind is Kind.ITEM) or piece.moved or self._as_source:
            return False
        return source.level == old.level or (piece.text is None and not self._ours)

    def text(self) -> str:
        parts: list[str] = []
        staying, inserted = None, ""  # the last piece that had a place, and the lines around new ones since
        for last, piece in pairwise([None, *self._pieces, None]):
            lines = self._between(last, piece)
            if last:
                self._boxes.note(last.model, parts[-1], is_spaced=lines.startswith("\n"))
            closers = self._boxes.close(piece.model.boxes if piece else 0)
            if not self._were_neighbours(last, piece):
                lines = with_closers(lines, closers)
            if piece and (piece.old is None or piece.moved):
                inserted += after_closers(lines)
            else:
                if last and last is not staying and not is_meta(last):
                    lines = self._with_displaced(lines, staying, piece, inserted)
                staying, inserted = piece, ""
            parts += lines, self._written(piece) if piece else ""
        return "".join(parts)

    def _were_neighbours(self, last: Piece | None, piece: Piece | None) -> bool:
        """Whether one page has these two side by side, as deep as they will be, so that its lines fit."""
        if not self._target:
            return all(each is None or each.source for each in (last, piece))
        if any(each and not (each.old and each.old.boxes == each.model.boxes) for each in (last, piece)):
            return False
        return self._target[piece and _start(piece.old)].previous == (last and _start(last.old))

    def _with_displaced(self, lines: str, last: Piece | None, piece: Piece | None, inserted: str) -> str:
        """Keep a rule or a definition that only the target has between two blocks, when others come there."""
        old = self._target.get(piece and _start(piece.old))
        if self._as_source or old is None or old.previous != (last and _start(last.old)):
            return lines
        own = after_closers(old.before)
        if _is_blank(own) or not _is_blank(inserted + after_closers(lines)):
            return lines
        return lines.removesuffix(after_closers(lines)) + "\n" * (not own.startswith("\n")) + own

    def _between(self, last: Piece | None, piece: Piece | None) -> str:
        """The lines between two pieces. None is the start or the end of the page."""
        new = self._source[piece and _start(piece.source)] if not piece or piece.source else None
        old = self._target.get(piece and _start(piece.old)) if not piece or piece.old else None
        follows_in_source = new and new.previous == (last and _start(last.joined or last.source))
        if old and old.previous == (last and _start(last.old)):
            differs = new and self._ours and _normalised(old.before) != _normalised(new.before)
            if not (follows_in_source and (self._as_source or differs)):
                return old.before
        lines = (new or old or self._source[None]).before
        if not (piece or follows_in_source) and old and last and not last.source:
            return old.before
        if lines or not (last and piece) or (follows_in_source and all(map(_is_like_source, (last, piece)))):
            return lines
        # These two never touched before, and only items, rows and settings may.
        kinds = {block.kind for each in (last, piece) for block in (each.source, each.old) if block}
        return "" if len(kinds) == 1 and kinds < {Kind.ITEM, Kind.ROW, Kind.META} else "\n"

    def _written(self, piece: Piece) -> str:
        text = piece.text
        block = piece.old if text is None else piece.source
        assert block is not None
        own = (self._target if text is None else self._source)[block.start]
        frame = self._frame(piece, own)
        if piece.source and piece.old and self._is_model(piece):
            self._bullets[piece.source.container] = self._target[piece.old.start].head
        margin = margin_under(frame.head)
        if block.kind is Kind.TITLE and (frame is not own or text not in (None, block.source)):
            title = hugo.spell_title(block.source if text is None else text, frame.head)
            body = mkdocs.spell_title(title, frame.head)
        elif text in (None, block.source) and (block.kind is Kind.META or margin == margin_under(own.head)):
            body = own.body
        elif block.kind is Kind.META:
            is_quoted = piece.old is not None and self._target[piece.old.start].body[:1] in ("'", '"')
            like = self._target[piece.old.start] if piece.old and is_quoted else own
            body = frontmatter.spell(text or "", like.body)
        else:
            body = indent(block.source if text is None else text, margin)
        tail = _with_id(frame.tail, piece.heading_id) if piece.heading_id else frame.tail
        return frame.head + body + tail

    def _frame(self, piece: Piece, own: Frame) -> Frame:
        """The markers around a piece: the old target's where they will do, and else the source's."""
        source, old = piece.source, piece.old
        if source is None or piece.joined:
            return own
        new = self._source[source.start]
        if old and piece.own_nesting:
            return self._target[old.start]
        if old and (source.kind is not old.kind or _is_fenced(source) != _is_fenced(old)):
            return own
        if old:
            previous = self._target[old.start]
            untouched = piece.text is None and not piece.moved
            if (untouched and source.kind is Kind.META) or (
                piece.text is None and source.kind is Kind.HEADING
            ):
                # A change to the source's markers makes these stale, so any difference was accepted.
                return previous
            is_theirs = untouched and not self._ours and not _is_renumbered(new.head, previous.head)
            is_theirs |= not (self._ours or piece.moved) and _in_like_boxes(source, old)
            if not self._as_source and (is_theirs or _alike(source.kind, new, previous)):
                return previous
        bullet = self._bullets.get(source.container, "")
        if bullet and _normalised(_NUMBER.sub("1", bullet)) == _normalised(_NUMBER.sub("1", new.head)):
            return new._replace(head=_NUMBER.sub("".join(_NUMBER.findall(new.head)[-1:]), bullet))
        unnumbered = {_normalised(_NUMBERED.sub("-", head)) for head in (bullet, new.head)}
        if bullet and not self._ours and len(unnumbered) == 1:
            # One side numbers this list and the other does not.
            if old and self._is_model(piece):
                return self._target[old.start]
            return new._replace(head=_NUMBER.sub(lambda number: str(int(number[0]) + 1), bullet))
        return new


def _is_blank(lines: str) -> bool:
    return not lines.strip("\n\t> ")


def _with_id(tail: str, written_id: str) -> str:
    """Put an explicit id at the start of a heading's tail, in the place of any that it has."""
    line, _, rest = tail.partition("\n")
    if explicit_id(old := line.rstrip(" \t#")):
        line = line.removeprefix(old)
    return f"{written_id}{line}\n{rest}"


def _alike(kind: Kind, one: Frame, other: Frame) -> bool:
    """Whether two frames say the same. An item's depth shows in the parsed result, not in its spaces."""
    indented = one.head[:1].isspace() == other.head[:1].isspace() or kind is Kind.META
    return indented and _normalised(one.head + one.tail) == _normalised(other.head + other.tail)


def _in_like_boxes(source: Block, old: Block) -> bool:
    """Whether both are the same part of an admonition, which each page may write in its own dialect."""
    if source.kind is Kind.TITLE:
        return source.label == old.label and bool(old.source) and source.items == old.items
    return source.kind is Kind.PARAGRAPH and source.boxes == old.boxes > 0 and source.items == old.items


def _is_renumbered(one: str, other: str) -> bool:
    return one != other and _NUMBER.sub("1", one) == _NUMBER.sub("1", other)


def _normalised(markers: str) -> str:
    """Markers without what is a matter of taste: spacing, bullets, the length of a row of dashes."""
    markers = _DEFINITION.sub(r"\1", markers)
    return re.sub(r"[-*+_]+", "-", "".join(markers.split()))


def _is_like_source(piece: Piece) -> bool:
    """Whether it is written as the source's kind of block. People may have made a paragraph of an item."""
    kinds = {block.kind for block in (piece.source, piece.old, piece.joined) if block}
    return piece.text is not None or len(kinds) == 1


def is_meta(piece: Piece) -> bool:
    return piece.model.kind is Kind.META


def _is_fenced(block: Block) -> bool:
    return bool(FENCE.match(block.source))


def _start(block: Block | None) -> int:
    return block.start if block else -1
