"""The values of TOML front matter. `tomllib` checks and decodes them, but does not say where they stand."""

import re
import tomllib
from collections.abc import Iterator

from twinpage.markdown.frontmatter.entry import Entry, InvalidFrontMatter
from twinpage.runtime.regex import lazy_regex

_STRING = b"|".join(
    [
        rb'"""(?:[^\\]|\\.)*?"{3,5}',
        rb"'''.*?'{3,5}",
        rb'"(?:[^"\\]|\\.)*+"',
        rb"'[^']*+'",
    ]
)
_KEY = rb"(?:[\w. \t-]|%b)++" % _STRING
_COMMENT = rb"#[^\n]*"
_TABLE_HEADER = rb"\[\[?(?P<table>%b)\]\]?" % _KEY
_ASSIGNMENT = rb"(?P<key>%b)=[ \t]*" % _KEY
_BARE_VALUE = rb"""[^\s\[\]{}"'#][^\n\[\]{}"'#]*"""
_STATEMENT = lazy_regex(b"|".join([_COMMENT, _TABLE_HEADER, _ASSIGNMENT]), re.DOTALL)
_TOKEN = lazy_regex(b"|".join([_STRING, _COMMENT, rb"[\[\]{}]", _BARE_VALUE]), re.DOTALL)


def read_entries(text: str) -> Iterator[Entry]:
    """Yield the values of a TOML text. Raises `InvalidFrontMatter`."""
    _validate(text)
    data = text.encode()
    table = ""
    position = 0
    while statement := _STATEMENT.search(data, position):
        position = statement.end()
        if statement["table"]:
            table = _key_name(statement["table"]) + "."
        elif statement["key"]:
            start = position
            position = _value_end(data, start)
            value = data[start:position].decode()
            if value.startswith(("'", '"')):
                value = tomllib.loads(f"value = {value}")["value"]
            yield Entry(table + _key_name(statement["key"]), value, start, position)


def _validate(text: str) -> None:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")  # "(at line 2, column 5)" or "(at end of document)"
        number = re.search(r"\d+", place)
        line = int(number[0]) if number else text.count("\n")
        raise InvalidFrontMatter(reason[:1].lower() + reason[1:], line) from None
    except RecursionError:
        raise InvalidFrontMatter("it is nested too deeply", 1) from None


def _key_name(key: bytes) -> str:
    return key.decode().strip().strip("\"'")


def _value_end(data: bytes, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(data, start):
        if token[0] in (b"[", b"{"):
            depth += 1
        elif token[0] in (b"]", b"}"):
            depth -= 1
        if depth == 0:
            return token.start() + len(token[0].rstrip())
    return len(data)
