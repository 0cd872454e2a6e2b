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

# Follow no link that was put there after the test, and do not wait on a pipe. No system has all the flags.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_LINK_MODE = "120000"  # git's mode for a symbolic link


class Tree(OwnFiles, Protocol):
    """A set of files that can be read, each by its path from the root."""

    def __hash__(self) -> int:
        """A tree's paths never change, so what is worked out from them may be cached by its identity."""
        return id(self)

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
        """Return a file's bytes, from git if a sparse checkout leaves it out. Raises Unreadable."""
        real = self.follow(path)
        try:
            return _read_regular_file(self._root + real)
        except (FileNotFoundError, NotADirectoryError):
            if real in self.paths and self._git and real in self._git.left_out:
                return self._git.content(self._git.left_out[real])
            return None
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
        """For each path, git's "<mode> <type> <id>"."""
        return self._git.tree_entries(self._revision)

    @property
    def paths(self) -> Set[str]:
        return self._entries.keys()

    @cached_property
    def links(self) -> list[str]:
        """The paths that are symbolic links."""
        return [path for path, entry in self._entries.items() if entry.startswith(_LINK_MODE)]

    def read_link(self, path: str) -> str | None:
        """Return the text of the symbolic link at `path`, which git stores as the file's content."""
        if not self._entries.get(path, "").startswith(_LINK_MODE):
            return None
        return os.fsdecode(self._git.content(self._blob_at(path)))

    def holds(self, path: str) -> bool:
        """Tell whether `path` is a file or folder of the commit, or lies in one of its submodules.

        A commit does not say what its submodules hold, and nothing in them can be read from it.
        """
        folder = self.closed_folder(path)
        if folder is None:
            return super().holds(path)
        _, kind, _ = self._entries[folder].split()
        return kind == "commit"

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes from git's store, or None if there is no such file. Raises Unreadable."""
        blob = self._blob_at(self.follow(path))
        return self._git.content(blob) if blob else None

    def blob_id(self, path: str) -> str:
        """Return git's name for a file's content, or "" if there is no such file."""
        return self._blob_at(self.real_path(path))

    def _blob_at(self, path: str) -> str:
        _, kind, blob = self._entries.get(path, "- - -").split()
        return blob if kind == "blob" else ""


class EditedTree(Tree):
    """Another tree as it will be once some files are written. None removes a file."""

    def __init__(self, tree: Tree, files: Mapping[str, bytes | None]) -> None:
        self._tree = tree
        self._files = files

    @cached_property
    def paths(self) -> Set[str]:
        removed = {path for path, data in self._files.items() if data is None}
        return frozenset(self._tree.paths | self._files.keys()) - removed

    def read_link(self, path: str) -> str | None:
        """Return the text of a symbolic link in the other tree. A write makes no links."""
        return self._tree.read_link(path)

    def is_ignored(self, path: str) -> bool:
        """Tell whether the other tree ignores a path that is not among those to be written."""
        return path not in self._files and self._tree.is_ignored(path)

    def read(self, path: str) -> bytes | None:
        """Return the bytes that a file will have, or None if it will not exist. Raises Unreadable."""
        return self._files[path] if path in self._files else self._tree.read(path)


def _read_regular_file(location: str) -> bytes:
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
