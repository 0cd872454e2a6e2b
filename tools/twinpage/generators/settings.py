"""The settings files of one site. What cannot be read counts as not said."""

import json
import posixpath
import tomllib
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from twinpage.generators.script import Script
from twinpage.messages.errors import Unreadable

_SAFE_DEPTH = 2000
"""A YAML file with fewer brackets and list items than this cannot nest too deeply for the C loader."""
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ProjectFiles(Protocol):
    """A project's files, by their paths from its root."""

    @property
    def paths(self) -> Set[str]: ...

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes, or None when there is no such file. Raises Unreadable."""


@dataclass(frozen=True)
class GeneratorSettings:
    """The files that configure one site."""

    files: ProjectFiles
    folder: str = ""
    """The site's own folder with a final `/`, or "" for the project's root."""
    paths: tuple[str, ...] = ()
    """The main file first. There are none for a generator that only `twinpage.toml` names."""

    @cached_property
    def text(self) -> str:
        """The text of all of them."""
        return "\n".join(map(self.read, self.paths))

    @cached_property
    def script(self) -> Script:
        return Script(self.text)

    def read(self, path: str) -> str:
        """Return a file's text. Names and paths in settings are nearly all ASCII, so no byte is refused."""
        try:
            data = self.files.read(path) if path in self.files.paths else None
        except Unreadable:
            return ""
        return (data or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")

    def read_table(self, path: str) -> Mapping[str, Any]:
        """Return the keys of a TOML, JSON or YAML file."""
        ending = path.rpartition(".")[2]
        parse = {"toml": tomllib.loads, "json": json.loads}.get(ending, read_yaml)
        try:
            return as_table(parse(self.read(path)))
        except (ValueError, RecursionError):
            return {}

    def resolve_folder(self, setting: object, default: str = "") -> str:
        """Return the path from the root, with a final `/`, of a folder that is named from the site's own.

        A setting that is no string stands for `default`.
        """
        name = setting.lstrip("/") if isinstance(setting, str) else default
        path = posixpath.normpath(self.folder + name)
        return "" if path == "." else f"{path}/"


def read_yaml(text: str) -> Any:
    """Parse YAML, with every value as text and no effect from tags such as `!ENV`. Raises ValueError."""
    import yaml

    # The C loader is ten times as quick, but deep nesting would overflow its stack.
    is_shallow = sum(map(text.count, ("[", "{", "- ", "? "))) < _SAFE_DEPTH
    loader = yaml.CBaseLoader if is_shallow and yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def as_table(value: object) -> Mapping[str, Any]:
    """Return a setting if it is a table, and else an empty one."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """Return a setting if it is a list, and else an empty one."""
    return value if isinstance(value, list) else []


def as_string(value: object) -> str:
    """Return a setting if it is a string, and else an empty one."""
    return value if isinstance(value, str) else ""


def as_flag(value: object, default: bool = False) -> bool:
    """Return what a setting such as `true` or `off` means, or `default` if it is no such word."""
    return _FLAGS.get(str(value).lower(), default)
