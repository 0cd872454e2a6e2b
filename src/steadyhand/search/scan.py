"""Reading files in blocks of whole lines, and finding the lines that match."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from steadyhand.errors import Refusal
from steadyhand.search.matcher import MatchLines
from steadyhand.text.encoding import BOM, detect_wide_encoding, is_utf8

_BLOCK = 1 << 18
_FIRST_BATCH = 1 << 15  # Bytes. It is small, as a page of results may be full soon.
_LARGEST_BATCH = 1 << 20


class FoundLine(NamedTuple):
    """A line that matches."""

    path: str
    line: int
    column: int  # From 0.
    text: str


class _LineBlock(NamedTuple):
    path: str
    first_line: int
    data: bytes


class Scan:
    """One search through files, which also notes the files that it cannot search.

    required: bytes that every match holds.
    max_hits: how many matches of one file are of interest.
    check_encoding: whether to note a file with bytes that are not UTF-8. The rest of it is still searched.
    """

    def __init__(
        self,
        open: Callable[[str], BinaryIO],
        match: MatchLines,
        required: bytes,
        max_hits: int,
        check_encoding: bool,
    ) -> None:
        self._open = open
        self._match = match
        self._required = required
        self._max_hits = max_hits
        self._check_encoding = check_encoding
        self.unreadable: list[str] = []
        self.other_encoding: set[str] = set()
        self.binary = 0

    def find_matches(self, paths: Iterable[str]) -> Iterator[FoundLine]:
        """Yield the matching lines of these files, in order. Files are read only as lines are asked for."""
        batch: list[_LineBlock] = []
        size = 0
        batch_bytes = _FIRST_BATCH
        for path in paths:
            for block in self._read_blocks(path):
                batch.append(block)
                size += len(block.data)
                if size >= batch_bytes:
                    yield from self._search(batch)
                    batch = []
                    size = 0
                    batch_bytes = min(2 * batch_bytes, _LARGEST_BATCH)
        if batch:
            yield from self._search(batch)

    def _search(self, batch: list[_LineBlock]) -> Iterator[FoundLine]:
        hits_by_block = self._match([block.data for block in batch], self._max_hits)
        for block, hits in zip(batch, hits_by_block, strict=True):
            for index, column, text in hits:
                yield FoundLine(block.path, block.first_line + index, column, text)

    def _read_blocks(self, path: str) -> Iterator[_LineBlock]:
        """Yield a file's blocks that may match. A binary file, which is one with a NUL, has none."""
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
                    yield from self._read_long_file(path, stream)
                elif self._may_match(path, data):
                    yield _LineBlock(path, 1, data.removeprefix(BOM))
        except (OSError, Refusal):
            self.unreadable.append(path)

    def _read_long_file(self, path: str, stream: BinaryIO) -> Iterator[_LineBlock]:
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
