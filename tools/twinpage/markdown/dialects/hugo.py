"""Hugo's shortcodes: `{{< name key="value" >}}` and `{{% name %}}`, alone or around prose or code."""

import re

from twinpage.markdown.blocks import Kind, Syntax
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import ALERTS, Box, box_of_tag, included_page, value_of
from twinpage.markdown.extensions.syntax import split_values, written_at
from twinpage.runtime.regex import lazy_regex

_QUOTED = r""""(?:[^"\\]|\\.){0,4000}+"|`[^`]{0,4000}+`"""
_SHORTCODE = lazy_regex(
    rf"""\{{\{{[<%]\s*+(?P<end>/(?!\*))?\s*+(?P<name>[\w./*-]*[\w*])
    (?P<rest>(?:{_QUOTED}|[^"`{{>%]|[>%](?!\}}\}})|\{{(?!\{{))*+)[>%]\}}\}}""".encode(),
    re.VERBOSE,
)
_ARGUMENT = rf"""(?<=\s)(?:(?P<name>[\w-]++)\s*+=\s*+)?(?P<value>{_QUOTED}|(?:(?!/?[>%]\}}\}})\S)++)"""
_VALUE, _RAW_VALUE = lazy_regex(_ARGUMENT), lazy_regex(_ARGUMENT.encode())
_CODE = lazy_regex("highlight|code|codeblock|mermaid|katex|math|plantuml|chart")
_LOOKUPS = lazy_regex("(?:rel)?ref|_?param|include|readfile|youtube|vimeo|gist")
"""Their arguments name something, however they read."""
_TYPES = {"primary": "note", "info": "note", "success": "tip", "danger": "caution", "alert": "note"}
_LONGEST_BODY = 100_000


def _read(data: bytes, start: int) -> Tag | None:
    if not (match := _SHORTCODE.match(data, start)):
        return None
    name, end = match["name"].decode(), match.end()
    syntax = _syntax(written_at(data, start, end), name)
    if match["end"]:
        return Tag(start, end, syntax, closes=name)
    includes = included_page(value_of(syntax, "file", "path")) if name in ("include", "readfile") else ()
    if match["rest"].rstrip().endswith(b"/"):
        return Tag(start, end, syntax, includes=includes)
    values = {value.name: value.text for value in reversed(syntax.values)}
    if name == "comment" or _CODE.fullmatch(name) or (name == "tab" and "codelang" in values):
        either = re.compile(rb"\{\{[<%%]\s*+(/?)\s*+%b(?:\s*+[>%%]\}\}|\s)" % name.encode())
        if (closer := either.search(data, end, end + _LONGEST_BODY)) and closer[1]:
            if name == "comment":
                return Tag(start, closer.end(), label="comment", flow=True)
            language = (
                values.get("codelang") or values.get("lang") or values.get("language") or values.get("")
            )
            body = end, closer.start()
            return Tag(start, closer.end(), syntax, "", "", Kind.CODE, language or name, body, flow=True)
    if name in ALERTS:
        named = (values.get("type") or values.get("color") or values.get("") or name).lower()
        label = _TYPES.get(named, named if named in ALERTS else "note")
        return Tag(start, end, syntax, name, "", Kind.TITLE, label, _title(match), box=Box(label))
    return Tag(start, end, syntax, name, box=box_of_tag(name, syntax), includes=includes)


def _syntax(written: str, name: str) -> Syntax:
    head = written.index(name, 3) + len(name)
    _, shape, values = split_values(written[head:], _VALUE, "path" if _LOOKUPS.fullmatch(name) else "")
    return Syntax(written, "".join(written[:head].split()) + shape, values)


def _title(shortcode: re.Match[bytes]) -> tuple[int, int]:
    """The span of an alert's title, without its quotation marks."""
    for argument in _RAW_VALUE.finditer(shortcode.string, shortcode.start("rest"), shortcode.end()):
        if argument["name"] == b"title":
            quoted = argument["value"].startswith((b'"', b"`"))
            return argument.start("value") + quoted, argument.end() - quoted
    return shortcode.end(), shortcode.end()


def title_text(written: str) -> str:
    return written.replace('\\"', '"')


def spell_title(title: str, head: str) -> str:
    """A title as it must be written after `head`, the start of its line. Only a shortcode's needs care."""
    if not head.endswith(("title=", 'title="')) or ":::" in head:
        return title
    escaped = title.replace('"', '\\"')
    return escaped if head.endswith('"') else f'"{escaped}"'


DIALECT = Dialect(tags=TagReader(b"{{", lazy_regex(rb"\{\{[<%]"), _read), since=2, in_mdx=False)
