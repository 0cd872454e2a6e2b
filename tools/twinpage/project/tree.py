"""The files of a project, on disk or in a commit."""

import os
import stat
from collections.abc import Mapping, Set
from functools import cached_property
from typing import Protocol

from twinpage.git.repository import Git
from twinpage.messages.errors import Unreadable
from twinpage.store.own_files import FilesOnDisk, OwnFiles

MAX_FILE_BYTES = 64_000_000
"""Nothing larger is even read. The parser's own limit is lower."""

_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_LINK = "120000"  # git's mode for a symbolic link


class Tree(OwnFiles, Protocol):
    def read(self, path: str) -> bytes | None:
        """Return the file's bytes, or None when there is no such file. Raises Unreadable."""

    def real_path(self, path: str) -> str:
        """Return where the file stands. A symbolic link that may not be followed stands where it is."""
        try:
            return self.follow(path)
        except Unreadable:
            return path

    def blob_id(self, path: str) -> str:
        """Return git's name for the file's content, or "" if it has none yet."""
        return ""


class WorkTree(FilesOnDisk, Tree):
    """The files on disk."""

    def read(self, path: str) -> bytes | None:
        real = self.follow(path)
        try:
            return _read_regular(self._root + real)
        except (FileNotFoundError, NotADirectoryError):
            git = self._git if real in self.paths else None  # a sparse checkout lists what it leaves out
            return git.content(git.left_out[real]) if git and real in git.left_out else None
        except OSError as error:
            raise Unreadable(
                f"cannot be read: {error.strerror}", "check the file and its permissions"
            ) from error


class CommitTree(Tree):
    """The files of a commit, or of a bare tree such as the result of a merge."""

    def __init__(self, git: Git, revision: str) -> None:
        self._git = git
        self._revision = revision

    @cached_property
    def _entries(self) -> dict[str, str]:
        return self._git.tree_entries(self._revision)

    @property
    def paths(self) -> Set[str]:
        return self._entries.keys()

    @cached_property
    def links(self) -> list[str]:
        """The paths that are symbolic links."""
        return [path for path, entry in self._entries.items() if entry.startswith(_LINK)]

    def read_link(self, path: str) -> str | None:
        entry = self._entries.get(path, "")
        return os.fsdecode(self._git.content(entry.split()[2])) if entry.startswith(_LINK) else None

    def holds(self, path: str) -> bool:
        """A commit does not say what its submodules hold, and nothing in them can be read from it."""
        folder = self.closed_folder(path)
        return super().holds(path) if folder is None else " commit " in self._entries[folder]

    def read(self, path: str) -> bytes | None:
        blob = self._blob_at(self.follow(path))
        return self._git.content(blob) if blob else None

    def blob_id(self, path: str) -> str:
        return self._blob_at(self.real_path(path))

    def _blob_at(self, path: str) -> str:
        _, kind, blob = self._entries.get(path, "- - -").split()
        return blob if kind == "blob" else ""


class EditedTree(Tree):
    """Another tree as it will be once some files are written. None removes a file."""

    def __init__(self, tree: Tree, files: Mapping[str, bytes | None]) -> None:
        self._tree, self._files = tree, files

    @cached_property
    def paths(self) -> Set[str]:
        removed = {path for path, data in self._files.items() if data is None}
        return frozenset(self._tree.paths | self._files.keys()) - removed

    def read_link(self, path: str) -> str | None:
        return self._tree.read_link(path)

    def is_ignored(self, path: str) -> bool:
        return path not in self._files and self._tree.is_ignored(path)

    def read(self, path: str) -> bytes | None:
        return self._files[path] if path in self._files else self._tree.read(path)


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
