"""A page of lines: as many as the limits allow, rendered for a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from steadyhand.text.anchors import Hasher
from steadyhand.text.lines import Line, make_line, read_lines, skip_lines
from steadyhand.text.ranges import Range
from steadyhand.tools.options import Limits

_ROOM_FOR_NOTES = 400  # Bytes of a page.
_ROOM_FOR_MARKS = 60  # Bytes of a row, for the line's number and the note that it was cut.


@dataclass(frozen=True)
class LinePage:
    """The lines of one page, and the row that shows each."""

    skipped: int  # Fewer than were asked for, if the stream ended first.
    lines: list[Line]
    rows: list[str]
    more: bool
    extent: Range  # Of the lines in the stream, if none of them is cut.


def read_page(
    stream: BinaryIO, skip: int, limit: int | None, limits: Limits, format_row: Callable[[Line], str]
) -> LinePage:
    """Read the page that begins after `skip` lines, and no further than it reaches."""
    skipped = skip_lines(stream, skip)
    start = stream.tell() if skip else 0  # The first line brings the BOM with it.
    end = stream.tell()
    max_lines = min(limit or limits.read_lines, limits.read_lines)
    room = room_for_rows(limits)
    lines: list[Line] = []
    rows: list[str] = []
    longest = longest_line(limits)
    for line in read_lines(stream, skipped + 1, longest):
        if len(format_plain(line).encode()) > room_for_rows(limits):  # Each bad byte is shown as three.
            line = make_line(line.number, line.content, longest // 3)
        text = format_row(line)
        size = len(text.encode()) + 1
        if lines and (len(lines) == max_lines or size > room):
            return LinePage(skipped, lines, rows, more=True, extent=(start, end))
        lines.append(line)
        rows.append(text)
        room -= size
        end = stream.tell()
    return LinePage(skipped, lines, rows, more=False, extent=(start, end))


def longest_line(limits: Limits) -> int:
    """Return the most bytes of one line that a page shows."""
    return max(min(limits.line_bytes, room_for_rows(limits) - _ROOM_FOR_MARKS), 4)


def format_plain(line: Line) -> str:
    """Return a line's text, with a note if it was cut."""
    text = line.text.replace("\0", "\ufffd")
    return f"{text} [... line cut after {len(line.content)} bytes]" if line.cut else text


def format_numbered(line: Line) -> str:
    """Return a line as its number, a tab and its text."""
    return f"{line.number}\t{format_plain(line)}"


def format_anchored(line: Line, hasher: Hasher) -> str:
    """Return a line as `LINE:HASH:TEXT`.

    A cut line gets no anchor, as no one has seen all that an edit of it would replace.
    """
    return format_numbered(line) if line.cut else f"{line.number}:{hasher(line.content)}:{format_plain(line)}"


def room_for_rows(limits: Limits) -> int:
    """Return the bytes that the rows of a page may take."""
    return max(limits.read_bytes - _ROOM_FOR_NOTES, limits.read_bytes // 2)
