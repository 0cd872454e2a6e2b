"""Snapshots of files as they were before a change.

Each is one file, `<id>.snapshot`: a line of JSON (`version`, `path`, `time`, `size`, `mode`), then the bytes.
"""

import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import atomic
from steadyhand.fs.state import state_folder

VERSION = 1
_SUFFIX = ".snapshot"
_ID = r"[0-9a-f]{20}"


@dataclass(frozen=True)
class Snapshot:
    id: str
    path: str
    time: float  # Seconds since the epoch.
    size: int
    mode: int | None = None  # Early snapshots have none.


class Trash:
    """A folder on this machine. Past either bound, the oldest snapshots go."""

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        max_bytes: int = 256 << 20,
        max_snapshots: int = 1000,
    ) -> None:
        self.folder = os.path.abspath(os.path.expanduser(folder)) if folder else state_folder("trash")
        self.max_bytes = max_bytes
        self.max_snapshots = max_snapshots

    def list(self) -> list[Snapshot]:
        """Newest first. Damaged snapshots, and those of a later format, are left out."""
        found = []
        for id in self._ids():
            with suppress(FileNotFoundError, ValueError), open(self._file(id), "rb") as file:
                found.append(_header(id, file))
        return found

    def load(self, id: str) -> tuple[Snapshot, bytes]:
        """Raises `KeyError` unless `list` would give this snapshot."""
        if re.fullmatch(_ID, id):
            with suppress(FileNotFoundError, ValueError), open(self._file(id), "rb") as file:
                return _header(id, file), file.read()
        raise KeyError(id)

    def require_room(self, files: int, size: int) -> None:
        """Refuse a change whose own snapshots would push one another out."""
        for wanted, unit, bound in ((size, "bytes", self.max_bytes), (files, "files", self.max_snapshots)):
            if wanted > max(bound, 1):
                raise Refusal(
                    "trash_failed",
                    f"its {wanted:,} {unit} do not fit the trash, which holds {bound:,}. "
                    "Ask the user to raise that bound.",
                )

    def save(self, path: str, data: bytes, mode: int | None = None) -> str:
        """Returns the snapshot's ID."""
        self.require_room(1, len(data))
        id = f"{time.time_ns():016x}{os.urandom(2).hex()}"
        header = json.dumps(
            {"version": VERSION, "path": path, "time": time.time(), "size": len(data), "mode": mode}
        )
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            atomic.create(self._file(id), b"%s\n%s" % (header.encode(), data), 0o600)
        except OSError as error:
            raise Refusal(
                "trash_failed",
                f"no snapshot could be saved in {self.folder} ({error.strerror}). Ask the user to mend that.",
            ) from error
        return id

    def discard(self, id: str) -> None:
        with suppress(OSError):
            os.unlink(self._file(id))

    def prune(self, keep: int = 1) -> None:
        """Restore the bounds. The newest `keep` snapshots always stay."""
        total = 0
        for index, id in enumerate(self._ids()):
            with suppress(OSError):
                total += os.path.getsize(self._file(id))
            if index >= keep and (total > self.max_bytes or index >= self.max_snapshots):
                self.discard(id)

    def _ids(self) -> tuple[str, ...]:
        try:
            names = sorted(os.listdir(self.folder), reverse=True)
        except FileNotFoundError:
            return ()
        return tuple(name.removesuffix(_SUFFIX) for name in names if re.fullmatch(_ID + _SUFFIX, name))

    def _file(self, id: str) -> str:
        return os.path.join(self.folder, id + _SUFFIX)


def _header(id: str, file: BinaryIO) -> Snapshot:
    match json.loads(file.readline()):
        case {"version": 1, "path": str(path), "time": float(saved), "size": int(size), **rest}:
            if size == os.fstat(file.fileno()).st_size - file.tell():
                mode = rest.get("mode")
                return Snapshot(id, path, saved, size, mode if isinstance(mode, int) else None)
    raise ValueError("not a whole snapshot of a known version")
