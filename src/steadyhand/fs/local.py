"""The disk of this machine."""

import os
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedReader, FileIO
from typing import BinaryIO

from steadyhand.fs import atomic, flock, inplace
from steadyhand.fs.base import WRITE_BITS, FileSystem, Kind, Stat, require_file
from steadyhand.fs.errors import Conflict, read_only_error
from steadyhand.fs.rename import rename

_KINDS: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "directory", stat.S_IFLNK: "link"}
_CHUNK = 1 << 16


class LocalFileSystem(FileSystem):
    """The disk of this machine. It replaces files atomically, and locks them against other processes."""

    paths = os.path
    journal_name = "local"

    def lstat(self, path: str) -> Stat | None:
        status = _lstat(path)
        if status is None:
            return None
        return Stat(_kind(status), status.st_size, stat.S_IMODE(status.st_mode), status.st_mtime_ns)

    def readlink(self, path: str) -> str:
        return os.readlink(path)

    def listdir(self, path: str) -> list[str]:
        return sorted(os.listdir(path))

    def open(self, path: str) -> BinaryIO:
        # Look before opening, as opening a device can act on it; and after, as it may have been swapped.
        require_file(path, _kind(os.stat(path)))
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | atomic.BINARY)
        try:
            require_file(path, _kind(os.fstat(descriptor)))
        except OSError:
            os.close(descriptor)
            raise
        return BufferedReader(FileIO(descriptor))

    def replace(self, path: str, data: bytes, expected: bytes | None, mode: int | None = None) -> None:
        status = _lstat(path)
        if status and _kind(status) == "link":
            path = self.resolve(path)
            status = _lstat(path)
        if status:
            require_file(path, _kind(status))
        if (status is None) != (expected is None):
            raise Conflict(path)
        try:
            if status is None or expected is None:
                atomic.create(path, data, mode)
                return
            _require_writable(path, status)
            if status.st_nlink > 1:
                inplace.rewrite(path, data, expected, lambda: self._verify(path, expected))
            else:
                atomic.swap(path, data, status, lambda: self._verify(path, expected))
        except OSError as error:
            error.filename, error.filename2 = path, None  # Not the name of a temporary file.
            raise

    def remove(self, path: str) -> None:
        status = os.lstat(path)
        if _kind(status) == "directory":
            os.rmdir(path)
            return
        if _kind(status) == "file":
            _require_writable(path, status)
        os.unlink(path)

    def mkdir(self, path: str) -> None:
        os.mkdir(path)

    def symlink(self, path: str, target: str) -> None:
        os.symlink(target, path)

    def rename(self, source: str, destination: str) -> None:
        rename(self, source, destination)

    def chmod(self, folder: str, mode: int) -> None:
        with suppress(PermissionError):  # Not every disk has modes.
            os.chmod(folder, mode)

    def home(self) -> str:
        return os.path.expanduser("~")

    def cwd(self) -> str:
        return os.getcwd()

    def resolve(self, path: str, follow: bool = True) -> str:
        if sys.platform == "win32":  # Only Windows knows its junctions and short names.
            folder, name = os.path.split(path)
            return os.path.realpath(path) if follow else os.path.join(os.path.realpath(folder), name)
        return super().resolve(path, follow)

    @contextmanager
    def lock(self, paths: Iterable[str]) -> Iterator[None]:
        """Lock the files against other threads and processes, and repair any that a crash left torn."""
        ordered = sorted(set(paths))
        with super().lock(ordered), flock.lock_files(ordered):
            for path in ordered:
                status = _lstat(path)
                if status and _kind(status) == "file" and status.st_nlink > 1:
                    inplace.recover(path)
            yield

    def _prepare(self, files: Mapping[str, bytes]) -> AbstractContextManager[None]:
        return atomic.prepare_drafts(files)

    def _entries(self, folder: str) -> dict[str, Kind]:
        if type(self) is not LocalFileSystem:  # A subclass may list less.
            return super()._entries(folder)
        with os.scandir(folder) as entries:
            kinds = {entry.name: _entry_kind(entry) for entry in entries}
        return {name: kinds[name] for name in sorted(kinds)}

    def _remove_drafts(self, files: Iterable[tuple[str, bytes]]) -> None:
        atomic.remove_drafts(files)

    def _probe(self, path: str) -> tuple[str | None, str]:
        status = _lstat(path)  # Runs for every component of every path, so it builds no Stat.
        kind = _kind(status) if status else None
        return kind, os.readlink(path) if kind == "link" else ""

    def _identity(self) -> Hashable:
        return LocalFileSystem  # Every instance sees the same disk.

    def _verify(self, path: str, expected: bytes) -> None:
        """Raise `Conflict` unless the file holds exactly the expected bytes."""
        offset = 0
        try:
            with self.open(path) as file:
                while (chunk := file.read(_CHUNK)) and expected.startswith(chunk, offset):
                    offset += len(chunk)
        except FileNotFoundError:
            raise Conflict(path) from None
        if chunk or offset != len(expected):
            raise Conflict(path)


def _lstat(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _kind(status: os.stat_result) -> Kind:
    return _KINDS.get(stat.S_IFMT(status.st_mode), "other")


def _entry_kind(entry: os.DirEntry[str]) -> Kind:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_symlink():
        return "link"
    return "directory" if entry.is_dir() else "other"


def _require_writable(path: str, status: os.stat_result) -> None:
    # A rename needs no permission on the file, and root needs none at all. The mode still says "leave it".
    if not status.st_mode & WRITE_BITS or not os.access(path, os.W_OK):
        raise read_only_error(path)
