"""JSX: tags, `{expressions}` and `{/* comments */}`.

Markdown files get only what HTML cannot be mistaken for: comments, and components with an expression
among their attributes. `mdx` reads the rest.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Syntax
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import box_of_tag
from twinpage.markdown.extensions.syntax import STRING, split_values, unquoted, written_at
from twinpage.runtime.regex import lazy_regex

_LONGEST = 50_000
_SCRIPT_TOKEN = lazy_regex(
    rb"""[{}]|"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|/\*.*?(?:\*/|\Z)|(?<!\S)//[^\n]*""",
    re.DOTALL,
)
_COMMENT = lazy_regex(rb"\{\s*+/\*(?:[^*]|\*(?!/))*+\*/\s*+\}")
_NAME = lazy_regex(rb"<(/?)([A-Za-z_$][\w$.:-]*+(?=[\s/>])|(?=>))")
_ATTRIBUTE = lazy_regex(
    rb"""(?:\s|(?<=\n)>(?= ++\S))*+(?:(?P<end>/?>)|(?:[\w$:.-]++\s*+=\s*+)?(?P<script>\{)"""
    rb"""|[A-Za-z_$][\w$:.-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'))?)"""
)
_VALUE = lazy_regex(
    rf"(?:(?<![\w$-])(?P<name>[\w$-]++)\s*+[=:]\s*+(?:\{{\s*+(?=[\"'`]))?)?"
    rf"(?P<value>(?<!\w)(?:{STRING})|(?<=[^=]>)\s*+[^<>{{}}\s()][^<>{{}}]*+(?=<))"
)
_SCRIPT_COMMENT = lazy_regex(rf"({STRING})|/\*.*?(?:\*/|\Z)|(?<!\S)//[^\n]*", re.DOTALL)


def script_end(data: bytes, start: int) -> int | None:
    """Where the JavaScript in the braces that open here ends."""
    depth = 0
    for token in _SCRIPT_TOKEN.finditer(data, start, start + _LONGEST):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if not depth:
            return token.end()
    return None


def read_expression(data: bytes, start: int) -> Tag | None:
    if comment := _COMMENT.match(data, start, start + _LONGEST):
        return Tag(start, comment.end(), label="comment", flow=True)
    end = script_end(data, start)
    return Tag(start, end, _syntax(data, start, end), flow=True) if end else None


def read_element(data: bytes, start: int) -> Tag | None:
    if not (head := _NAME.match(data, start)):
        return None
    position: int | None = head.end()
    while position and (part := _ATTRIBUTE.match(data, position, start + _LONGEST)):
        if part["end"]:
            name, syntax = f"<{head[2].decode()}>", _syntax(data, start, part.end())
            opens = "" if head[1] or part["end"] == b"/>" else name
            box = box_of_tag(name[1:-1], syntax) if opens and head[2][:1].isupper() else None
            return Tag(start, part.end(), syntax, opens, name if head[1] else "", flow=True, box=box)
        position = script_end(data, part.start("script")) if part["script"] else part.end()
    return None


def _syntax(data: bytes, start: int, end: int) -> Syntax:
    """Addresses in `href` and `src` are left out, since they are checked as links."""
    written = written_at(data, start, end)
    _, shape, values = split_values(_SCRIPT_COMMENT.sub(r"\1", written), _VALUE)
    linked = [name for name in ("href", "src") if re.search(rf"\s{name}=[\"']", written)]
    return Syntax(written, shape, tuple(value for value in values if value.name not in linked))


def string_literals(written: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each string in a tag, in order and with its lines."""
    for found in _VALUE.finditer(_SCRIPT_COMMENT.sub(r"\1", written)):
        yield found["name"] or "", unquoted(found["value"])


def _read(data: bytes, start: int) -> Tag:
    """A component in Markdown is not paired, since its other tags may be read as HTML."""
    if tag := read_element(data, start) or read_expression(data, start):
        return tag._replace(opens="")
    return Tag(start, start + 1, fault="a JSX tag or comment is never closed")


_COMPONENT = lazy_regex(rb"""<[A-Z][\w.]*+\s(?:[^<>{"]|"[^"<]*+")*+(?<==)\{""")
COMPONENTS = Dialect(tags=TagReader(b"={", _COMPONENT, _read), since=2, in_mdx=False)
COMMENTS = Dialect(tags=TagReader(b"{/*", lazy_regex(rb"\{/\*"), _read), since=2, in_mdx=False)
