"""Read the literal values of a JavaScript, TypeScript or Python file, without running it.

The text is cut into strings, words and signs, and these are nested by their brackets. No more of the grammar
is needed to find a key: in `defineConfig({ srcDir: "docs" })`, the value of `srcDir` is "docs".
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from twinpage.runtime.regex import lazy_regex

UNREAD_ENTRIES = "..."
"""The key under which an object notes that it has entries which cannot be read, such as a spread."""

_TOKEN = lazy_regex(
    r"""
      (?P<comment> //.* | /\*(?s:.*?)\*/ | \#.* )
    | (?P<string> "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | `(?:[^`\\]|\\(?s:.))*+` )
    | [(=:,] [ ]*+ (?= /[^/*\n] ) (?P<pattern> /(?:[^/\\\n\[]|\\.|\[[^\]\n]*+\])++/ )?  # replace(/["(]/
    | [\w$]++ | \n | \S
    """,
    re.VERBOSE,
)
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_BOOLEANS = {"true": True, "True": True, "false": False, "False": False}
_DEEPEST = 100
"""Brackets that nest deeper are taken for plain signs, so that reading a value cannot overflow the stack."""


class Computed(NamedTuple):
    """A value that only running the file would give, such as `path.join(__dirname, "docs")`."""

    strings: tuple[str, ...]


class _String(NamedTuple):
    text: str


class _Bracketed(NamedTuple):
    bracket: str
    parts: list[Any]
    """Words and signs as `str`, and each `_String` and `_Bracketed` between them."""


class Script:
    """A settings file that is a program. A value is a string, a bool, a list, a dict or `Computed`."""

    def __init__(self, text: str) -> None:
        self._top = _nest_tokens(text)

    def values(self, key: str) -> Iterator[Any]:
        """Yield what follows each `key:` and `key =`, the outermost first."""
        groups = deque([self._top])
        while groups:
            parts = groups.popleft().parts
            for position, part in enumerate(parts):
                if isinstance(part, _Bracketed):
                    groups.append(part)
                elif part in (key, _String(key)):
                    match parts[position + 1 :]:
                        case [":" | "=", *rest]:
                            yield _read_value(next(_split(rest, ",;\n"), []))

    def value(self, key: str) -> Any:
        """Return the outermost value of a key, or None if the key is nowhere."""
        return next(self.values(key), None)


def _nest_tokens(text: str) -> _Bracketed:
    """Return the whole file as a group without a bracket."""
    whole = _Bracketed("", [])
    open_groups = [whole]
    for match in _TOKEN.finditer(text):
        if match["comment"]:
            continue
        token = match[0].rstrip(" ")
        group = open_groups[-1]
        if match["string"]:
            is_template = token.startswith("`") and "${" in token
            group.parts.append(token if is_template else _String(token[1:-1]))
        elif token[0] in _CLOSERS and len(open_groups) < _DEEPEST:
            inner = _Bracketed(token[0], [])
            group.parts.append(inner)
            open_groups.append(inner)
        elif token == _CLOSERS.get(group.bracket):
            open_groups.pop()
        elif match["pattern"]:
            group.parts.extend([token[0], match["pattern"]])
        elif token != "\n" or group is whole:  # Only outside brackets does a line end a value.
            group.parts.append(token)
    return whole


def _split(parts: list[Any], separators: str) -> Iterator[list[Any]]:
    """Yield the runs of parts between separators, except empty ones."""
    run: list[Any] = []
    for part in parts:
        is_separator = isinstance(part, str) and part in separators
        if not is_separator:
            run.append(part)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _read_value(parts: list[Any]) -> Any:
    first, *rest = parts or [""]
    if rest and rest[0] not in ("as", "satisfies"):  # A TypeScript type after a value does not change it.
        return Computed(tuple(_find_strings(parts)))
    if isinstance(first, _String):
        return first.text
    if isinstance(first, str):
        return _BOOLEANS.get(first, Computed(()))
    members = _split(first.parts, ",")
    if first.bracket == "{":
        return dict(map(_read_entry, members))
    return [_read_value(member) for member in members]


def _read_entry(parts: list[Any]) -> tuple[str, Any]:
    """Return the key and the value of one entry of an object."""
    key, *rest = parts
    if isinstance(key, _String):
        key = key.text
    if not isinstance(key, str) or key == ".":  # [name]: value, or ...others
        return UNREAD_ENTRIES, Computed(())
    if rest[:1] != [":"]:  # a method, or a name that stands for its variable
        return key, Computed(())
    return key, _read_value(rest[1:])


def _find_strings(parts: list[Any]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, _String):
            yield part.text
        elif isinstance(part, _Bracketed):
            yield from _find_strings(part.parts)
