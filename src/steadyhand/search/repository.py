"""What a git repository says about its files: its settings, its own ignore rules, and what it tracks.

Git itself is not run: it cannot see every file system, and a repository's settings can make it run a program.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from steadyhand.fs.base import FileSystem
from steadyhand.search.git_index import GitIndex, parse_index

_SECTION = r"\s*\[([^\]]*)\]"  # [core]
_SETTING = r"""(?x)
    \s* (?P<name> [\w-]+ ) \s*                             # ignorecase
    (?: = (?P<value> (?: "[^"]*" | [^"\#;] )* ) )?         # = "a value", up to a comment
"""
_MAX_INCLUDES = 10


@dataclass
class Repository:
    """A git repository, as far as it decides which files are searched."""

    fs: FileSystem
    top: str  # The folder with the `.git` entry.
    git_folder: str  # Where that entry leads.
    common_folder: str  # A worktree has an index of its own, but shares the rest with the main one.
    settings: dict[str, str]

    @property
    def ignores_case(self) -> bool:
        return self.settings.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1")

    def read_exclusions(self) -> list[bytes]:
        """Read the ignore rules that are not in the tree: the repository's, which win, then the user's."""
        user_file = _expand_path(self.fs, self.top, self.settings["core.excludesfile"])
        own_file = self.fs.paths.join(self.common_folder, "info", "exclude")
        return [_read_bytes(self.fs, own_file), _read_bytes(self.fs, user_file)]

    @cached_property
    def tracked(self) -> frozenset[str]:
        """The paths of the tracked files and of the folders above them."""
        index = self._read_index("index")
        if index.shared:
            return index.paths | self._read_index(index.shared).paths
        return index.paths

    def _read_index(self, name: str) -> GitIndex:
        hash_bytes = 32 if self.settings.get("extensions.objectformat") == "sha256" else 20
        return parse_index(_read_bytes(self.fs, self.fs.paths.join(self.git_folder, name)), hash_bytes)


def open_repository(fs: FileSystem, folder: str) -> Repository | None:
    """Return the repository whose top is this folder, or None if it is not the top of one."""
    git_folder = fs.paths.join(folder, ".git")
    with suppress(OSError, ValueError):
        if not fs.lstat(git_folder):
            return None
        pointer = _read_text(fs, git_folder)  # In a worktree or a submodule, `.git` is a file.
        if pointer.startswith("gitdir:"):
            git_folder = fs.paths.join(folder, pointer.removeprefix("gitdir:").strip())
        if fs.lstat(fs.paths.join(git_folder, "HEAD")):
            common_name = _read_text(fs, fs.paths.join(git_folder, "commondir")).strip()
            common_folder = fs.paths.join(git_folder, common_name)
            return Repository(fs, folder, git_folder, common_folder, _read_settings(fs, common_folder))
    return None


def _read_settings(fs: FileSystem, common_folder: str) -> dict[str, str]:
    """Read the user's settings, and then the repository's over them."""
    base = os.environ.get("XDG_CONFIG_HOME") or fs.paths.join(fs.home(), ".config")
    settings = {"core.excludesfile": fs.paths.join(base, "git", "ignore")}
    user_files = [fs.paths.join(base, "git", "config"), fs.paths.join(fs.home(), ".gitconfig")]
    if "GIT_CONFIG_GLOBAL" in os.environ:
        user_files = [os.environ["GIT_CONFIG_GLOBAL"]]
    for path in [*user_files, fs.paths.join(common_folder, "config")]:
        settings.update(_read_config_file(fs, path, _MAX_INCLUDES))
    return settings


def _read_config_file(fs: FileSystem, path: str, depth: int) -> dict[str, str]:
    """Read one file's settings, with those of the files that it includes, to this depth."""
    settings = {}
    section = ""
    for line in _read_text(fs, path).splitlines():
        if header := re.match(_SECTION, line):
            section = header[1]
            line = line[header.end() :]
        if setting := re.match(_SETTING, line):
            key = f"{section}.{setting['name']}".lower()
            value = "true" if setting["value"] is None else setting["value"].strip().replace('"', "")
            settings[key] = value
            if key == "include.path" and depth:
                included = _expand_path(fs, fs.paths.dirname(path), value)
                settings.update(_read_config_file(fs, included, depth - 1))
    return settings


def _expand_path(fs: FileSystem, folder: str, setting: str) -> str:
    path = fs.home() + setting[1:] if setting.startswith("~/") else setting
    return str(fs.paths.join(folder, path))


def _read_bytes(fs: FileSystem, path: str) -> bytes:
    """Read a file. As for git, one that cannot be read counts as empty."""
    with suppress(OSError, ValueError):
        return fs.read(path)
    return b""


def _read_text(fs: FileSystem, path: str) -> str:
    return _read_bytes(fs, path).decode("utf-8-sig", "surrogateescape")
