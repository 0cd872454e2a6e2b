"""Read the literal values of a JavaScript, TypeScript or Python file, without running it.

    export default defineConfig({ srcDir: "docs", locales: ["en", "zh"], base: join(root, "site") })

Here `srcDir` is "docs", `locales` is ["en", "zh"], and `base` is `Computed(("site",))`.

That takes very little grammar. `_nest_tokens` cuts the text into strings, words and signs, and nests them by
their brackets. `Script.values` looks in that tree for a key with `:` or `=` after it, and `_read_value` turns
the parts up to the next separator into a value.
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
    # A regular expression is one token, so that the quote and bracket in `split(/["(]/)` open nothing.
    | [(=:,] [ ]*+ (?= /[^/*\n] )                   # After one of these signs, a slash is no division.
      (?P<pattern> /
          (?: [^/\\\n\[] | \\. | \[[^\]\n]*+\] )++  # a plain character, an escape, or a [class]
      / )?
    | [\w$]++                                       # a word
    | \n | \S                                       # the end of a line, or a sign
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
    parts: "list[_Part]"


_Part = str | _String | _Bracketed
"""A word or a sign, a string literal, or a pair of brackets with all that is between them."""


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
                            up_to_separator = next(_split(rest, ",;\n"), [])
                            yield _read_value(up_to_separator)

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
        sign = token[0]  # A regular expression comes in one match with the sign before it.
        group = open_groups[-1]
        if match["string"]:
            is_template = sign == "`" and "${" in token  # Like a variable, it has no literal value.
            group.parts.append(token if is_template else _String(token[1:-1]))
        elif sign in _CLOSERS and len(open_groups) < _DEEPEST:
            inner = _Bracketed(sign, [])
            group.parts.append(inner)
            open_groups.append(inner)
        elif token == _CLOSERS.get(group.bracket):
            open_groups.pop()
        elif match["pattern"]:
            group.parts.extend([sign, match["pattern"]])
        elif token != "\n" or group is whole:  # Only outside brackets does a line end a value.
            group.parts.append(token)
    return whole


def _split(parts: list[_Part], separators: str) -> Iterator[list[_Part]]:
    """Yield the runs of parts between separators, except empty ones."""
    run: list[_Part] = []
    for part in parts:
        is_separator = isinstance(part, str) and part in separators
        if not is_separator:
            run.append(part)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _read_value(parts: list[_Part]) -> Any:
    """Return the value of an expression. Only one that is a single literal can be known."""
    first, *rest = parts or [""]
    is_single = not rest or rest[0] in ("as", "satisfies")  # TypeScript's `"docs" as const` is still "docs".
    if not is_single:
        return Computed(tuple(_find_strings(parts)))
    if isinstance(first, _String):
        return first.text
    if isinstance(first, str):
        return _BOOLEANS.get(first, Computed(()))
    members = _split(first.parts, ",")
    if first.bracket == "{":
        return dict(map(_read_entry, members))
    return [_read_value(member) for member in members]


def _read_entry(parts: list[_Part]) -> tuple[str, Any]:
    """Return the key and the value of one entry of an object."""
    first, *rest = parts
    key = first.text if isinstance(first, _String) else first
    if not isinstance(key, str) or key == ".":  # [name]: value, or ...others
        return UNREAD_ENTRIES, Computed(())
    if rest[:1] != [":"]:  # a method, or a name that stands for its variable
        return key, Computed(())
    return key, _read_value(rest[1:])


def _find_strings(parts: list[_Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, _String):
            yield part.text
        elif isinstance(part, _Bracketed):
            yield from _find_strings(part.parts)
