"""The one test that every read and write passes.

Anyone who can commit can add a symbolic link. So a link is followed only to a file that is inside the
repository, outside `.git`, and not ignored.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from pathlib import Path
from typing import Protocol

from twinpage.git.guarded import GuardedGit
from twinpage.git.repository import Git
from twinpage.messages.errors import Unreadable

REPLACE_THE_LINK = "replace the link with a real file or folder, or remove it"

_MOST_LINKS = 40  # in one path, as on Linux
_NOT_OURS = frozenset({"node_modules", "site-packages", "__pycache__"})


class OwnFiles(Protocol):
    """A project's files, on disk or in a commit. Paths are relative to the root, with `/`."""

    @property
    def paths(self) -> Set[str]:
        """Every file that is not ignored. A symbolic link and a submodule each count as one file."""

    @cached_property
    def folders(self) -> Set[str]:
        """Every folder that holds one of `paths`. The root is "."."""
        return folders_of(self.paths)

    def read_link(self, path: str) -> str | None:
        """Return the text of the symbolic link at `path`, or None if there is none."""
        return None

    def is_ignored(self, path: str) -> bool:
        """Whether something is at `path` that is no part of the project."""
        return False

    def holds(self, path: str) -> bool:
        """Whether `path` is one of the project's files, or a folder with some."""
        return path in self.paths or path in self.folders

    def closed_folder(self, path: str) -> str | None:
        """Return the submodule or linked folder that holds `path`, since git lists nothing in it."""
        while path := path.rpartition("/")[0]:
            if path in self.paths or f"{path}/" in self.paths:
                return path
        return None

    def follow(self, path: str) -> str:
        """Return where `path` stands once its links are followed. Raises Unreadable if one may not be."""
        path = posixpath.normpath(path)
        if _is_outside(path) or _is_gits_own(path):
            raise Unreadable("is outside the project's own files", "name a path inside it, and outside .git")
        folder, _, name = path.rpartition("/")
        real = self._step(self._real_folder(folder), name, is_last=True)
        if real != path and self.is_ignored(real):
            raise _leads_to_ignored(real)
        return real

    @cached_property
    def _real_folders(self) -> dict[str, str]:
        return {}

    def _real_folder(self, folder: str) -> str:
        """Follow the links on the way to a folder, once for all its files."""
        if folder not in self._real_folders:
            real = ""
            for name in folder.split("/") if folder else ():
                real = self._step(real, name, is_last=False)
            self._real_folders[folder] = real
        return self._real_folders[folder]

    def _step(self, folder: str, name: str, *, is_last: bool) -> str:
        path = f"{folder}/{name}" if folder else name
        return path if self.read_link(path) is None else self._destination(path, is_last=is_last)

    def _destination(self, link: str, *, is_last: bool) -> str:
        real = self._resolve(link)
        if not real or link.startswith(f"{real}/"):  # a folder that holds the link is a circle too
            fault = "goes round in a circle"
        elif _is_outside(real):
            fault = "leaves the repository"
        elif _is_gits_own(real):
            fault = "leads into git's own folder"
        elif not self.holds(real):
            fault = f"leads to {real}, which is ignored or does not exist"
        else:
            return real
        place = "is" if is_last else f"lies in {link},"
        raise Unreadable(f"{place} a symbolic link that {fault}", REPLACE_THE_LINK)

    def _resolve(self, link: str) -> str | None:
        """Follow a link one name at a time, as the system does, but look at nothing outside the root."""
        real, waiting, links = "", link.split("/"), 0
        while waiting and not _is_outside(real):
            step = posixpath.normpath(posixpath.join(real, waiting.pop(0)))
            text = self.read_link(step)
            if text is None:
                real = "" if step == "." else step
            elif text.startswith("/"):
                return text
            elif (links := links + 1) > _MOST_LINKS:
                return None
            else:
                waiting[:0] = text.split("/")
        return real


class FilesOnDisk(OwnFiles):
    """The files of a work tree, as they were when each was first asked about."""

    def __init__(self, root: Path, git: Git | None) -> None:
        self._root = os.path.join(os.path.realpath(root), "")
        self._git = git
        self._links: dict[str, str | None] = {}
        self._submodules: dict[str, FilesOnDisk] = {}

    @cached_property
    def paths(self) -> Set[str]:
        return self._git.files_on_disk() if self._git else frozenset(self._walk())

    def read_link(self, path: str) -> str | None:
        if path not in self._links:
            try:
                text = os.readlink(self._root + path)
            except OSError:
                self._links[path] = None
            else:
                folder = os.path.dirname(self._root + path)
                if os.path.isabs(text):
                    text = os.path.relpath(os.path.realpath(text), folder)
                self._links[path] = text.replace(os.sep, "/")
        return self._links[path]

    def is_ignored(self, path: str) -> bool:
        return os.path.lexists(self._root + path) and not self.holds(path)

    def holds(self, path: str) -> bool:
        if self._git is None:  # nothing says what is ignored, so hidden files such as `.env` count as that
            return _is_ours(posixpath.basename(path)) and super().holds(path)
        if (folder := self.closed_folder(path)) and os.path.lexists(f"{self._root}{folder}/.git"):
            if folder not in self._submodules:
                self._submodules[folder] = files_at(Path(self._root, folder))
            return self._submodules[folder].holds(path.removeprefix(f"{folder}/"))
        return super().holds(path)

    def follow_to_write(self, path: str) -> str:
        """Like `follow`, and a link may not lead to a new file that git would ignore either."""
        real = self.follow(path)
        if real != path and real not in self.paths and self._git and self._git.first_ignored([real]):
            raise _leads_to_ignored(real)
        return real

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._root):
            links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
            subfolders[:] = filter(_is_ours, subfolders)
            prefix = os.path.join(folder, "")[len(self._root) :].replace(os.sep, "/")
            yield from (prefix + name for name in (*names, *links))


def files_at(root: Path) -> FilesOnDisk:
    """Return the files of the work tree at `root`, which may be someone else's and so runs no hook."""
    git_folder = root / ".git"
    return FilesOnDisk(root, GuardedGit(root, git_folder) if git_folder.exists() else None)


def folders_of(paths: Iterable[str]) -> set[str]:
    folders = {"."}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def _is_outside(path: str) -> bool:
    return path == ".." or path.startswith(("/", "../"))


def _is_gits_own(path: str) -> bool:
    return ".git" in path.lower().split("/")


def _leads_to_ignored(real: str) -> Unreadable:
    return Unreadable(f"leads through a symbolic link to {real}, which is ignored", REPLACE_THE_LINK)


def _is_ours(name: str) -> bool:
    return name == ".twinpage" or not (name.startswith(".") or name in _NOT_OURS)
