"""The files of a project, on disk or in a commit."""

import errno
import os
import posixpath
import stat
from collections.abc import Iterator, Set
from functools import cached_property
from pathlib import Path
from typing import Protocol

from twinpage.errors import Unreadable
from twinpage.project.git import Git

MAX_FILE_BYTES = 64_000_000
"""Nothing larger is even read. The parser's own limit is lower."""

_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_NOT_OURS = frozenset({"node_modules", "site-packages", "__pycache__"})
_MAX_LINKS = 40


class Tree(Protocol):
    @property
    def paths(self) -> Set[str]:
        """Every file that is not ignored, relative to the root, with `/`."""

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None when there is no such file. Raises Unreadable."""


class WorkTree(Tree):
    """The files on disk. Nothing outside the root is ever read."""

    def __init__(self, root: Path, git: Git | None) -> None:
        self._root = os.path.join(os.path.realpath(root), "")
        self._git = git
        self._folders: dict[str, str] = {}

    @cached_property
    def paths(self) -> Set[str]:
        if self._git is None:
            return frozenset(self._walk())
        listing = self._git.fields("ls-files", "-z", "-t", "-c", "-d", "-o", "--exclude-standard")
        absent = {entry[2:] for entry in listing if entry[0] in "RS"}  # removed, or outside a sparse checkout
        return {entry[2:] for entry in listing} - absent

    def read(self, path: str) -> bytes | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            self._folders[folder] = self._inside(self._root + folder)
        location = f"{self._folders[folder]}/{name}"
        try:
            try:
                return _read_regular(location)
            except OSError as error:
                if error.errno != errno.ELOOP:
                    raise
                return _read_regular(self._inside(location))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Unreadable(
                f"cannot be read: {error.strerror}", "check the file and its permissions"
            ) from error

    def _inside(self, location: str) -> str:
        real = os.path.realpath(location)
        if not os.path.join(real, "").startswith(self._root):
            raise _escapes()
        return real

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = [name for name in subfolders if _is_ours(name)]
            prefix = os.path.join(folder, "")[len(self._root) :].replace(os.sep, "/")
            yield from (prefix + name for name in names)


class CommitTree(Tree):
    """The files of a commit, or of a bare tree such as the result of a merge."""

    def __init__(self, git: Git, revision: str) -> None:
        self._git = git
        self._revision = revision

    @cached_property
    def _entries(self) -> dict[str, str]:
        """For each path, "<mode> <type> <id>"."""
        listing = self._git.fields("ls-tree", "-r", "-z", "--full-tree", self._revision)
        return {path: entry for entry, _, path in (line.partition("\t") for line in listing)}

    @property
    def paths(self) -> Set[str]:
        return self._entries.keys()

    def read(self, path: str) -> bytes | None:
        for _ in range(_MAX_LINKS):
            if path not in self._entries:
                return None
            mode, kind, blob = self._entries[path].split()
            data = self._git.blob(blob) if kind == "blob" else None
            if mode != "120000" or data is None:
                return data
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(data)))
            if path.startswith(("/", "../")):
                raise _escapes()
        raise Unreadable("is a symbolic link that loops", "point the link at a file")


def _read_regular(location: str) -> bytes:
    descriptor = os.open(location, _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(
                "is not a regular file", "replace it with a file, or exclude it in twinpage.toml"
            )
        if status.st_size > MAX_FILE_BYTES:
            raise Unreadable(f"is far too large ({status.st_size:,} bytes)", "exclude it in twinpage.toml")
        chunks = []
        while chunk := os.read(descriptor, status.st_size + 1):
            chunks.append(chunk)
        return b"".join(chunks)
    finally:
        os.close(descriptor)


def _is_ours(folder: str) -> bool:
    return folder == ".twinpage" or not (folder.startswith(".") or folder in _NOT_OURS)


def _escapes() -> Unreadable:
    return Unreadable(
        "is reached through a symbolic link that leaves the repository",
        "replace the link with the file itself, or exclude it in twinpage.toml",
    )
