"""Put a page together from pieces, taking what lies around them from the source or the old target.

The source decides the structure. Where the old target spells the same structure in its own way, that
spelling stays, so that one changed block gives a one-block diff.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.margins import indent, margin_under

_BLANK_START = re.compile(r"(?:[ \t>]*\n)*")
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


class _Cut(NamedTuple):
    """A block, cut out of its page with whole lines."""

    before: str
    """The lines since the previous block: blank ones, rules, link definitions, closing markers."""
    head: str
    body: str
    tail: str
    """The rest of its last line, and a heading's underline or a table's row of dashes."""
    previous: int | None


class _Sheet:
    """A page cut into its blocks, which go by their offsets. None is the start and the end of the page."""

    def __init__(self, document: Document | None, dropped: Iterable[Block] = ()) -> None:
        self.cuts: dict[int | None, _Cut] = {}
        if document is None:
            return
        data = document.text.encode().removesuffix(b"\n") + b"\n"
        skipped = {block.start for block in dropped}
        position, previous, container = 0, None, 0
        carried: str | None = None

        def lines_until(start: int) -> str:
            lines = data[position:start].decode()
            return lines if carried is None else carried + _BLANK_START.sub("", lines, count=1)

        for block in document.with_notices():
            start = max(position, data.rfind(b"\n", 0, block.start) + 1)
            end = data.index(b"\n", block.end) + 1
            head = data[start : block.start].decode()
            is_header = block.kind is Kind.ROW and block.container != container
            if is_header or (block.kind is Kind.HEADING and "#" not in head):
                end = data.find(b"\n", end) + 1 or end
            if block.start in skipped:
                carried = lines_until(start)
            else:
                body, tail = data[block.start : block.end].decode(), data[block.end : end].decode()
                self.cuts[block.start] = _Cut(lines_until(start), head, body, tail, previous)
                previous, carried = block.start, None
            position, container = end, block.container
        self.cuts[None] = _Cut(lines_until(len(data)), "", "", "", previous)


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
    return [pieces[n] for first, rest in followers.items() for n in (first, *rest) if n is not None]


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
    here = _Sheet(source, [block for _, block in source.notices if block.start not in used])
    there = _Sheet(target)
    parts: list[str] = []
    for last, piece in pairwise([None, *pieces, None]):
        parts.append(_between(here, there, last, piece, ours, as_source))
        if piece:
            parts += _written(here, there, piece, ours, as_source)
    text = "".join(parts)
    return text if (target or source).text.endswith("\n") else text.removesuffix("\n")


def _between(
    here: _Sheet, there: _Sheet, last: Piece | None, piece: Piece | None, ours: bool, as_source: bool
) -> str:
    new = here.cuts[piece and _start(piece.source)] if not piece or piece.source else None
    old = there.cuts.get(piece and _start(piece.old)) if not piece or piece.old else None
    follows_here = new and new.previous == (last and _start(last.joined or last.source))
    if old and old.previous == (last and _start(last.old)):
        overruled = new and follows_here and (as_source or (ours and _gist(old.before) != _gist(new.before)))
        if not overruled:
            return old.before
    lines = (new or old or here.cuts[None]).before
    if follows_here or not (last and piece):
        return lines
    # Strangers: only items and rows may touch.
    kinds = {block.kind for each in (last, piece) for block in (each.source, each.old) if block}
    return lines if lines or (len(kinds) == 1 and kinds < {Kind.ITEM, Kind.ROW, Kind.META}) else "\n"


def _written(here: _Sheet, there: _Sheet, piece: Piece, ours: bool, as_source: bool) -> Iterator[str]:
    source, old, text = piece.source, piece.old, piece.text
    block = source if text is not None else old
    assert block is not None
    own = (here if block is source else there).cuts[block.start]
    frame = own
    if source and old and source.kind is old.kind and not piece.joined:
        new, previous = here.cuts[source.start], there.cuts[old.start]
        is_theirs = text is None and not (ours or piece.moved) and _numbered_alike(new, previous)
        frame = previous if not as_source and (is_theirs or _alike(source.kind, new, previous)) else new
        if _is_fenced(source) != _is_fenced(old):
            frame = own
    yield frame.head
    margin = margin_under(frame.head)
    if text in (None, block.source) and (block.kind is Kind.META or margin == margin_under(own.head)):
        yield own.body
    elif block.kind is Kind.META:
        yield frontmatter.spell(text or "", own.body)
    else:
        yield indent(block.source if text is None else text, margin)
    yield frame.tail


def _alike(kind: Kind, one: _Cut, other: _Cut) -> bool:
    """Whether two frames say the same. An item's depth shows in the parsed result, not in its spaces."""
    indented = one.head[:1].isspace() == other.head[:1].isspace() or kind is Kind.META
    return indented and _gist(one.head + one.tail) == _gist(other.head + other.tail)


def _numbered_alike(one: _Cut, other: _Cut) -> bool:
    """False for an item that was only renumbered, which people's lists follow too."""
    return one.head == other.head or re.sub(r"\d+", "1", one.head) != re.sub(r"\d+", "1", other.head)


def _gist(markers: str) -> str:
    """Markers without what is a matter of taste: spacing, bullets, the length of a row of dashes."""
    markers = _DEFINITION.sub(r"\1", markers)
    return re.sub(r"[-*+_]+", "-", "".join(markers.split()))


def _is_fenced(block: Block) -> bool:
    return block.source.startswith(("```", "~~~"))


def _start(block: Block | None) -> int:
    return block.start if block else -1
