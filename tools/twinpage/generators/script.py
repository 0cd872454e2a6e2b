"""Read the literal values of a JavaScript, TypeScript or Python file, without running it."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from twinpage.runtime.regex import lazy_regex

MORE = "..."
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
_WORDS = {"true": True, "True": True, "false": False, "False": False}
_DEEPEST = 100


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
        self._top = _grouped(text)

    def values(self, key: str) -> Iterator[Any]:
        """Yield what follows each `key:` and `key =`, the outermost first."""
        groups = deque([self._top])
        while groups:
            parts = groups.popleft().parts
            for position, part in enumerate(parts):
                if isinstance(part, _Bracketed):
                    groups.append(part)
                elif part in (key, _String(key)) and parts[position + 1 : position + 2] in ([":"], ["="]):
                    yield _value(next(_split(parts[position + 2 :], ",;\n"), []))

    def value(self, key: str) -> Any:
        return next(self.values(key), None)


def _grouped(text: str) -> _Bracketed:
    groups = [_Bracketed("", [])]
    for match in _TOKEN.finditer(text):
        token, parts = match[0].rstrip(" "), groups[-1].parts
        if match["comment"]:
            continue
        if match["string"]:
            parts.append(token if token[0] == "`" and "${" in token else _String(token[1:-1]))
        elif token[0] in _CLOSERS and len(groups) < _DEEPEST:
            groups.append(_Bracketed(token[0], []))
            parts.append(groups[-1])
        elif token == _CLOSERS.get(groups[-1].bracket):
            groups.pop()
        elif match["pattern"]:
            parts += token[0], match["pattern"]
        elif token != "\n" or len(groups) == 1:  # only outside brackets does a line end a value
            parts.append(token)
    return groups[0]


def _split(parts: list[Any], signs: str) -> Iterator[list[Any]]:
    piece: list[Any] = []
    for part in [*parts, signs[0]]:
        if not (isinstance(part, str) and part in signs):
            piece.append(part)
        elif piece:
            yield piece
            piece = []


def _value(parts: list[Any]) -> Any:
    first = parts[0] if parts else ""
    if parts[1:] and parts[1] not in ("as", "satisfies"):
        return Computed(tuple(_strings(parts)))
    if isinstance(first, _String):
        return first.text
    if isinstance(first, str):
        return _WORDS.get(first, Computed(()))
    if first.bracket == "{":
        return dict(map(_entry, _split(first.parts, ",")))
    return [_value(item) for item in _split(first.parts, ",")]


def _entry(parts: list[Any]) -> tuple[str, Any]:
    key = parts[0].text if isinstance(parts[0], _String) else parts[0]
    if not isinstance(key, str) or key == ".":
        return MORE, Computed(())
    return key, _value(parts[2:]) if parts[1:2] == [":"] else Computed(())


def _strings(parts: list[Any]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, _String):
            yield part.text
        elif isinstance(part, _Bracketed):
            yield from _strings(part.parts)
