"""What a git repository says about its files: its settings, its own ignore rules, and what it tracks.

Git itself is not run: it cannot see every file system, and a repository's settings can make it run a program.
"""

import os
import re
from contextlib import suppress
from functools import cached_property

from steadyhand.fs.base import FileSystem
from steadyhand.search.git_index import parse_index

_SECTION = r"\s*\[([^\]]*)\]"
_SETTING = r"""(?x) \s* ([\w-]+) \s* (?: = ( (?: "[^"]*" | [^"\#;] )* ) )?"""  # name = "a value" # comment
_MAX_INCLUDES = 10


class Repository:
    """`top` is the folder with the `.git` entry, and `git_folder` is where that leads."""

    def __init__(self, fs: FileSystem, top: str, git_folder: str) -> None:
        self._fs = fs
        self._top = top
        self._git_folder = git_folder
        # A worktree has an index of its own, but shares the rest with the main one.
        self._common = fs.paths.join(git_folder, _text(fs, fs.paths.join(git_folder, "commondir")).strip())
        base = os.environ.get("XDG_CONFIG_HOME") or fs.paths.join(fs.home(), ".config")
        self._settings = {"core.excludesfile": fs.paths.join(base, "git", "ignore")}
        users = [fs.paths.join(base, "git", "config"), fs.paths.join(fs.home(), ".gitconfig")]
        if "GIT_CONFIG_GLOBAL" in os.environ:
            users = [os.environ["GIT_CONFIG_GLOBAL"]]
        for path in [*users, fs.paths.join(self._common, "config")]:
            self._read_settings(path, _MAX_INCLUDES)

    @property
    def ignores_case(self) -> bool:
        return self._settings.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1")

    @property
    def exclusions(self) -> list[bytes]:
        """The ignore rules that are not in the tree: the repository's, which win, then the user's."""
        users = self._path(self._top, self._settings["core.excludesfile"])
        return [
            _read(self._fs, path) for path in (self._fs.paths.join(self._common, "info", "exclude"), users)
        ]

    @cached_property
    def tracked(self) -> frozenset[str]:
        fs, hash_bytes = self._fs, 32 if self._settings.get("extensions.objectformat") == "sha256" else 20
        paths, shared = parse_index(_read(fs, fs.paths.join(self._git_folder, "index")), hash_bytes)
        if shared:
            paths |= parse_index(_read(fs, fs.paths.join(self._git_folder, shared)), hash_bytes).paths
        return paths

    def _read_settings(self, path: str, depth: int) -> None:
        section = ""
        for line in _text(self._fs, path).splitlines():
            if header := re.match(_SECTION, line):
                section, line = header[1], line[header.end() :]
            if setting := re.match(_SETTING, line):
                key = f"{section}.{setting[1]}".lower()
                value = "true" if setting[2] is None else setting[2].strip().replace('"', "")
                self._settings[key] = value
                if key == "include.path" and depth:
                    self._read_settings(self._path(self._fs.paths.dirname(path), value), depth - 1)

    def _path(self, folder: str, setting: str) -> str:
        path = self._fs.home() + setting[1:] if setting.startswith("~/") else setting
        return str(self._fs.paths.join(folder, path))


def open_repository(fs: FileSystem, folder: str) -> Repository | None:
    git_folder = fs.paths.join(folder, ".git")
    with suppress(OSError, ValueError):
        if not fs.lstat(git_folder):
            return None
        pointer = _text(fs, git_folder)  # In a worktree or a submodule, `.git` is a file.
        if pointer.startswith("gitdir:"):
            git_folder = fs.paths.join(folder, pointer.removeprefix("gitdir:").strip())
        if fs.lstat(fs.paths.join(git_folder, "HEAD")):
            return Repository(fs, folder, git_folder)
    return None


def _read(fs: FileSystem, path: str) -> bytes:
    """Like git, take a file that cannot be read for an empty one."""
    with suppress(OSError, ValueError):
        return fs.read(path)
    return b""


def _text(fs: FileSystem, path: str) -> str:
    return _read(fs, path).decode("utf-8-sig", "surrogateescape")
