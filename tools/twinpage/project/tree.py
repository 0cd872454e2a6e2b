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
from twinpage.git.repository import Git

MAX_FILE_BYTES = 64_000_000
"""Nothing larger is even read. The parser's own limit is lower."""

_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_NOT_OURS = frozenset({"node_modules", "site-packages", "__pycache__"})
_MAX_LINKS = 40
_LINK = "120000"  # git's mode for a symbolic link


class Tree(Protocol):
    @property
    def paths(self) -> Set[str]:
        """Every file that is not ignored, relative to the root, with `/`."""

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None when there is no such file. Raises Unreadable."""

    def real_path(self, path: str) -> str:
        """Where the file stands, if `path` is a symbolic link to it, and otherwise `path`."""
        return path

    def blob_id(self, path: str) -> str:
        """Git's name for the file's content, or "" if it has none yet."""
        return ""

    def closed_folder(self, path: str) -> str | None:
        """The submodule or linked folder that holds `path`. Git lists it as one file, and nothing in it."""
        while path := posixpath.dirname(path):
            if path in self.paths or f"{path}/" in self.paths:
                return path
        return None


class WorkTree(Tree):
    """The files on disk. Nothing outside the root is ever read."""

    def __init__(self, root: Path, git: Git | None) -> None:
        self._root = os.path.join(os.path.realpath(root), "")
        self._git = git
        self._folders: dict[str, str] = {}

    @cached_property
    def paths(self) -> Set[str]:
        return self._git.files_on_disk() if self._git else frozenset(self._walk())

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
            git = self._git if path in self.paths else None  # a sparse checkout lists what it leaves out
            return git.content(git.left_out[path]) if git and path in git.left_out else None
        except OSError as error:
            raise Unreadable(
                f"cannot be read: {error.strerror}", "check the file and its permissions"
            ) from error

    def real_path(self, path: str) -> str:
        location = self._root + path
        return os.path.realpath(location).removeprefix(self._root) if os.path.islink(location) else path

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
        return self._git.tree_entries(self._revision)

    @property
    def paths(self) -> Set[str]:
        return self._entries.keys()

    @cached_property
    def links(self) -> list[str]:
        """The paths that are symbolic links."""
        return [path for path, entry in self._entries.items() if entry.startswith(_LINK)]

    def read(self, path: str) -> bytes | None:
        path = self.real_path(path)
        if path.startswith(("/", "../")):
            raise _escapes()
        if self._entries.get(path, "").startswith(_LINK):
            raise Unreadable("is a symbolic link that loops", "point the link at a file")
        blob = self.blob_id(path)
        return self._git.content(blob) if blob else None

    def real_path(self, path: str) -> str:
        for _ in range(_MAX_LINKS):
            link = path if path in self._entries else self.closed_folder(path)
            if not (link and self._entries[link].startswith(_LINK)):
                break
            leads_to = os.fsdecode(self._git.content(self._entries[link].split()[2]))
            path = posixpath.normpath(posixpath.join(posixpath.dirname(link), leads_to) + path[len(link) :])
        return path

    def blob_id(self, path: str) -> str:
        _, kind, blob = self._entries.get(self.real_path(path), "- - -").split()
        return blob if kind == "blob" else ""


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
