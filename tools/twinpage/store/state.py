"""State files in the git directory, which let a later run continue an earlier one.

Every value is stored as `{"version": 1, "state": VALUE}`: one to a file, or one to a line of a log.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

from twinpage.messages.errors import TwinpageError
from twinpage.store.changes import overwrite

T = TypeVar("T")

_VERSION = 1


def page_tag(path: str) -> str:
    """A short name for a page. It names the page's state files, and starts the ids of its segments."""
    return blake2b(path.encode(errors="surrogateescape"), digest_size=4).hexdigest()


def load(file: Path, convert: Callable[[Any], T]) -> T | None:
    try:
        return convert(_decode(file.read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise TwinpageError(
            f"{file} is damaged, or is from a newer twinpage", "delete it; it only remembers an earlier run"
        ) from None


def save(file: Path, value: object) -> None:
    overwrite(file, _encode(value))


def read_log(file: Path) -> list[Any]:
    """The values appended to `file`. Like a cache, a log may be lost."""
    try:
        return values_in(file.read_bytes())
    except OSError:
        return []


def values_in(log: bytes) -> list[Any]:
    """Return the values of a log. A damaged line is skipped."""
    values = []
    for line in log.splitlines():
        with suppress(ValueError, KeyError, TypeError):
            values.append(_decode(line))
    return values


def log_of(values: Iterable[object]) -> bytes:
    return b"".join(b"\n" + _encode(value) for value in values)


def append(file: Path, value: object) -> None:
    """Add to a log. In a read-only git directory, nothing is remembered."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as log:
            log.write(log_of([value]))


def _encode(value: object) -> bytes:
    return json.dumps({"version": _VERSION, "state": value}).encode()


def _decode(data: bytes) -> Any:
    """Earlier releases stored an approval as `v1 DIGEST`, and an answer or a page's write as a bare list."""
    stored = data[3:].decode() if data.startswith(b"v1 ") else json.loads(data)
    if isinstance(stored, dict) and stored["version"] != _VERSION:
        raise ValueError(stored["version"])
    return stored["state"] if isinstance(stored, dict) else stored
