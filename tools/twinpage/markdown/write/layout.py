"""Put a page together from pieces, taking what lies around them from the source or the old target.

The source decides the structure. Where the old target spells the same structure in its own way, that
spelling stays, so that one changed block gives a one-block diff. `gaps.py` chooses the lines between two
pieces, and `markers.py` the bullets and other markers on a piece's own lines.
"""

from collections.abc import Sequence
from itertools import pairwise

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.dialects import hugo, mkdocs
from twinpage.markdown.elements.anchors import explicit_id
from twinpage.markdown.elements.margins import indent, margin_under
from twinpage.markdown.write.closers import OpenBoxes, after_closers, with_closers
from twinpage.markdown.write.frames import Frame, frames_of
from twinpage.markdown.write.gaps import lines_between, restore_displaced_lines, were_neighbours
from twinpage.markdown.write.markers import MarkerChooser
from twinpage.markdown.write.pieces import Originals, Piece, is_meta


def compose(
    source: Document, target: Document | None, pieces: Sequence[Piece], *, is_generated: bool, as_source: bool
) -> str:
    """Return the text of the page that is made of these pieces. `Originals` explains the two flags."""
    used = {piece.source.start for piece in pieces if piece.source}
    unused_notices = {block.start for _, block in source.notices} - used
    source_matter, source_body = frames_of(source, dropped=unused_notices)
    target_matter, target_body = frames_of(target) if target else ({}, {})
    values = [piece for piece in pieces if is_meta(piece)]
    blocks = [piece for piece in pieces if not is_meta(piece)]
    matter = _join_pieces(values, Originals(source_matter, target_matter, is_generated, as_source))
    body = _join_pieces(blocks, Originals(source_body, target_body, is_generated, as_source))

    if target and bool(matter) != bool(frontmatter.matter_end(target.text.encode())):
        # The front matter has come or gone, so the old target cannot tell how the body starts.
        body = body.lstrip("\n")
        source_data = source.text.encode()
        if matter and source_data.startswith(b"\n", frontmatter.matter_end(source_data)):
            body = "\n" + body
    text = matter + body
    return text if (target or source).text.endswith("\n") else text.removesuffix("\n")


def _join_pieces(pieces: Sequence[Piece], originals: Originals) -> str:
    """Write the front matter or the body: for each piece, the lines before it and then its own."""
    markers = MarkerChooser(originals)
    for later in reversed(pieces):  # so that an item which opens its list is marked like the first old one
        markers.note_bullet(later)
    boxes = OpenBoxes()
    parts: list[str] = []
    last_in_place = None  # the last piece that stands where it stood in the old target
    inserted_lines = ""  # the lines around the new and moved pieces since that one
    for last, piece in pairwise([None, *pieces, None]):
        lines = lines_between(originals, last, piece)
        if last:
            boxes.note(last.model, parts[-1], is_spaced=lines.startswith("\n"))
        closers = boxes.close(piece.model.boxes if piece else 0)
        if not were_neighbours(originals, last, piece):
            lines = with_closers(lines, closers)
        if piece and (piece.old is None or piece.moved):
            inserted_lines += after_closers(lines)
        else:
            if last and last is not last_in_place and not is_meta(last):
                lines = restore_displaced_lines(originals, lines, last_in_place, piece, inserted_lines)
            last_in_place = piece
            inserted_lines = ""
        parts.append(lines)
        if piece:
            parts.append(_write_piece(piece, originals, markers))
            markers.note_bullet(piece)
    return "".join(parts)


def _write_piece(piece: Piece, originals: Originals, markers: MarkerChooser) -> str:
    """Return the piece's own lines: its markers, its text, and the rest of its last line."""
    block = piece.old if piece.text is None else piece.source
    assert block is not None
    frames = originals.target if piece.text is None else originals.source
    own_frame = frames[block.start]
    frame = markers.choose(piece, own_frame)
    body = _write_text(piece, block, frame, own_frame, originals)
    tail = _with_id(frame.tail, piece.heading_id) if piece.heading_id else frame.tail
    return frame.head + body + tail


def _write_text(piece: Piece, block: Block, frame: Frame, own_frame: Frame, originals: Originals) -> str:
    """Spell the piece's text for `frame`. It takes the place of `block`, which stood in `own_frame`."""
    text = block.source if piece.text is None else piece.text
    is_unchanged = text == block.source
    margin = margin_under(frame.head)
    if block.kind is Kind.TITLE and not (is_unchanged and frame is own_frame):
        return mkdocs.spell_title(hugo.spell_title(text, frame.head), frame.head)
    if is_unchanged and (block.kind is Kind.META or margin == margin_under(own_frame.head)):
        return own_frame.body
    if block.kind is Kind.META:
        old_value = originals.target[piece.old.start].body if piece.old else ""
        return frontmatter.spell(text, like=old_value if old_value.startswith(("'", '"')) else own_frame.body)
    return indent(text, margin)


def _with_id(tail: str, written_id: str) -> str:
    """Put an explicit id at the start of a heading's tail, in the place of any that it has."""
    line, _, rest = tail.partition("\n")
    old_id = line.rstrip(" \t#")
    if explicit_id(old_id):
        line = line.removeprefix(old_id)
    return f"{written_id}{line}\n{rest}"
