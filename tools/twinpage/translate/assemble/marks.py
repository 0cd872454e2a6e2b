"""Keep what is marked `local` in its own page, and a target's marks on their blocks."""

import re
from collections.abc import Sequence

from twinpage.markdown.blocks import LOCAL, Block, Document, Kind, MarkComment
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.pieces import Piece
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.verdicts import fingerprints

_BOX_CLOSER = lazy_regex(
    r"""
    [\s>]*
    (?: :{3,} | /{3,} | `{3,}       # ::: or /// or ```
      | \{\{[%<]\s*/[^{}]*\}\}      # {{< /note >}}
    )\s*
    """,
    re.VERBOSE,
)
"""A line that ends a box, and is no block."""


def remove_local_blocks(
    source: Document, pieces: Sequence[Piece], path: str
) -> tuple[Document, list[Piece]] | None:
    """Return the source as if it had no local blocks, and the pieces pointing at its blocks.

    Returns None if the other blocks would read differently without the local ones.
    """
    marks = [mark for mark in source.marks if mark.name == LOCAL]
    if not marks:
        return source, list(pieces)
    shared = [block for block in source.with_notices() if block.mark != LOCAL]
    lines = source.text.split("\n")
    for with_closers in (True, False):  # A line that closes a box may be a local block's, or another's.
        removed: set[int] = set()
        for mark in marks:
            removed.update(_find_marked_lines(mark, lines, with_closers))
        page = parse_text("\n".join(line for index, line in enumerate(lines) if index not in removed), path)
        blocks = page.with_notices()
        if fingerprints(blocks) == fingerprints(shared):
            return page, _point_at_new_blocks(pieces, dict(zip(shared, blocks, strict=True)))
    return None


def restore_own_marks(page: Document, target: Document, pieces: Sequence[Piece]) -> str:
    """Return the text of the page, with each mark of the old target that the source's layout displaced."""
    marks_above = {mark.blocks[0]: mark for mark in target.marks if mark.line < mark.blocks[0].line}
    lines = page.text.split("\n")
    old_lines = target.text.split("\n")
    # Going up the page keeps the line numbers of the blocks that are still to come.
    for piece, block in reversed(list(zip(pieces, page.with_notices(), strict=True))):
        if piece.old in marks_above and block.mark != marks_above[piece.old].name:
            mark = marks_above[piece.old]
            lines[block.line - 1 : block.line - 1] = old_lines[mark.line - 1 : mark.blocks[0].line - 1]
    return "\n".join(lines)


def _point_at_new_blocks(pieces: Sequence[Piece], new_blocks: dict[Block | None, Block]) -> list[Piece]:
    new_pieces = []
    for piece in pieces:
        source = new_blocks.get(piece.source)
        new_pieces.append(piece._replace(source=source, joined=new_blocks.get(piece.joined)))
    return new_pieces


def _find_marked_lines(mark: MarkComment, lines: Sequence[str], with_closers: bool) -> range:
    """Return the indexes of the lines of a mark and its blocks, with one blank line that set them apart."""
    first, last = mark.blocks[0], mark.blocks[-1]
    start = min(mark.line, first.line) - 1
    end = last.end_line
    if with_closers:
        opened_by_last = 1 if last.kind is Kind.TITLE else 0
        end = _skip_closers(lines, end, open_boxes=last.boxes + opened_by_last - first.boxes)

    blank_above = start == 0 or _is_blank(lines[start - 1])
    blank_below = end >= len(lines) or _is_blank(lines[end])
    if not (blank_above and blank_below):
        return range(start, end)
    return range(start - 1, end) if start else range(start, end + 1)


def _skip_closers(lines: Sequence[str], end: int, open_boxes: int) -> int:
    """Return `end`, moved past the lines after it that close so many boxes."""
    for index in range(end, len(lines)):
        if open_boxes > 0 and _BOX_CLOSER.fullmatch(lines[index]):
            end = index + 1
            open_boxes -= 1
        elif not _is_blank(lines[index]):
            break
    return end


def _is_blank(line: str) -> bool:
    return not line.strip("> \t")
