"""Snapshots of files as they were before a change.

Each is one file, `<id>.snapshot`: a line of JSON (`version`, `path`, `time`, `size`, `mode`), then the bytes.
An ID is 20 hex digits: 13 for the time, 2 at random, and 5 that number the files of one change from 1.
With the number 0, it stands for all of them.
"""

import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import atomic
from steadyhand.fs.commit import MAX_LOCKS
from steadyhand.fs.errors import RollbackFailed
from steadyhand.fs.state import ensure_state_folder
from steadyhand.fs.steps import FileNode

VERSION = 1
_SUFFIX = ".snapshot"
_ID = r"[0-9a-f]{20}"
_WHOLE_CHANGE = "00000"
_DAY = 24 * 3600 * 10**9  # In nanoseconds.


@dataclass(frozen=True)
class Snapshot:
    """What the trash knows of one saved file."""

    id: str
    path: str
    time: float  # Seconds since the epoch.
    size: int
    mode: int | None = None  # Early snapshots have none.


class Trash:
    """A folder on this machine that keeps files as they were before a change.

    Past `max_bytes` or `max_snapshots`, the oldest snapshots go, once they are `keep_days` old.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        max_bytes: int = 256 << 20,
        max_snapshots: int = 1000,
        keep_days: float = 0,
    ) -> None:
        self.chosen_folder = os.path.abspath(os.path.expanduser(folder)) if folder else None
        self.max_bytes = max_bytes
        self.max_snapshots = max_snapshots
        self.keep_days = keep_days

    @cached_property
    def folder(self) -> str:
        return self.chosen_folder or ensure_state_folder("trash")

    def list(self) -> list[Snapshot]:
        """Return the snapshots, newest first. Damaged ones, and those of a later format, are left out."""
        snapshots = []
        for id in self._list_ids():
            with suppress(FileNotFoundError, ValueError), open(self._snapshot_path(id), "rb") as file:
                snapshots.append(_read_header(id, file))
        return snapshots

    def load(self, id: str) -> tuple[Snapshot, bytes]:
        """Return a snapshot and its bytes. Raises `KeyError` unless `list` would give it."""
        if re.fullmatch(_ID, id):
            with suppress(FileNotFoundError, ValueError), open(self._snapshot_path(id), "rb") as file:
                return _read_header(id, file), file.read()
        raise KeyError(id)

    def expand_id(self, id: str) -> Sequence[str]:
        """Return the IDs of the snapshots that an ID stands for: all those of one change, or just itself."""
        if re.fullmatch(_ID, id) and id.endswith(_WHOLE_CHANGE):
            change = id.removesuffix(_WHOLE_CHANGE)
            return [saved_id for saved_id in self._list_ids() if saved_id.startswith(change)] or [id]
        return [id]

    @contextmanager
    def keep_snapshots(self, files: Sequence[tuple[str, FileNode]]) -> Iterator[str]:
        """Save these files for a change that the block makes, and yield the ID that restores them all.

        If the change fails and is rolled back, the snapshots are removed again.
        """
        self._require_room(len(files), sum(len(node.data) for _, node in files))
        change = f"{time.time_ns() >> 12:013x}{os.urandom(1).hex()}"
        snapshots = {f"{change}{number:05x}": file for number, file in enumerate(files, 1)}
        saved: set[str] = set()
        try:
            self._save(snapshots, saved)
            yield next(iter(snapshots)) if len(files) == 1 else change + _WHOLE_CHANGE
        except RollbackFailed:  # The snapshots are now needed.
            raise
        except Exception:
            for id in saved:
                self._discard(id)
            raise
        with suppress(OSError):  # The change is made: it must not be reported as failed.
            self._prune(len(files))

    def _require_room(self, files: int, size: int) -> None:
        """Refuse a change whose own snapshots would push one another out."""
        for wanted, unit, bound in ((size, "bytes", self.max_bytes), (files, "files", self.max_snapshots)):
            if wanted > max(bound, 1) and not self.keep_days:
                raise Refusal(
                    "trash_failed",
                    f"its {wanted:,} {unit} do not fit the trash, which holds {bound:,}. "
                    "Ask the user to raise that bound.",
                )

    def _save(self, snapshots: dict[str, tuple[str, FileNode]], saved: set[str]) -> None:
        ids = [*snapshots]
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            for start in range(0, len(ids), MAX_LOCKS):
                batch = {id: _pack_snapshot(*snapshots[id]) for id in ids[start : start + MAX_LOCKS]}
                with atomic.prepare_drafts(
                    {self._snapshot_path(id): data for id, data in batch.items()}, private=True
                ):
                    for id, data in batch.items():
                        atomic.create(self._snapshot_path(id), data, 0o600)
                        saved.add(id)
        except OSError as error:
            raise Refusal(
                "trash_failed",
                f"no snapshot could be saved in {self.chosen_folder or 'the trash'} ({error.strerror}). "
                "Ask the user to mend that.",
            ) from error

    def _discard(self, id: str) -> None:
        with suppress(OSError):
            os.unlink(self._snapshot_path(id))

    def _prune(self, keep: int) -> None:
        """Remove old snapshots until the bounds hold. The newest `keep` snapshots always stay."""
        ids = self._list_ids()
        cutoff_time = max(time.time_ns() - int(self.keep_days * _DAY), 0)
        cutoff_id = f"{cutoff_time:016x}"  # IDs begin with their time, so lower ones are old enough to go.
        if not ids or ids[-1] >= cutoff_id:
            return
        total = 0
        for index, id in enumerate(ids):
            if total <= self.max_bytes and index < self.max_snapshots:
                with suppress(OSError):
                    total += os.path.getsize(self._snapshot_path(id))
            is_past_bounds = total > self.max_bytes or index >= self.max_snapshots
            if is_past_bounds and index >= keep and id < cutoff_id:
                self._discard(id)

    def _list_ids(self) -> tuple[str, ...]:
        """Return the IDs of all snapshots, newest first."""
        try:
            names = sorted(os.listdir(self.folder), reverse=True)
        except FileNotFoundError:
            return ()
        is_snapshot = re.compile(_ID + _SUFFIX).fullmatch
        return tuple(name.removesuffix(_SUFFIX) for name in names if is_snapshot(name))

    def _snapshot_path(self, id: str) -> str:
        return os.path.join(self.folder, id + _SUFFIX)


def _pack_snapshot(path: str, node: FileNode) -> bytes:
    header = {
        "version": VERSION,
        "path": path,
        "time": time.time(),
        "size": len(node.data),
        "mode": node.mode,
    }
    return b"%s\n%s" % (json.dumps(header).encode(), node.data)


def _read_header(id: str, file: BinaryIO) -> Snapshot:
    match json.loads(file.readline()):
        case {"version": 1, "path": str(path), "time": float(saved), "size": int(size), **rest}:
            if size == os.fstat(file.fileno()).st_size - file.tell():
                mode = rest.get("mode")
                return Snapshot(id, path, saved, size, mode if isinstance(mode, int) else None)
    raise ValueError("not a whole snapshot of a known version")
