"""The components that hold code: Docusaurus's `<CodeBlock>` and Starlight's ``<Code code={`…`} />``."""

import re

from twinpage.markdown.blocks import Kind
from twinpage.markdown.dialects.jsx import read_element
from twinpage.markdown.elements.margins import ends_line, opens_line
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(rb"<Code(?:Block)?(?=[\s>])")
_TEMPLATE_LITERAL = rb"\{\s*+`(?P<code>(?:[^`\\]|\\.|\\\n)*+)`\s*+\}"  # {`code`}
_CODE_ATTRIBUTE = lazy_regex(rb"\scode=%b" % _TEMPLATE_LITERAL)
_LITERAL_BODY = lazy_regex(rb"\s*+%b\s*+</CodeBlock>" % _TEMPLATE_LITERAL)
_PLAIN_BODY = lazy_regex(
    rb"""
    (?! \s*+ (?: \{ | ``` | ~~~ ) )  # an expression is code from elsewhere, and a fence is read as usual
    (?P<code> (?: [^<] | <(?!/?CodeBlock\b) )*+ )
    </CodeBlock>
    """,
    re.VERBOSE,
)


def _read(data: bytes, start: int) -> Tag | None:
    element = read_element(data, start) if opens_line(data, start) else None
    if not element or not element.syntax:
        return None
    code = _find_code(data, element)
    if not code:
        return None
    end = max(element.end, code.end())
    if not ends_line(data, end):
        return None
    attributes = {value.name: value.text for value in element.syntax.values}
    language = attributes.get("language") or attributes.get("lang") or "text"
    other_values = tuple(value for value in element.syntax.values if value.name != "code")
    syntax = element.syntax._replace(values=other_values)
    return Tag(
        start,
        end,
        syntax,
        kind=Kind.CODE,
        label=language,
        inner_span=code.span("code"),
        interrupts_prose=True,
    )


def _find_code(data: bytes, element: Tag) -> re.Match[bytes] | None:
    if element.opens == "<CodeBlock>":
        return _LITERAL_BODY.match(data, element.end) or _PLAIN_BODY.match(data, element.end)
    if element.opens:
        return None
    return _CODE_ATTRIBUTE.search(data, element.start, element.end)


DIALECT = Dialect(tags=TagReader(b"<Code", _OPENING, _read), since=3)
