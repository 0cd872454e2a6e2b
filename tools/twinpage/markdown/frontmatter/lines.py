"""Find where front matter ends, and read it line by line, which is quick and validates nothing.

Records of version 1 were written from this reading, so it must stay as it is for them to be migrated.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.frontmatter.entry import Entry
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(
    rb"""
    (---|\+\+\+) [ \t]*\n
    (?= (?: [ \t]*+ (?:\#[^\n]*)? \n )*+     # blank lines and comments
        [ \t]* [^\s:=]++ [ \t]* (?::\s|=) )  # and then a key, or the dashes would be a rule
    """,
    re.VERBOSE,
)
_CLOSING = {
    b"---": lazy_regex(rb"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)"),
    b"+++": lazy_regex(rb"\n\+\+\+[ \t]*(?:\n|\Z)"),
}
_YAML_LINE = lazy_regex(
    rb"""
    (?P<margin> [ ]*+ (?:-[ ]++)*+ )
    (?: (?P<key> [^\s:#"'\[{][^:\n]*+ | "[^"\n]*+" ) : (?:[ \t]++|$) )?  # an item of a list has no key
    (?P<value> .* )
    """,
    re.VERBOSE,
)
_TOML_LINE = lazy_regex(rb"""(?P<margin>[ \t]*+)(?P<key>[\w."-]++)[ \t]*=[ \t]*(?P<value>.*)""")
_QUOTED = lazy_regex(rb""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.DOTALL)
_BLOCK_HEADER = lazy_regex(rb"[|>][+\-0-9]*")


def matter_end(data: bytes, opening: re.Pattern[bytes] = _OPENING) -> int:
    """Return where the page's body starts, which is 0 if there is no front matter."""
    first_line = opening.match(data)
    if not first_line:
        return 0
    fence = first_line[1]
    last_line = _CLOSING[fence].search(data, len(fence))
    return last_line.end() if last_line else 0


def read_entries(data: bytes) -> Iterator[Entry]:
    """Yield the values of front matter, given with its opening and closing lines."""
    pattern = _YAML_LINE if data.startswith(b"-") else _TOML_LINE
    lines = data.rstrip().split(b"\n")[:-1]
    keys: list[tuple[int, str]] = []  # the column and the name of each key above the line at hand
    number = 1
    offset = len(lines[0]) + 1
    while number < len(lines):
        match = pattern.match(lines[number])
        line_start = offset
        offset += len(lines[number]) + 1
        number += 1
        if not match:
            continue
        column = len(match["margin"]) if match["key"] else len(match["margin"]) - 1
        keys = [(key_column, name) for key_column, name in keys if key_column < column]
        if match["key"]:
            keys.append((column, match["key"].decode().strip('" ')))
        if not match["value"].strip() or match["value"].startswith(b"#"):
            continue
        while number < len(lines) and not lines[number][: column + 1].strip():  # the value goes on
            offset += len(lines[number]) + 1
            number += 1
        key = ".".join(name for _, name in keys)
        yield _read_entry(data, line_start + match.start("value"), offset, key)


def _read_entry(data: bytes, start: int, end: int, key: str) -> Entry:
    written = data[start:end].rstrip()
    first_line, _, rest = written.partition(b"\n")
    if quoted := _QUOTED.match(written):
        written = quoted[0]
        value = _unquote(written.decode())
    elif _BLOCK_HEADER.fullmatch(first_line.rstrip()):
        value = rest.decode()
    else:
        written = written.partition(b" #")[0].rstrip()
        value = written.decode()
    return Entry(key, value, start, start + len(written))


def _unquote(quoted: str) -> str:
    if quoted.startswith("'"):
        return quoted[1:-1].replace("''", "'")
    return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])
