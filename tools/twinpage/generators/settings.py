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


class ProjectFiles(Protocol):
    """A project's files, by their paths from its root."""

    @property
    def paths(self) -> Set[str]: ...

    def read(self, path: str) -> bytes | None: ...


@dataclass(frozen=True)
class GeneratorSettings:
    files: ProjectFiles
    folder: str = ""
    """The site's own folder with a final `/`, or "" for the project's root."""
    paths: tuple[str, ...] = ()
    """The main file first. There are none for a generator that only `twinpage.toml` names."""

    @cached_property
    def text(self) -> str:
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

    def table(self, path: str) -> Mapping[str, Any]:
        """Return the keys of a TOML, JSON or YAML file."""
        parse = {"toml": tomllib.loads, "json": json.loads}.get(path.rpartition(".")[2], read_yaml)
        try:
            return table(parse(self.read(path)))
        except (ValueError, RecursionError):
            return {}

    def below(self, name: object, default: str = "") -> str:
        """Return the path from the root, with a final `/`, of a folder that a setting names."""
        path = posixpath.normpath(self.folder + (name.lstrip("/") if isinstance(name, str) else default))
        return "" if path == "." else f"{path}/"


def read_yaml(text: str) -> Any:
    """Every value is text, and tags such as `!ENV` do nothing. Raises ValueError."""
    import yaml

    # The C loader is ten times as quick, but deep nesting would overflow its stack.
    is_shallow = sum(map(text.count, ("[", "{", "- ", "? "))) < _SAFE_DEPTH
    try:
        return yaml.load(text, yaml.CBaseLoader if is_shallow and yaml.__with_libyaml__ else yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def table(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def flag(value: object, default: bool = False) -> bool:
    words = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
    return words.get(str(value).lower(), default)
