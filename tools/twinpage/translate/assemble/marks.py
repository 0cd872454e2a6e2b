"""Keep what is marked `local` in its own page, and a target's marks on their blocks."""

from collections.abc import Sequence

from twinpage.markdown.blocks import LOCAL, Block, Document, Kind, MarkComment
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.pieces import Piece
from twinpage.runtime.regex import lazy_regex

_CLOSER = lazy_regex(r"[\s>]*(?::{3,}|/{3,}|`{3,}|\{\{[%<]\s*/[^{}]*\}\})\s*")
"""A line that ends a box, and is no block."""


def without_local(
    source: Document, pieces: Sequence[Piece], path: str
) -> tuple[Document, list[Piece]] | None:
    """The source as if it had no local blocks, and the pieces pointing there. None if the rest needs them."""
    shared = [block for block in source.with_notices() if block.mark != LOCAL]
    if not (marks := [mark for mark in source.marks if mark.name == LOCAL]):
        return source, list(pieces)
    lines = source.text.split("\n")
    for closers in (True, False):
        gone = {number for mark in marks for number in _lines_of(mark, lines, closers)}
        page = parse_text("\n".join(line for number, line in enumerate(lines) if number not in gone), path)
        blocks = page.with_notices()
        if [block.fingerprint for block in blocks] == [block.fingerprint for block in shared]:
            now: dict[Block | None, Block] = dict(zip(shared, blocks, strict=True))
            return page, [p._replace(source=now.get(p.source), joined=now.get(p.joined)) for p in pieces]
    return None


def with_own_marks(page: Document, target: Document, pieces: Sequence[Piece]) -> str:
    """The text of the page, with each mark of the old target that the source's layout displaced."""
    own = {mark.blocks[0]: mark for mark in target.marks if mark.line < mark.blocks[0].line}
    lines, old_lines = page.text.split("\n"), target.text.split("\n")
    for piece, block in reversed(list(zip(pieces, page.with_notices(), strict=True))):
        if piece.old in own and block.mark != own[piece.old].name:
            mark = own[piece.old]
            lines[block.line - 1 : block.line - 1] = old_lines[mark.line - 1 : mark.blocks[0].line - 1]
    return "\n".join(lines)


def _lines_of(mark: MarkComment, lines: Sequence[str], closers: bool) -> range:
    """The indexes of the lines that a mark and its blocks take up, with a blank one that set them apart."""
    first, last = mark.blocks[0], mark.blocks[-1]
    start, end = min(mark.line, first.line) - 1, last.end_line
    still_open = last.boxes + (last.kind is Kind.TITLE) - first.boxes if closers else 0
    for number in range(end, len(lines)):
        if still_open > 0 and _CLOSER.fullmatch(lines[number]):
            end, still_open = number + 1, still_open - 1
        elif lines[number].strip("> \t"):
            break
    is_apart = all(
        not line.strip("> \t") for line in (*lines[max(start - 1, 0) : start], *lines[end : end + 1])
    )
    return range(start - 1, end) if is_apart and start else range(start, end + is_apart)
