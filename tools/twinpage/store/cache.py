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
    """Return one digest of all these strings, in their order."""
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()


class CacheRow(NamedTuple):
    """A cached value, and the names of what it depends on besides its key."""

    value: Any
    dependencies: list[str]


class Cache:
    """One file of JSON values, read whole and replaced whole. The most recently used value comes last."""

    def __init__(self, folder: Path, name: str) -> None:
        self._file = folder / f"{name}.cache"
        self._rows = _read_rows(self._file)

    def get(self, key: str, inspect: Inspect) -> CacheRow | None:
        """Return what was put under this key, or None if there is nothing that still holds."""
        if key not in self._rows:
            return None
        self._rows[key] = self._rows.pop(key)  # Move it to the end.
        value, dependencies, stored_state = self._rows[key]
        if digest(map(inspect, dependencies)) != stored_state:
            return None
        return CacheRow(value, dependencies)

    def put(self, key: str, value: object, dependencies: Sequence[str], inspect: Inspect) -> None:
        """File a value under a key, together with the present state of its dependencies."""
        self._rows.pop(key, None)
        self._rows[key] = [value, dependencies, digest(map(inspect, dependencies))]

    def save(self, most: int) -> None:
        """Write the file, and forget the least recently used values past `most`."""
        from twinpage.store.changes import overwrite

        newest = list(self._rows.items())[-most:]
        body = json.dumps(dict(newest)).encode()
        with suppress(TwinpageError, OSError):  # read-only, or another run got there first
            overwrite(self._file, _seal(body) + b"\n" + body)


def _read_rows(file: Path) -> dict[str, list[Any]]:
    try:
        seal, _, body = file.read_bytes().partition(b"\n")
        return json.loads(body) if seal == _seal(body) else {}
    except OSError:
        return {}


def _seal(body: bytes) -> bytes:
    """Return the file's first line, which no longer fits once the body is damaged or the code changes."""
    return hashlib.sha1(code_stamp().encode() + body).hexdigest().encode()
