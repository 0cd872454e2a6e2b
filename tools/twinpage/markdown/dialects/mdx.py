"""MDX, in which every `{` and `<` is JavaScript or JSX.

Its other rule, that indentation makes no code, is in `parse/outdenting.py`.
"""

import re

from twinpage.markdown.blocks import Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.dialects.jsx import read_element, read_expression, script_end
from twinpage.markdown.elements.margins import line_start
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.runtime.regex import lazy_regex

_KEYWORD_FOLLOWS = rb"(?=(?:import|export)\s)"
_AFTER_A_BLANK_LINE = rb"\n(?<![^\n]\n)"
_OPENING = lazy_regex(rb"\{|<(?!\s)|%b%b|\A%b" % (_AFTER_A_BLANK_LINE, _KEYWORD_FOLLOWS, _KEYWORD_FOLLOWS))
_BEFORE_A_STATEMENT = lazy_regex(rb"\n?" + _KEYWORD_FOLLOWS)
_BRACE_OR_STATEMENT_END = lazy_regex(rb"\{|\n[ \t]*+\n|\n?\Z")
_DIRECTIVE_LINE = lazy_regex(rb"[ \t>]*+::")
_NOT_JAVASCRIPT = lazy_regex(
    r"""
    \{ \s*+ (?!(?:new|await|typeof|async|function|void)\b)
       \w++ \s++ (?!in\b|instanceof\b) \w   # {two words}, of which neither is a keyword
  | \{\{ \s*+ \w++ \.                       # {{ site.name }}, which is Liquid
    """,
    re.VERBOSE,
)
_DOCUSAURUS_IMPORT = lazy_regex(rb"""(?m)^import .* from ["']@(?:theme|site)/""")


def imports_from_docusaurus(data: bytes) -> bool:
    """Tell whether a page's imports show that Docusaurus builds it, which reads `.md` as MDX too."""
    if b"@" not in data or (b"@theme/" not in data and b"@site/" not in data):
        return False
    for match in _DOCUSAURUS_IMPORT.finditer(data):
        is_in_fence = data.count(b"```", 0, match.start()) % 2 == 1
        if not is_in_fence:
            return True
    return False


def _read(data: bytes, start: int) -> Tag | None:
    if before := _BEFORE_A_STATEMENT.match(data, start):
        return _read_statement(data, before.end())
    if data.startswith(b"<", start):
        if data.endswith(b"](", 0, start):  # [text](<an address>)
            return None
        return read_element(data, start) or _fault(start, "`<` starts no valid tag; write `\\<` or a link")
    if _DIRECTIVE_LINE.match(data, line_start(data, start)):  # :::tip{.class}
        return None
    tag = read_expression(data, start)
    if not tag:
        return _fault(start, "`{` is never closed; write `\\{`")
    if tag.syntax and _NOT_JAVASCRIPT.match(tag.syntax.written):
        return _fault(start, "the text in braces is not JavaScript; write `\\{`")
    return tag


def _fault(start: int, reason: str) -> Tag:
    return Tag(start, start + 1, fault=f"MDX cannot compile this: {reason}")


def _read_statement(data: bytes, start: int) -> Tag:
    """Read an `import` or `export`, which runs to the first blank line outside braces."""
    end = start
    while part := _BRACE_OR_STATEMENT_END.search(data, end):
        if part[0] != b"{":
            end = part.start()
            break
        end = script_end(data, part.start()) or len(data)
    return Tag(start, end, kind=Kind.CODE, label=esm.LABEL, inner_span=(start, end), interrupts_prose=True)


DIALECT = Dialect(tags=TagReader(b"", _OPENING, _read), since=2, in_markdown=False)
