"""Results kept in the git directory, for as long as all that they were made from stays the same.

A result is filed under a key, which is a digest of the inputs that are known beforehand. It also names what
else turned out to matter, with a digest of that. A cache may be deleted at any time. If it is damaged, cannot
be written or was filled by other code, it is done without.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from twinpage.messages.errors import TwinpageError
from twinpage.store.code_stamp import code_stamp

Inspect = Callable[[str], str]
"""Gives the present state of one thing that a result depends on, such as a file's digest."""


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()


class CacheRow(NamedTuple):
    value: Any
    dependencies: list[str]


class Cache:
    """One file of JSON values, read whole and replaced whole."""

    def __init__(self, folder: Path, name: str) -> None:
        self._file = folder / f"{name}.cache"
        self._rows: dict[str, list[Any]] = {}
        with suppress(OSError):
            seal, _, body = self._file.read_bytes().partition(b"\n")
            if seal == _seal(body):
                self._rows = json.loads(body)

    def get(self, key: str, inspect: Inspect) -> CacheRow | None:
        """Return what was put under this key, or None if there is nothing that still holds."""
        if key not in self._rows:
            return None
        value, dependencies, state = self._rows[key] = self._rows.pop(key)  # now the most recently used
        return CacheRow(value, dependencies) if digest(map(inspect, dependencies)) == state else None

    def put(self, key: str, value: object, dependencies: Sequence[str], inspect: Inspect) -> None:
        self._rows.pop(key, None)
        self._rows[key] = [value, dependencies, digest(map(inspect, dependencies))]

    def save(self, most: int) -> None:
        """Write the file, and forget the least recently used values past `most`."""
        from twinpage.store.changes import overwrite

        body = json.dumps(dict([*self._rows.items()][-most:])).encode()
        with suppress(TwinpageError, OSError):  # read-only, or another run got there first
            overwrite(self._file, _seal(body) + b"\n" + body)


def _seal(body: bytes) -> bytes:
    return hashlib.sha1(code_stamp().encode() + body).hexdigest().encode()
