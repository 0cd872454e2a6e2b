"""The values of TOML front matter. `tomllib` checks and decodes them, but does not say where they stand."""

import re
import tomllib
from collections.abc import Iterator

from twinpage.markdown.frontmatter.entry import Entry, Invalid
from twinpage.runtime.regex import lazy_regex

_STRING = rb'''"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+\''''
_KEY = rb"(?:[\w. \t-]|%b)++" % _STRING
_STATEMENT = lazy_regex(rb"#[^\n]*|\[\[?(?P<table>%b)\]\]?|(?P<key>%b)=[ \t]*" % (_KEY, _KEY), re.DOTALL)
_TOKEN = lazy_regex(rb"%b|#[^\n]*|[\[\]{}]|[^\s\[\]{}\"'#][^\n\[\]{}\"'#]*" % _STRING, re.DOTALL)


def entries(text: str) -> Iterator[Entry]:
    """Raises Invalid."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line = re.search(r"\d+", place)
        raise Invalid(reason[:1].lower() + reason[1:], int(line[0]) if line else text.count("\n")) from None
    except RecursionError:
        raise Invalid("it is nested too deeply", 1) from None
    data, table, position = text.encode(), "", 0
    while statement := _STATEMENT.search(data, position):
        position = statement.end()
        if statement["table"]:
            table = _name(statement["table"]) + "."
        elif statement["key"]:
            start, position = position, _value_end(data, position)
            value = data[start:position].decode()
            if value.startswith(("'", '"')):
                value = tomllib.loads(f"value = {value}")["value"]
            yield Entry(table + _name(statement["key"]), value, start, position)


def _name(key: bytes) -> str:
    return key.decode().strip().strip("\"'")


def _value_end(data: bytes, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(data, start):
        depth += (token[0] in (b"[", b"{")) - (token[0] in (b"]", b"}"))
        if not depth:
            return token.start() + len(token[0].rstrip())
    return len(data)
