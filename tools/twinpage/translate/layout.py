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
from twinpage.markdown.margins import indent, margin_under
from twinpage.translate.cuts import Cut, Cuts, sheets

_NUMBER = re.compile(r"\d+(?=[.)] )")
_NUMBERED = re.compile(r"\d+[.)](?= )")
_WHOLE_IN_FINGERPRINT = (Kind.HEADING, Kind.META)
"""A change to their markers makes them stale, so any other difference from the source was accepted."""
_DEFINITION = re.compile(r"(?m)^( *\[[^\]\n]+\]:).*")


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


def in_order(pieces: Sequence[Piece], follow_source: bool) -> list[Piece]:
    """Order by one page. A piece that has no place there comes after its neighbour in the other."""
    by_source = sorted((n for n, p in enumerate(pieces) if p.source), key=lambda n: _start(pieces[n].source))
    by_target = sorted((n for n, p in enumerate(pieces) if p.old), key=lambda n: _start(pieces[n].old))
    fixed = by_source if follow_source else [n for n in by_target if not pieces[n].moved]
    followers: dict[int | None, list[int]] = {n: [] for n in (None, *fixed)}
    leader = None
    for n in by_target if follow_source else by_source:
        if n in followers:
            leader = n
        else:
            followers[leader].append(n)
    ordered = (pieces[n] for first, rest in followers.items() for n in (first, *rest) if n is not None)
    return sorted(ordered, key=lambda piece: not _is_meta(piece))


def compose(
    source: Document,
    target: Document | None,
    pieces: Sequence[Piece],
    *,
    ours: bool,
    as_source: bool = False,
) -> str:
    """The page. Unless it is `ours`, people's layout stays even where it differs from the source's.

    `as_source` ignores the old target's layout, for when the two do not fit together.
    """
    used = {piece.source.start for piece in pieces if piece.source}
    dropped = {block.start for _, block in source.notices} - used
    parts: list[str] = []
    for in_matter, here, there in zip(
        (True, False), sheets(source, dropped), sheets(target) if target else ({}, {}), strict=True
    ):
        own = [piece for piece in pieces if _is_meta(piece) == in_matter]
        layout = _Layout(here, there, own, ours, as_source)
        for last, piece in pairwise([None, *own, None]):
            parts += layout.between(last, piece), layout.written(piece) if piece else ""
    text = "".join(parts)
    return text if (target or source).text.endswith("\n") else text.removesuffix("\n")


class _Layout:
    def __init__(self, here: Cuts, there: Cuts, pieces: Sequence[Piece], ours: bool, as_source: bool):
        self._here, self._there, self._ours, self._as_source = here, there, ours, as_source
        self._bullets = {
            piece.source.container: there[piece.old.start].head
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

    def between(self, last: Piece | None, piece: Piece | None) -> str:
        """The lines between two pieces. None is the start or the end of the page."""
        new = self._here[piece and _start(piece.source)] if not piece or piece.source else None
        old = self._there.get(piece and _start(piece.old)) if not piece or piece.old else None
        follows_here = new and new.previous == (last and _start(last.joined or last.source))
        if old and old.previous == (last and _start(last.old)):
            differs = new and self._ours and _gist(old.before) != _gist(new.before)
            if not (follows_here and (self._as_source or differs)):
                return old.before
        lines = (new or old or self._here[None]).before
        if not (piece or follows_here) and old and last and not last.source:
            return old.before
        if (
            lines
            or not (last and piece)
            or (follows_here and _is_like_source(last) and _is_like_source(piece))
        ):
            return lines
        # These two never touched before, and only items, rows and settings may.
        kinds = {block.kind for each in (last, piece) for block in (each.source, each.old) if block}
        return "" if len(kinds) == 1 and kinds < {Kind.ITEM, Kind.ROW, Kind.META} else "\n"

    def written(self, piece: Piece) -> str:
        text = piece.text
        block = piece.old if text is None else piece.source
        assert block is not None
        own = (self._there if text is None else self._here)[block.start]
        frame = self._frame(piece, own)
        if piece.source and piece.old and self._is_model(piece):
            self._bullets[piece.source.container] = self._there[piece.old.start].head
        margin = margin_under(frame.head)
        if text in (None, block.source) and (block.kind is Kind.META or margin == margin_under(own.head)):
            body = own.body
        elif block.kind is Kind.META:
            body = frontmatter.spell(text or "", own.body)
        else:
            body = indent(block.source if text is None else text, margin)
        return frame.head + body + frame.tail

    def _frame(self, piece: Piece, own: Cut) -> Cut:
        """The markers around a piece: the old target's where they will do, and else the source's."""
        source, old = piece.source, piece.old
        if source is None or piece.joined:
            return own
        new = self._here[source.start]
        if old and (source.kind is not old.kind or _is_fenced(source) != _is_fenced(old)):
            return own
        if old:
            previous = self._there[old.start]
            untouched = piece.text is None and not piece.moved
            if untouched and source.kind in _WHOLE_IN_FINGERPRINT:
                return previous
            is_theirs = untouched and not self._ours and not _is_renumbered(new.head, previous.head)
            if not self._as_source and (is_theirs or _alike(source.kind, new, previous)):
                return previous
        bullet = self._bullets.get(source.container, "")
        if bullet and _gist(_NUMBER.sub("1", bullet)) == _gist(_NUMBER.sub("1", new.head)):
            return new._replace(head=_NUMBER.sub("".join(_NUMBER.findall(new.head)[-1:]), bullet))
        if (
            bullet
            and not self._ours
            and _gist(_NUMBERED.sub("-", bullet)) == _gist(_NUMBERED.sub("-", new.head))
        ):
            # One side numbers this list and the other does not.
            if old and self._is_model(piece):
                return self._there[old.start]
            return new._replace(head=_NUMBER.sub(lambda number: str(int(number[0]) + 1), bullet))
        return new


def _alike(kind: Kind, one: Cut, other: Cut) -> bool:
    """Whether two frames say the same. An item's depth shows in the parsed result, not in its spaces."""
    indented = one.head[:1].isspace() == other.head[:1].isspace() or kind is Kind.META
    return indented and _gist(one.head + one.tail) == _gist(other.head + other.tail)


def _is_renumbered(one: str, other: str) -> bool:
    return one != other and _NUMBER.sub("1", one) == _NUMBER.sub("1", other)


def _gist(markers: str) -> str:
    """Markers without what is a matter of taste: spacing, bullets, the length of a row of dashes."""
    markers = _DEFINITION.sub(r"\1", markers)
    return re.sub(r"[-*+_]+", "-", "".join(markers.split()))


def _is_like_source(piece: Piece) -> bool:
    """People may have made a paragraph of an item, or one block of several."""
    kinds = {block.kind for block in (piece.source, piece.old, piece.joined) if block}
    return piece.text is not None or len(kinds) == 1


def _is_meta(piece: Piece) -> bool:
    block = piece.old if piece.text is None else piece.source
    return block is not None and block.kind is Kind.META


def _is_fenced(block: Block) -> bool:
    return block.source.startswith(("```", "~~~"))


def _start(block: Block | None) -> int:
    return block.start if block else -1
