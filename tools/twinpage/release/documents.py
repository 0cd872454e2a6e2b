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
    """The manifests and lock files of a tree, each parsed once. One that does not exist is empty."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._loaded: dict[str, dict[str, Any] | Refused] = {}
        self._paths_by_name: dict[str, list[str]] = {}

    def find_by_name(self, name: str) -> list[str]:
        """List the files of this name in any folder, less the links from one of them to another."""
        if name not in self._paths_by_name:
            paths = {path for path in self.tree.paths if posixpath.basename(path) == name}
            links = set()
            for path in paths:
                target = self.tree.real_path(path)
                if target != path and target in paths:
                    links.add(path)
            self._paths_by_name[name] = sorted(paths - links)
        return self._paths_by_name[name]

    def read_text(self, path: str, encoding: str | None = None) -> str:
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
                self._loaded[path] = _parse(path, self.read_text(path)) if path in self.tree.paths else {}
            except Refused as refusal:
                self._loaded[path] = refusal
        loaded = self._loaded[path]
        if isinstance(loaded, Refused):
            raise loaded
        return loaded

    def peek(self, path: str) -> dict[str, Any]:
        """Parse a file that may be a template or a broken test fixture, which then counts as empty."""
        try:
            return self.load(path)
        except Refused:
            return {}


def value_at(document: Any, *keys: str | int) -> Any:
    """Return the value that these keys lead to, or None if they lead nowhere."""
    try:
        return reduce(getitem, keys, document)
    except (LookupError, TypeError):
        return None


def text_at(document: Any, *keys: str | int) -> str | None:
    """Return the string at these keys, or None if there is none."""
    value = value_at(document, *keys)
    return value if isinstance(value, str) else None


def table_at(document: Any, *keys: str | int) -> dict[str, Any]:
    """Return the table at these keys, or an empty one."""
    value = value_at(document, *keys)
    return value if isinstance(value, dict) else {}


def list_at(document: Any, *keys: str | int) -> list[Any]:
    """Return the list at these keys, or an empty one."""
    value = value_at(document, *keys)
    return value if isinstance(value, list) else []


def texts_at(document: Any, *keys: str | int) -> list[str]:
    """Return the strings in the list at these keys."""
    return [value for value in list_at(document, *keys) if isinstance(value, str)]


def replace_values(path: str, text: str, values: Mapping[Keys, str]) -> str:
    """Replace the strings at these places in a file's text, and leave every other character as it is.

    An old string may also stand in a comment, or be another package's version. So each mention is marked with
    its offsets, as in "mark52to57_1.2.0", and parsing the marked text shows which mention is the one.
    """
    document = _parse(path, text)
    old_values = {keys: str(value_at(document, *keys)) for keys in values}
    marked_document = _parse(path, _mark_mentions(text, set(old_values.values())))

    edits = set()
    for keys, new in values.items():
        mark = re.match(r"mark(?P<start>\d+)to(?P<end>\d+)_", text_at(marked_document, *keys) or "")
        if mark is None:
            raise Refused(
                f"cannot replace {old_values[keys]} in {path}", "write it as a plain string, with no escapes"
            )
        start = int(mark["start"])
        end = int(mark["end"])
        was_escaped = text[start:end] != old_values[keys]
        edits.add((start, end, _escape(new) if was_escaped else new))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _mark_mentions(text: str, values: set[str]) -> str:
    """Put its offsets before each of these values that stands in quotes, or bare after YAML's ": "."""
    spellings = values | set(map(_escape, values))
    any_value = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    mention = re.compile(rf"""(?m)(?:(?<=["'])|(?<=: ))(?:{any_value})(?=["']|$)""")
    return mention.sub(lambda match: f"mark{match.start()}to{match.end()}_{match[0]}", text)


def _escape(value: str) -> str:
    """Spell a string as it stands between double quotes."""
    return json.dumps(value, ensure_ascii=False)[1:-1]


def _parse(path: str, text: str) -> dict[str, Any]:
    import yaml

    try:
        if path.endswith(".yaml"):  # pnpm may put a document about itself before the project's.
            loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
            documents = list(yaml.load_all(text, loader))
            return dict(documents[-1]) if documents else {}
        if path.endswith("bun.lock"):  # JSON with trailing commas
            return dict(json.loads(re.sub(r",(?=\s*[}\]])", "", text)))
        return dict(json.loads(text)) if path.endswith(".json") else tomllib.loads(text)
    except (ValueError, TypeError, RecursionError, yaml.YAMLError) as error:
        raise Refused(f"cannot read the version in {path}: {error}", "mend that file") from None
