"""File systems, and the one path that every change to a file takes."""

from steadyhand.fs.base import FileSystem, Stat
from steadyhand.fs.errors import Conflict, NotRegularFile, RollbackFailed
from steadyhand.fs.local import LocalFileSystem
from steadyhand.fs.memory import MemoryFileSystem
from steadyhand.fs.overlay import Change, OverlayFileSystem
from steadyhand.fs.trash import Snapshot, Trash

__all__ = [
    "Change",
    "Conflict",
    "FileSystem",
    "LocalFileSystem",
    "MemoryFileSystem",
    "NotRegularFile",
    "OverlayFileSystem",
    "RollbackFailed",
    "Snapshot",
    "Stat",
    "Trash",
]
