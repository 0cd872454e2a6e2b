"""The components that hold code: Docusaurus's `<CodeBlock>` and Starlight's ``<Code code={`…`} />``."""

from twinpage.markdown.blocks import Kind
from twinpage.markdown.dialects.jsx import read_element
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.runtime.regex import lazy_regex

_TEMPLATE = rb"\{\s*+`(?P<code>(?:[^`\\]|\\.|\\\n)*+)`\s*+\}"
_LITERAL_BODY = lazy_regex(rb"\s*+%b\s*+</CodeBlock>" % _TEMPLATE)
_PLAIN_BODY = lazy_regex(rb"(?!\s*+(?:\{|```|~~~))(?P<code>(?:[^<]|<(?!/?CodeBlock\b))*+)</CodeBlock>")
"""A fence inside is read as any other, and an expression stands for code that lies elsewhere."""
_ATTRIBUTE = lazy_regex(rb"\scode=%b" % _TEMPLATE)
_LINE_END = lazy_regex(rb"[ \t]*+(?:\n|\Z)")


def _read(data: bytes, start: int) -> Tag | None:
    if data[data.rfind(b"\n", 0, start) + 1 : start].strip(b" \t>"):
        return None
    if not (tag := read_element(data, start)) or not (syntax := tag.syntax):
        return None
    if tag.opens == "<CodeBlock>":
        body = _LITERAL_BODY.match(data, tag.end) or _PLAIN_BODY.match(data, tag.end)
    else:
        body = None if tag.opens else _ATTRIBUTE.search(data, start, tag.end)
    if not body or not _LINE_END.match(data, end := max(tag.end, body.end())):
        return None
    values = {value.name: value.text for value in syntax.values}
    language = values.get("language") or values.get("lang") or "text"
    syntax = syntax._replace(values=tuple(value for value in syntax.values if value.name != "code"))
    return Tag(start, end, syntax, kind=Kind.CODE, label=language, title=body.span("code"), flow=True)


DIALECT = Dialect(tags=TagReader(b"<Code", lazy_regex(rb"<Code(?:Block)?(?=[\s>])"), _read), since=3)
