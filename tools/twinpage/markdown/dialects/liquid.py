"""Liquid and Jinja: `{{ value }}`, `{% tag %}` and `{# comment #}`. Also mdBook's `{{#include}}`."""

import re

from twinpage.markdown.blocks import Kind, Syntax
from twinpage.markdown.dialects.includes import includes_in
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import box_of_tag, included_page, value_of
from twinpage.markdown.extensions.syntax import STRING, split_values, written_at
from twinpage.runtime.regex import lazy_regex

_LINE_BREAK = rb"\n(?![ \t]*+\n)"
_OUTPUT = lazy_regex(rb"\{\{(?:[^{}\n`]|%b|\{[^{}\n]*+\})++\}\}" % _LINE_BREAK)
_STATEMENT = lazy_regex(rb"\{%%[-+]?\s*+(\w++)((?:[^{%%\n]|%b|\{(?!%%)|%%(?!\}))*+)%%\}" % _LINE_BREAK)
_COMMENT = lazy_regex(rb"\{#-?\s(?:[^{#]|\{(?!#)|#(?!\}))*+#\}")
_VALUE = lazy_regex(rf"(?:(?<![\w-])(?P<name>[\w-]++)\s*+[=:]\s*+)?(?P<value>{STRING})")
_CODE = ("highlight", "codeblock", "mermaid")
_TITLED = lazy_regex("tabs?|details|note|hint|alert|callout|blockquote|(?:fold|collapse)\\w*|button|link")
"""In any other tag, a string without a name is something to look up or compare with."""
_LONGEST_BODY = 100_000


def _read(data: bytes, start: int) -> Tag | None:
    if match := _COMMENT.match(data, start):
        return Tag(start, match.end(), label="comment", flow=True)
    if match := _OUTPUT.match(data, start):
        is_helper = match[0].startswith(b"{{#")
        includes = includes_in(match[0].decode()) if is_helper else ()
        return Tag(start, match.end(), _syntax(data, match, ""), flow=is_helper, includes=includes)
    if not (match := _STATEMENT.match(data, start)):
        return None
    name, end = match[1].decode(), match.end()
    syntax = _syntax(data, match, name)
    if name == "comment" or name in _CODE:
        either = re.compile(rb"\{%%-?\s*+(?:(end)%b\s*+-?%%\}|%b\b)" % (match[1], match[1]))
        if (closer := either.search(data, end, end + _LONGEST_BODY)) and closer[1]:
            if name == "comment":
                return Tag(start, closer.end(), label="comment", flow=True)
            language = "".join(match[2].decode().split()[:1]) if name == "highlight" else name
            return Tag(
                start, closer.end(), syntax, "", "", Kind.CODE, language, (end, closer.start()), flow=True
            )
    if name in ("raw", "endraw"):  # they change how the text is read, and not what it says
        return Tag(start, end, syntax, flow=True)
    if name.startswith("end"):
        return Tag(start, end, syntax, closes=name[3:], flow=True)
    includes = included_page(value_of(syntax, "file", "path", "key")) if name == "include" else ()
    opens, box = "if" if name.startswith("if") else name, box_of_tag(name, syntax)
    return Tag(start, end, syntax, opens, flow=True, box=box, includes=includes, repeats=name == "for")


def _syntax(data: bytes, match: re.Match[bytes], name: str) -> Syntax:
    return split_values(written_at(data, *match.span()), _VALUE, "" if _TITLED.fullmatch(name) else "key")


DIALECT = Dialect(
    tags=TagReader(b"{", lazy_regex(rb"\{(?:\{(?![<%])|%|#-?\s)"), _read), since=2, in_mdx=False
)
