"""The one definition of a line, and a window of lines out of a stream of any size.

Only LF ends a line. A CR before it belongs to the ending; a BOM belongs to no line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from os import SEEK_CUR
from typing import BinaryIO

from steadyhand.text.encoding import BOM, trim_partial_characters

_CHUNK = 1 << 18


@dataclass(frozen=True)
class Line:
    """One line of a file, which may have been cut short."""

    number: int
    content: bytes  # Without its ending.
    cut: bool = False

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


def strip_ending(raw: bytes) -> bytes:
    """Return a line without its LF or CRLF."""
    return raw[:-1].removesuffix(b"\r") if raw.endswith(b"\n") else raw


def split_rows(body: bytes) -> list[bytes]:
    """Split a text into rows, which are lines with their endings. A lone CR ends no line."""
    return BytesIO(body).readlines()


def add_ending(row: bytes, ending: bytes) -> bytes:
    """End a file's last row, which has no ending, so that an edit can treat it like the others."""
    # A CR at its end is content. Before a bare LF it would turn into a part of the ending.
    return row + (b"\r\n" if row.endswith(b"\r") else ending)


def drop_final_ending(row: bytes) -> bytes:
    """Return a file's last row without its ending. An empty line keeps it, or it would be no line."""
    return strip_ending(row) or row


def make_line(number: int, content: bytes, longest: int) -> Line:
    """Make a `Line`, cut between two characters if it is over `longest` bytes."""
    if len(content) > longest:
        return Line(number, trim_partial_characters(content[:longest]), cut=True)
    return Line(number, content)


def first_ending(data: bytes) -> bytes:
    """Return the ending of the first line, or LF if it has none."""
    return b"\r\n" if data.endswith(b"\r", 0, max(data.find(b"\n"), 0)) else b"\n"


def describe_line_endings(data: bytes) -> str | None:
    """Return "LF", "CRLF" or "mixed CRLF and LF", or None when no line ends."""
    crlf_count = data.count(b"\r\n") if b"\r" in data else 0  # The search for one byte is much quicker.
    if not crlf_count:
        return "LF" if b"\n" in data else None
    return "CRLF" if crlf_count == data.count(b"\n") else "mixed CRLF and LF"


def count_lines(data: bytes) -> int:
    """Count the lines, with a last one that has no ending."""
    body = data.removeprefix(BOM)
    newlines = body.count(b"\n")
    return newlines + 1 if body and not body.endswith(b"\n") else newlines


def to_crlf(data: bytes) -> bytes:
    """End every line with CRLF."""
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def skip_lines(stream: BinaryIO, count: int) -> int:
    """Move from the start of a stream past `count` lines, and return how many there were to pass."""
    stream.seek(0)
    if stream.read(len(BOM)) != BOM:
        stream.seek(0)
    passed = 0
    last_byte = b"\n"
    while passed < count:
        chunk = stream.read(_CHUNK)
        if not chunk:
            return passed if last_byte == b"\n" else passed + 1
        newlines = chunk.count(b"\n")
        last_byte = chunk[-1:]
        if passed + newlines >= count:
            excess = len(chunk.split(b"\n", count - passed)[-1])
            stream.seek(-excess, SEEK_CUR)
        passed += newlines
    return count


def is_mid_line(stream: BinaryIO) -> bool:
    """Return whether the last byte that was read belongs to a line that has not ended."""
    if stream.tell() == 0:
        return False
    stream.seek(-1, SEEK_CUR)
    return stream.read(1) != b"\n"


def read_lines(stream: BinaryIO, first: int, longest: int) -> Iterator[Line]:
    """Yield the lines from here on, numbered from `first`. Never holds more than `longest` bytes of one."""
    number = first
    while raw := stream.readline(longest + len(b"\r\n")):
        line = make_line(number, strip_ending(raw), longest)
        yield line
        if not line.cut and not raw.endswith(b"\n"):
            return  # This was the end. What a writer has added since is the same line, not a new one.
        while raw and not raw.endswith(b"\n"):
            raw = stream.readline(_CHUNK)
        number += 1
