"""The paths that git tracks, read from its index file as `man gitformat-index` describes it."""

import struct
from functools import lru_cache
from typing import NamedTuple

_HEADER_BYTES = 12
_STAT_BYTES = 40  # The times, mode, owner and size with which each entry begins.
_HAS_MORE_FLAGS = 0x4000


class GitIndex(NamedTuple):
    """What one index file says."""

    paths: frozenset[str]  # Of the entries and of the folders above them, one character for each byte.
    shared: str | None  # The name of the file that holds the other entries of a split index.


@lru_cache(maxsize=4)
def parse_index(data: bytes, hash_bytes: int) -> GitIndex:
    """Parse an index file. One that is damaged, or of a later version, tracks nothing."""
    try:
        signature, version, count = struct.unpack_from(">4sII", data)
        if signature == b"DIRC" and version in (2, 3, 4):
            names, end = _read_entries(data, version, count, hash_bytes)
            return GitIndex(_add_parent_folders(names), _find_shared_file(data, end, hash_bytes))
    except (struct.error, ValueError, IndexError):
        pass
    return GitIndex(frozenset(), None)


def _read_entries(data: bytes, version: int, count: int, hash_bytes: int) -> tuple[list[bytes], int]:
    """Return the names of the entries, and the offset after the last."""
    names = []
    name = b""
    start = _HEADER_BYTES
    for _ in range(count):
        at = start + _STAT_BYTES + hash_bytes
        at += 4 if int.from_bytes(data[at : at + 2]) & _HAS_MORE_FLAGS else 2
        kept = b""
        if version == 4:  # A name is stored as how much to cut off the one before, and what to add.
            cut, at = _read_number(data, at)
            kept = name[: len(name) - cut]
        end = data.index(0, at)
        name = kept + data[at:end]
        names.append(name)
        if version == 4:
            start = end + 1
        else:
            start += (end - start + 8) // 8 * 8  # NULs pad the entry to a multiple of eight bytes.
    return names, start


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """Return a number that is stored with seven bits to a byte, and the offset after it."""
    value = data[at] & 0x7F
    while data[at] & 0x80:
        at += 1
        value = (value + 1) << 7 | data[at] & 0x7F
    return value, at + 1


def _find_shared_file(data: bytes, at: int, hash_bytes: int) -> str | None:
    """Return the name of the shared index, if one of the extensions from `at` on links to one."""
    while at < len(data) - hash_bytes:
        signature, size = struct.unpack_from(">4sI", data, at)
        at += 8
        if signature == b"link":
            return f"sharedindex.{data[at : at + hash_bytes].hex()}"
        at += size
    return None


def _add_parent_folders(names: list[bytes]) -> frozenset[str]:
    paths: set[str] = set()
    for name in names:
        path = name.decode("latin-1")
        while path and path not in paths:
            paths.add(path)
            path = path.rpartition("/")[0]
    return frozenset(paths)
