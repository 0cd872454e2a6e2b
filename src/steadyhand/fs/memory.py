"""A file system that lives in a dictionary."""

import errno
import io
import threading
from collections.abc import Mapping
from typing import BinaryIO

from steadyhand.fs.base import WRITE_BITS, FileSystem, Stat, require_file
from steadyhand.fs.errors import Conflict, os_error, read_only_error
from steadyhand.fs.resolve import is_within
from steadyhand.fs.steps import FileNode


class MemoryFileSystem(FileSystem):
    """A file system in memory. It starts with `files`, which maps absolute paths to their content."""

    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        self._lock = threading.RLock()
        # The entries of each folder, by name. None marks one that was removed.
        self._folders: dict[str, dict[str, FileNode | None]] = {}
        for path, data in (files or {}).items():
            self.makedirs(self.paths.dirname(self.resolve(path)))
            self.replace(path, data, None)

    def lstat(self, path: str) -> Stat | None:
        with self._lock:
            try:
                return self._stat(self.resolve(path, follow=False))
            except (FileNotFoundError, NotADirectoryError):
                return None

    def readlink(self, path: str) -> str:
        with self._lock:
            kind, target = self._probe(self.resolve(path, follow=False))
        if kind != "link":
            raise os_error(errno.EINVAL if kind else errno.ENOENT, path)
        return target

    def listdir(self, path: str) -> list[str]:
        with self._lock:
            real_path = self.resolve(path)
            self._require_folder(real_path, path)
            return sorted(self._names(real_path))

    def open(self, path: str) -> BinaryIO:
        with self._lock:
            real_path = self.resolve(path)
            stat = self._stat(real_path)
            require_file(path, stat.kind if stat else None)
            return self._open(real_path)

    def replace(self, path: str, data: bytes, expected: bytes | None, mode: int | None = None) -> None:
        with self._lock:
            real_path = self.resolve(path)
            old = self._node(real_path)
            if old:
                require_file(path, old.kind)
            if (old.data if old else None) != expected:
                raise Conflict(path)
            self._require_folder(self.paths.dirname(real_path), path)
            _require_writable(path, old)
            self._put(real_path, old, FileNode("file", data, mode=old.mode if old else mode))

    def remove(self, path: str) -> None:
        with self._lock:
            real_path = self.resolve(path, follow=False)
            old = self._node(real_path)
            if old is None:
                raise os_error(errno.ENOENT, path)
            is_top = real_path == self.paths.dirname(real_path)
            if old.kind == "directory" and (self._names(real_path) or is_top):
                raise os_error(errno.ENOTEMPTY, path)
            _require_writable(path, old)
            self._put(real_path, old, None)

    def mkdir(self, path: str) -> None:
        self._add(path, FileNode("directory"))

    def symlink(self, path: str, target: str) -> None:
        self._add(path, FileNode("link", target=target))

    def rename(self, source: str, destination: str) -> None:
        with self._lock:
            old = self.resolve(source, follow=False)
            new = self.resolve(destination, follow=False)
            if self._stat(old) is None:
                raise os_error(errno.ENOENT, source)
            if self._stat(new):
                raise os_error(errno.EEXIST, destination)
            self._require_folder(self.paths.dirname(new), destination)
            if is_within(new, old, self.paths):
                raise os_error(errno.EINVAL, destination)
            self._move(old, new, MemoryFileSystem._node(self, old))

    def chmod(self, folder: str, mode: int) -> None:
        with self._lock:
            real_path = self.resolve(folder)
            self._require_folder(real_path, folder)
            self._put(real_path, self._node(real_path), FileNode("directory", mode=mode))

    def _add(self, path: str, node: FileNode) -> None:
        with self._lock:
            real_path = self.resolve(path, follow=False)
            if self._stat(real_path):
                raise os_error(errno.EEXIST, path)
            self._require_folder(self.paths.dirname(real_path), path)
            self._put(real_path, None, node)

    def _require_folder(self, real_path: str, path: str) -> None:
        stat = self._stat(real_path)
        if stat is None or stat.kind != "directory":
            raise os_error(errno.ENOTDIR if stat else errno.ENOENT, path)

    # The storage, which the overlay extends. Every path from here on is real.

    def _node(self, real_path: str) -> FileNode | None:
        folder, name = self.paths.split(real_path)
        return self._folders.get(folder, {}).get(name) if name else FileNode("directory")

    def _stat(self, real_path: str) -> Stat | None:
        node = self._node(real_path)
        if node is None:
            return None
        default_mode = 0o755 if node.kind == "directory" else 0o644
        return Stat(node.kind, len(node.data), default_mode if node.mode is None else node.mode, node.created)

    def _probe(self, path: str) -> tuple[str | None, str]:
        node = self._node(path)
        return (node.kind, node.target) if node else (None, "")

    def _open(self, real_path: str) -> BinaryIO:
        node = self._node(real_path)
        return io.BytesIO(node.data if node else b"")

    def _names(self, real_path: str) -> set[str]:
        return {name for name, node in self._folders.get(real_path, {}).items() if node}

    def _put(self, real_path: str, old: FileNode | None, new: FileNode | None) -> None:
        """Store `new` at a path. `old` is what was there, which the overlay remembers."""
        folder, name = self.paths.split(real_path)
        self._folders.setdefault(folder, {})[name] = new

    def _move(self, source: str, destination: str, node: FileNode | None) -> None:
        """Move an entry, and all the folders below it, to a free path."""
        for folder in [folder for folder in self._folders if is_within(folder, destination, self.paths)]:
            del self._folders[folder]  # It holds only the marks of entries that were removed.
        for folder in [folder for folder in self._folders if is_within(folder, source, self.paths)]:
            self._folders[destination + folder[len(source) :]] = self._folders.pop(folder)
        MemoryFileSystem._put(self, source, node, None)
        MemoryFileSystem._put(self, destination, None, node)


def _require_writable(path: str, node: FileNode | None) -> None:
    if node and node.kind == "file" and node.mode is not None and not node.mode & WRITE_BITS:
        raise read_only_error(path)
