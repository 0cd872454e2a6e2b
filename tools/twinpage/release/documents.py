"""Manifests and lock files as data: reading them, and replacing strings with every other byte as it was."""

import json
import posixpath
import re
import tomllib
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from typing import Any

from twinpage.markdown.encoding import decode, decode_utf8
from twinpage.messages.errors import Refused, Unreadable
from twinpage.project.tree import Tree

Keys = tuple[str | int, ...]
"""The way to one value of a TOML, JSON or YAML document."""


class Documents:
    """Parses each file once. One that does not exist is empty."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._loaded: dict[str, dict[str, Any] | Refused] = {}
        self._named: dict[str, list[str]] = {}

    def named(self, name: str) -> list[str]:
        """List the files of this name in any folder, less the links from one of them to another."""
        if name not in self._named:
            paths = {path for path in self.tree.paths if posixpath.basename(path) == name}
            links = {path for path in paths if (real := self.tree.real_path(path)) != path and real in paths}
            self._named[name] = sorted(paths - links)
        return self._named[name]

    def text(self, path: str, encoding: str | None = None) -> str:
        """Read a file. A manifest takes no `encoding`, since its tools read only UTF-8."""
        if path not in self.tree.paths:
            return ""
        try:
            data = self.tree.read(path) or b""
            return decode(data, encoding)[0] if encoding else decode_utf8(data)
        except Unreadable as error:
            raise Refused(f"{path} {error.message}", error.help) from None

    def load(self, path: str) -> dict[str, Any]:
        """Parse a file that the release depends on, or stop the release."""
        if path not in self._loaded:
            try:
                self._loaded[path] = _parsed(path, self.text(path)) if path in self.tree.paths else {}
            except Refused as refusal:
                self._loaded[path] = refusal
        if isinstance(loaded := self._loaded[path], Refused):
            raise loaded
        return loaded

    def peek(self, path: str) -> dict[str, Any]:
        """Parse a file that may be a template or a broken test fixture, which then counts as empty."""
        try:
            return self.load(path)
        except Refused:
            return {}


def at(document: Any, *keys: str | int) -> Any:
    try:
        return reduce(getitem, keys, document)
    except (LookupError, TypeError):
        return None


def text_at(document: Any, *keys: str | int) -> str | None:
    return value if isinstance(value := at(document, *keys), str) else None


def table_at(document: Any, *keys: str | int) -> dict[str, Any]:
    return value if isinstance(value := at(document, *keys), dict) else {}


def list_at(document: Any, *keys: str | int) -> list[Any]:
    return value if isinstance(value := at(document, *keys), list) else []


def texts_at(document: Any, *keys: str | int) -> list[str]:
    return [value for value in list_at(document, *keys) if isinstance(value, str)]


def with_values(path: str, text: str, values: Mapping[Keys, str]) -> str:
    """Replace the strings at these places.

    An old string may also stand in a comment, or be another package's version. So each mention gets its
    offset as a mark, and parsing the marked text shows which mention is the one.
    """
    document = _parsed(path, text)
    old_values = {keys: str(at(document, *keys)) for keys in values}
    spellings = {spelling for old in old_values.values() for spelling in (old, _escaped(old))}
    choices = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    mention = re.compile(rf"""(?m)(?:(?<=["'])|(?<=: ))(?:{choices})(?=["']|$)""")
    marked = _parsed(path, mention.sub(lambda found: f"mark{found.start()}to{found.end()}_{found[0]}", text))

    edits = []
    for keys, new in values.items():
        mark = re.match(r"mark(\d+)to(\d+)_", text_at(marked, *keys) or "")
        if mark is None:
            raise Refused(
                f"cannot replace {old_values[keys]} in {path}", "write it as a plain string, with no escapes"
            )
        start, end = int(mark[1]), int(mark[2])
        edits.append((start, end, new if text[start:end] == old_values[keys] else _escaped(new)))
    for start, end, new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _escaped(value: str) -> str:
    """Spell a string as it stands between double quotes."""
    return json.dumps(value, ensure_ascii=False)[1:-1]


def _parsed(path: str, text: str) -> dict[str, Any]:
    import yaml

    try:
        if path.endswith(".yaml"):  # pnpm may put a document about itself before the project's.
            loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
            return dict([{}, *yaml.load_all(text, loader)][-1])
        if path.endswith("bun.lock"):  # JSON with trailing commas
            return dict(json.loads(re.sub(r",(?=\s*[}\]])", "", text)))
        return dict(json.loads(text)) if path.endswith(".json") else tomllib.loads(text)
    except (ValueError, TypeError, RecursionError, yaml.YAMLError) as error:
        raise Refused(f"cannot read the version in {path}: {error}", "mend that file") from None
