"""The values of YAML or TOML front matter, each with its place in the file."""

import json
import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Block, Kind, Link
from twinpage.markdown.fingerprint import fingerprint, seen_prose
from twinpage.markdown.inline import BARE_URL

_MATTER = re.compile(rb"(---|\+\+\+)[ \t]*\n(?=(?:[ \t]*+(?:#[^\n]*)?\n)*+[ \t]*[^\s:=]++[ \t]*(?::\s|=))")
_CLOSE = {
    b"---": re.compile(rb"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)"),
    b"+++": re.compile(rb"\n\+\+\+[ \t]*(?:\n|\Z)"),
}
_YAML = re.compile(rb"""( *+(?:- ++)*+)(?:([^\s:#"'\[{][^:\n]*+|"[^"\n]*+"):(?:[ \t]++|$))?(.*)""")
_TOML = re.compile(rb"""([ \t]*+)([\w."-]++)[ \t]*=[ \t]*(.*)""")
_QUOTED = re.compile(rb""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.DOTALL)
_FOLDED = re.compile(rb"[|>][+\-0-9]*")
_NEEDS_QUOTES = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`]|: | #|:$|^(?i:true|false|yes|no|on|off|null|~)$""")


def matter_end(data: bytes) -> int:
    """Where the page's body starts: 0 if there is no front matter."""
    opening = _MATTER.match(data)
    closing = opening and _CLOSE[opening[1]].search(data, 3)
    return closing.end() if closing else 0


def values(data: bytes) -> Iterator[Block]:
    """The blocks of front matter, given with its opening and closing lines."""
    pattern = _YAML if data.startswith(b"-") else _TOML
    lines = data.rstrip().split(b"\n")[:-1]
    keys: list[tuple[int, str]] = []
    number, offset = 1, len(lines[0]) + 1
    while number < len(lines):
        match = pattern.match(lines[number])
        first, start = number, offset + (match.start(3) if match else 0)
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
        if block := _value(data, start, offset, first + 1, ".".join(name for _, name in keys)):
            yield block


def spell(value: str, like: str) -> str:
    """A value as front matter, in the place of the one that is spelled `like`."""
    value = " ".join(value.split())
    if like.startswith("'") and "'" not in value:
        return f"'{value}'"
    if like.startswith("[") and value.startswith("[") and value.endswith("]"):
        return value
    if like.startswith(("'", '"')) or _NEEDS_QUOTES.search(value):
        return json.dumps(value, ensure_ascii=False)
    return value


def _value(data: bytes, start: int, end: int, line: int, key: str) -> Block | None:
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
    if not (source := " ".join(text.split())):
        return None
    return Block(
        Kind.META,
        fingerprint("meta", key, seen_prose(source)),
        line,
        line + raw.count(b"\n"),
        source,
        BARE_URL.sub(" ", source).strip(),
        links=tuple(Link(url, line) for url in BARE_URL.findall(source)),
        label=key,
        start=start,
        end=start + len(raw),
    )


def _unquoted(quoted: str) -> str:
    if quoted.startswith("'"):
        return quoted[1:-1].replace("''", "'")
    return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])
