"""Reading files in blocks of whole lines, and finding the lines that match."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from steadyhand.errors import Refusal
from steadyhand.search.matcher import MatchLines
from steadyhand.text.encoding import BOM, detect_wide_encoding, is_utf8

_BLOCK = 1 << 18
_FIRST_BATCH, _LARGEST_BATCH = 1 << 15, 1 << 20  # Bytes. Small at first, as a page may be full soon.


class FoundLine(NamedTuple):
    path: str
    line: int
    column: int  # From 0.
    text: str


class _LineBlock(NamedTuple):
    path: str
    first_line: int
    data: bytes


class Scan:
    """Also notes the files that it cannot search.

    required: bytes that every match holds.
    most: how many matches of one file are of interest.
    check_encoding: whether to note a file with bytes that are not UTF-8. The rest of it is still searched.
    """

    def __init__(
        self,
        open: Callable[[str], BinaryIO],
        match: MatchLines,
        required: bytes,
        most: int,
        check_encoding: bool,
    ) -> None:
        self._open = open
        self._match = match
        self._required = required
        self._most = most
        self._check_encoding = check_encoding
        self.unreadable: list[str] = []
        self.other_encoding: set[str] = set()
        self.binary = 0

    def matches(self, paths: Iterable[str]) -> Iterator[FoundLine]:
        batch: list[_LineBlock] = []
        size, enough = 0, _FIRST_BATCH
        for path in paths:
            for block in self._blocks(path):
                batch.append(block)
                size += len(block.data)
                if size >= enough:
                    yield from self._search(batch)
                    batch, size, enough = [], 0, min(2 * enough, _LARGEST_BATCH)
        if batch:
            yield from self._search(batch)

    def _search(self, batch: list[_LineBlock]) -> Iterator[FoundLine]:
        for block, hits in zip(batch, self._match([block.data for block in batch], self._most), strict=True):
            for index, column, text in hits:
                yield FoundLine(block.path, block.first_line + index, column, text)

    def _blocks(self, path: str) -> Iterator[_LineBlock]:
        """None for a binary file, which is one with a NUL anywhere."""
        try:
            with self._open(path) as stream:
                data = stream.read(_BLOCK)
                is_long = len(data) == _BLOCK
                has_nul = b"\0" in data
                if has_nul and detect_wide_encoding(data):
                    self.other_encoding.add(path)
                elif has_nul or (is_long and _holds_nul(stream)):
                    self.binary += 1
                elif is_long:
                    yield from self._long_file(path, stream)
                elif self._may_match(path, data):
                    yield _LineBlock(path, 1, data.removeprefix(BOM))
        except (OSError, Refusal):
            self.unreadable.append(path)

    def _long_file(self, path: str, stream: BinaryIO) -> Iterator[_LineBlock]:
        stream.seek(0)
        line = 1
        while data := stream.read(_BLOCK) + stream.readline():
            if self._may_match(path, data):
                yield _LineBlock(path, line, data.removeprefix(BOM) if line == 1 else data)
            line += data.count(b"\n")

    def _may_match(self, path: str, data: bytes) -> bool:
        if self._check_encoding and not is_utf8(data):
            self.other_encoding.add(path)
        return self._required in data


def _holds_nul(stream: BinaryIO) -> bool:
    return any(b"\0" in data for data in iter(lambda: stream.read(_BLOCK), b""))
