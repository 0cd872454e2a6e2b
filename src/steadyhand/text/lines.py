"""The one definition of a line, and a window of lines out of a stream of any size.

Only LF ends a line. A CR before it belongs to the ending; a BOM belongs to no line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from steadyhand.text.encoding import BOM, trim_partial_characters

_CHUNK = 1 << 18


@dataclass(frozen=True)
class Line:
    number: int
    content: bytes  # Without its ending.
    cut: bool = False

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


def strip_ending(raw: bytes) -> bytes:
    return raw[:-1].removesuffix(b"\r") if raw.endswith(b"\n") else raw


def make_line(number: int, content: bytes, longest: int) -> Line:
    if len(content) > longest:
        return Line(number, trim_partial_characters(content[:longest]), cut=True)
    return Line(number, content)


def first_ending(data: bytes) -> bytes:
    return b"\r\n" if data.endswith(b"\r", 0, max(data.find(b"\n"), 0)) else b"\n"


def describe_line_endings(data: bytes) -> str | None:
    """LF, CRLF, or mixed CRLF and LF. None when no line ends."""
    if not (crlf := b"\r" in data and data.count(b"\r\n")):
        return "LF" if b"\n" in data else None
    return "CRLF" if crlf == data.count(b"\n") else "mixed CRLF and LF"


def count_lines(data: bytes) -> int:
    body = data.removeprefix(BOM)
    return body.count(b"\n") + (body[-1:] not in (b"", b"\n"))


def to_crlf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def skip_lines(stream: BinaryIO, count: int) -> int:
    """Move from the start of a stream past `count` lines. Returns how many there were to pass."""
    stream.seek(0)
    if stream.read(len(BOM)) != BOM:
        stream.seek(0)
    passed, last = 0, b"\n"
    while passed < count:
        chunk = stream.read(_CHUNK)
        if not chunk:
            return passed + (last != b"\n")
        found, last = chunk.count(b"\n"), chunk[-1:]
        if passed + found >= count:
            stream.seek(-len(chunk.split(b"\n", count - passed)[-1]), 1)
        passed += found
    return count


def is_mid_line(stream: BinaryIO) -> bool:
    """Whether the last byte that was read belongs to a line that has not ended."""
    if stream.tell() == 0:
        return False
    stream.seek(-1, 1)
    return stream.read(1) != b"\n"


def read_lines(stream: BinaryIO, first: int, longest: int) -> Iterator[Line]:
    """Lines from here on, numbered from `first`. Never holds more than `longest` bytes of one."""
    number = first
    while raw := stream.readline(longest + len(b"\r\n")):
        line = make_line(number, strip_ending(raw), longest)
        yield line
        if not line.cut and not raw.endswith(b"\n"):
            return  # This was the end. What a writer has added since is the same line, not a new one.
        while raw and not raw.endswith(b"\n"):
            raw = stream.readline(_CHUNK)
        number += 1
