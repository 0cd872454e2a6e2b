"""Where front matter ends, and the line-by-line reading of it that old records are migrated from."""

import re
from collections.abc import Iterator

from twinpage.markdown.frontmatter.entry import Entry
from twinpage.runtime.regex import lazy_regex

_MATTER = lazy_regex(rb"(---|\+\+\+)[ \t]*\n(?=(?:[ \t]*+(?:#[^\n]*)?\n)*+[ \t]*[^\s:=]++[ \t]*(?::\s|=))")
_CLOSE = {
    b"---": lazy_regex(rb"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)"),
    b"+++": lazy_regex(rb"\n\+\+\+[ \t]*(?:\n|\Z)"),
}
_YAML = lazy_regex(rb"""( *+(?:- ++)*+)(?:([^\s:#"'\[{][^:\n]*+|"[^"\n]*+"):(?:[ \t]++|$))?(.*)""")
_TOML = lazy_regex(rb"""([ \t]*+)([\w."-]++)[ \t]*=[ \t]*(.*)""")
_QUOTED = lazy_regex(rb""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.DOTALL)
_FOLDED = lazy_regex(rb"[|>][+\-0-9]*")


def matter_end(data: bytes, start: re.Pattern[bytes] = _MATTER) -> int:
    """Where the page's body starts: 0 if there is no front matter."""
    opening = start.match(data)
    closing = opening and _CLOSE[opening[1]].search(data, 3)
    return closing.end() if closing else 0


def entries(data: bytes) -> Iterator[Entry]:
    """The values of front matter, given with its opening and closing lines."""
    pattern = _YAML if data.startswith(b"-") else _TOML
    lines = data.rstrip().split(b"\n")[:-1]
    keys: list[tuple[int, str]] = []
    number, offset = 1, len(lines[0]) + 1
    while number < len(lines):
        match = pattern.match(lines[number])
        start = offset + (match.start(3) if match else 0)
        offset, number = offset + len(lines[number]) + 1, number + 1
        if not match:
            continue
        column = len(match[1]) - (not match[2])
        keys = [key for key in keys if key[0] < column]
        if match[2]:
            keys.append((column, match[2].decode().strip('" ')))
        if not match[3].strip() or match[3].startswith(b"#"):
            continue
        while number < len(lines) and not lines[number][: column + 1].strip():
            offset, number = offset + len(lines[number]) + 1, number + 1
        yield _entry(data, start, offset, ".".join(name for _, name in keys))


def _entry(data: bytes, start: int, end: int, key: str) -> Entry:
    raw = data[start:end].rstrip()
    head, _, body = raw.partition(b"\n")
    if quoted := _QUOTED.match(raw):
        raw = quoted[0]
        text = _unquoted(raw.decode())
    elif _FOLDED.fullmatch(head.rstrip()):
        text = body.decode()
    else:
        raw = raw.partition(b" #")[0].rstrip()
        text = raw.decode()
    return Entry(key, text, start, start + len(raw))


def _unquoted(quoted: str) -> str:
    if quoted.startswith("'"):
        return quoted[1:-1].replace("''", "'")
    return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])
