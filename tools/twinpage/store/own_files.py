"""Decide whether a symbolic link may be followed. Every read and write passes this one test.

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
_TOOL_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})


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
        """Tell whether something is at `path` that is no part of the project."""
        return False

    def holds(self, path: str) -> bool:
        """Tell whether `path` is one of the project's files, or a folder with some."""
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
        if _is_outside(path) or _is_in_git_folder(path):
            raise Unreadable("is outside the project's own files", "name a path inside it, and outside .git")
        folder, _, name = path.rpartition("/")
        real = self._follow_name(self._follow_folder(folder), name, is_last=True)
        if real != path and self.is_ignored(real):
            raise _ignored_destination_error(real)
        return real

    @cached_property
    def _real_folders(self) -> dict[str, str]:
        return {}

    def _follow_folder(self, folder: str) -> str:
        """Follow the links on the way to a folder, once for all its files."""
        if folder not in self._real_folders:
            real = ""
            for name in folder.split("/") if folder else ():
                real = self._follow_name(real, name, is_last=False)
            self._real_folders[folder] = real
        return self._real_folders[folder]

    def _follow_name(self, folder: str, name: str, *, is_last: bool) -> str:
        path = f"{folder}/{name}" if folder else name
        return path if self.read_link(path) is None else self._follow_link(path, is_last=is_last)

    def _follow_link(self, link: str, *, is_last: bool) -> str:
        """Return where a link leads, or raise Unreadable with the reason why it may not be followed."""
        real = self._resolve(link)
        if not real or link.startswith(f"{real}/"):  # a folder that holds the link is a circle too
            fault = "goes round in a circle"
        elif _is_outside(real):
            fault = "leaves the repository"
        elif _is_in_git_folder(real):
            fault = "leads into git's own folder"
        elif not self.holds(real):
            fault = f"leads to {real}, which is ignored or does not exist"
        else:
            return real
        place = "is" if is_last else f"lies in {link},"
        raise Unreadable(f"{place} a symbolic link that {fault}", REPLACE_THE_LINK)

    def _resolve(self, link: str) -> str | None:
        """Follow a link one name at a time, as the system does, but look at nothing outside the root.

        Return None for a circle of links.
        """
        real = ""
        remaining_names = link.split("/")
        links_followed = 0
        while remaining_names and not _is_outside(real):
            path = posixpath.normpath(posixpath.join(real, remaining_names.pop(0)))
            destination = self.read_link(path)
            if destination is None:
                real = "" if path == "." else path
                continue
            if destination.startswith("/"):
                return destination
            links_followed += 1
            if links_followed > _MOST_LINKS:
                return None
            remaining_names = destination.split("/") + remaining_names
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
        """Return the text of the symbolic link at `path`, made relative, or None if there is no link."""
        if path not in self._links:
            self._links[path] = _read_relative_link(self._root + path)
        return self._links[path]

    def is_ignored(self, path: str) -> bool:
        """Tell whether something exists at `path` that is no part of the project."""
        return os.path.lexists(self._root + path) and not self.holds(path)

    def holds(self, path: str) -> bool:
        """Tell whether `path` is a file or folder of the project, or of a submodule that is checked out."""
        if self._git is None:  # nothing says what is ignored, so hidden files such as `.env` count as that
            return _is_project_name(posixpath.basename(path)) and super().holds(path)
        folder = self.closed_folder(path)
        if folder and os.path.lexists(f"{self._root}{folder}/.git"):
            if folder not in self._submodules:
                self._submodules[folder] = files_at(Path(self._root, folder))
            return self._submodules[folder].holds(path.removeprefix(f"{folder}/"))
        return super().holds(path)

    def follow_to_write(self, path: str) -> str:
        """Do as `follow` does, and also refuse a link to a new file that git would ignore."""
        real = self.follow(path)
        is_new_behind_link = real != path and real not in self.paths
        if is_new_behind_link and self._git and self._git.first_ignored([real]):
            raise _ignored_destination_error(real)
        return real

    def _walk(self) -> Iterator[str]:
        """List the files without git. As in git's list, a link to a folder counts as a file."""
        for folder, subfolders, names in os.walk(self._root):
            links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
            subfolders[:] = filter(_is_project_name, subfolders)
            prefix = os.path.join(folder, "")[len(self._root) :].replace(os.sep, "/")
            yield from (prefix + name for name in (*names, *links))


def files_at(root: Path) -> FilesOnDisk:
    """Return the files of the work tree at `root`, which may be someone else's and so runs no hook."""
    git_folder = root / ".git"
    return FilesOnDisk(root, GuardedGit(root, git_folder) if git_folder.exists() else None)


def folders_of(paths: Iterable[str]) -> set[str]:
    """Return every folder that holds one of these paths, at any depth. The root is ".", as in `posixpath`."""
    folders = {"."}
    for folder in {path.rpartition("/")[0] for path in paths}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def _read_relative_link(location: str) -> str | None:
    try:
        destination = os.readlink(location)
    except OSError:
        return None
    if os.path.isabs(destination):
        destination = os.path.relpath(os.path.realpath(destination), os.path.dirname(location))
    return destination.replace(os.sep, "/")


def _is_outside(path: str) -> bool:
    return path == ".." or path.startswith(("/", "../"))


def _is_in_git_folder(path: str) -> bool:
    return ".git" in path.lower().split("/")


def _ignored_destination_error(real: str) -> Unreadable:
    return Unreadable(f"leads through a symbolic link to {real}, which is ignored", REPLACE_THE_LINK)


def _is_project_name(name: str) -> bool:
    return name == ".twinpage" or not (name.startswith(".") or name in _TOOL_FOLDERS)
