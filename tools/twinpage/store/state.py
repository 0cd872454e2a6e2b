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
    """Return a short name for a page, which names its state files and starts the ids of its segments."""
    return blake2b(path.encode(errors="surrogateescape"), digest_size=4).hexdigest()


def load(file: Path, convert: Callable[[Any], T]) -> T | None:
    """Return a state file's value after passing it through `convert`, or None if there is no such file."""
    try:
        return convert(_decode(file.read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise TwinpageError(
            f"{file} is damaged, or is from a newer twinpage", "delete it; it only remembers an earlier run"
        ) from None


def save(file: Path, value: object) -> None:
    """Replace a state file with this value."""
    overwrite(file, _encode(value))


def read_log(file: Path) -> list[Any]:
    """Return the values that were appended to a log. Like a cache, a log may be lost."""
    try:
        return decode_log(file.read_bytes())
    except OSError:
        return []


def decode_log(log: bytes) -> list[Any]:
    """Return the values in a log's bytes. A damaged line is skipped."""
    values = []
    for line in log.splitlines():
        with suppress(ValueError, KeyError, TypeError):
            values.append(_decode(line))
    return values


def encode_log(values: Iterable[object]) -> bytes:
    """Return the bytes of a log. The newline comes first, so that a torn line cannot spoil the next one."""
    return b"".join(b"\n" + _encode(value) for value in values)


def append(file: Path, value: object) -> None:
    """Add a value to a log. In a read-only git directory, nothing is remembered."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as log:
            log.write(encode_log([value]))


def _encode(value: object) -> bytes:
    return json.dumps({"version": _VERSION, "state": value}).encode()


def _decode(data: bytes) -> Any:
    if data.startswith(b"v1 "):  # Earlier releases stored an approval as `v1 DIGEST`.
        return data.removeprefix(b"v1 ").decode()
    stored = json.loads(data)
    if not isinstance(stored, dict):  # They stored an answer or a page's write as a bare list.
        return stored
    if stored["version"] != _VERSION:
        raise ValueError(stored["version"])
    return stored["state"]
