"""JSX: tags, `{expressions}` and `{/* comments */}`.

Markdown files get only what HTML cannot be mistaken for: comments, and components with an expression
among their attributes. `mdx` reads the rest.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Syntax
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import box_of_tag
from twinpage.markdown.extensions.syntax import STRING, split_values, strip_quotes, written_at
from twinpage.runtime.regex import lazy_regex

_LONGEST_TAG = 50_000
_SCRIPT_TOKEN = lazy_regex(
    rb"""
    [{}]
  | "(?:[^"\\\n]|\\.)*+"            # the strings and comments, in which a brace does not count
  | (?<!\w)'(?:[^'\\\n]|\\.)*+'     # not the apostrophe of "don't"
  | `(?:[^`\\]|\\.)*+`
  | /\*.*?(?:\*/|\Z)
  | (?<!\S)//[^\n]*                 # not the slashes of an address
    """,
    re.DOTALL | re.VERBOSE,
)
_COMMENT = lazy_regex(rb"\{\s*+/\*(?:[^*]|\*(?!/))*+\*/\s*+\}")
_TAG_START = lazy_regex(rb"<(?P<slash>/?)(?P<name>[A-Za-z_$][\w$.:-]*+(?=[\s/>])|(?=>))")  # `<>` has no name
_TAG_PART = lazy_regex(
    rb"""
    (?: \s | (?<=\n)>(?=[ ]++\S) )*+                                    # space, or the marker of a quote
    (?: (?P<end>/?>)
      | (?: [\w$:.-]++ \s*+=\s*+ )? (?P<script>\{)                      # name={ or {...props
      | [A-Za-z_$][\w$:.-]*+ (?: \s*+=\s*+ (?:"[^"]*+"|'[^']*+') )?     # name or name="value"
    )
    """,
    re.VERBOSE,
)
_VALUE = lazy_regex(
    rf"""
    (?: (?<![\w$-]) (?P<name>[\w$-]++) \s*+[=:]\s*+     # an attribute's or a property's name
        (?: \{{\s*+(?=["'`]) )? )?                      # and the brace before a lone string
    (?P<value> (?<!\w)(?:{STRING})
      | (?<=[^=]>) \s*+ [^<>{{}}\s()] [^<>{{}}]*+ (?=<)  # the text between two tags
    )
    """,
    re.VERBOSE,
)
_STRING_OR_COMMENT = lazy_regex(rf"({STRING})|/\*.*?(?:\*/|\Z)|(?<!\S)//[^\n]*", re.DOTALL)
_COMPONENT_WITH_SCRIPT = lazy_regex(rb"""<[A-Z][\w.]*+\s(?:[^<>{"]|"[^"<]*+")*+(?<==)\{""")  # <Card size={


def script_end(data: bytes, start: int) -> int | None:
    """Return where the JavaScript in the braces that open at `start` ends, or None if it never does."""
    depth = 0
    for token in _SCRIPT_TOKEN.finditer(data, start, start + _LONGEST_TAG):
        if token[0] == b"{":
            depth += 1
        elif token[0] == b"}":
            depth -= 1
        if depth == 0:
            return token.end()
    return None


def read_expression(data: bytes, start: int) -> Tag | None:
    """Read the `{expression}` or `{/* comment */}` at `start`. Return None if it is never closed."""
    if comment := _COMMENT.match(data, start, start + _LONGEST_TAG):
        return Tag(start, comment.end(), label="comment", interrupts_prose=True)
    end = script_end(data, start)
    if end is None:
        return None
    return Tag(start, end, _read_syntax(data, start, end), interrupts_prose=True)


def read_element(data: bytes, start: int) -> Tag | None:
    """Read the opening, closing or self-closing tag at `start`. Return None if it is not valid."""
    head = _TAG_START.match(data, start)
    end = _tag_end(data, start, head.end()) if head else None
    if not head or end is None:
        return None
    name = head["name"].decode()
    syntax = _read_syntax(data, start, end)
    if head["slash"]:
        return Tag(start, end, syntax, closes=f"<{name}>", interrupts_prose=True)
    if data.endswith(b"/>", start, end):
        return Tag(start, end, syntax, interrupts_prose=True)
    box = box_of_tag(name, syntax) if name[:1].isupper() else None
    return Tag(start, end, syntax, opens=f"<{name}>", interrupts_prose=True, box=box)


def string_literals(written: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each string in a tag, in order and with its lines."""
    for match in _VALUE.finditer(_without_comments(written)):
        yield match["name"] or "", strip_quotes(match["value"])


def _tag_end(data: bytes, start: int, name_end: int) -> int | None:
    position: int | None = name_end
    while position and (part := _TAG_PART.match(data, position, start + _LONGEST_TAG)):
        if part["end"]:
            return part.end()
        position = script_end(data, part.start("script")) if part["script"] else part.end()
    return None


def _read_syntax(data: bytes, start: int, end: int) -> Syntax:
    """Read a tag's values, less the addresses in `href` and `src`, which are checked as links."""
    written = written_at(data, start, end)
    syntax = split_values(_without_comments(written), _VALUE)
    linked = [name for name in ("href", "src") if re.search(rf"\s{name}=[\"']", written)]
    values = tuple(value for value in syntax.values if value.name not in linked)
    return Syntax(written, syntax.shape, values)


def _without_comments(script: str) -> str:
    return _STRING_OR_COMMENT.sub(r"\1", script)


def _read_in_markdown(data: bytes, start: int) -> Tag:
    """Read a component without pairing it, since its other tags may be read as HTML."""
    if tag := read_element(data, start) or read_expression(data, start):
        return tag._replace(opens="")
    return Tag(start, start + 1, fault="a JSX tag or comment is never closed")


COMPONENTS = Dialect(tags=TagReader(b"={", _COMPONENT_WITH_SCRIPT, _read_in_markdown), since=2, in_mdx=False)
COMMENTS = Dialect(tags=TagReader(b"{/*", lazy_regex(rb"\{/\*"), _read_in_markdown), since=2, in_mdx=False)
