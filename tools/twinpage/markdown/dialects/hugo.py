"""Hugo's shortcodes: `{{< name key="value" >}}` and `{{% name %}}`, alone or around prose or code."""

import re

from twinpage.markdown.blocks import Kind, Syntax
from twinpage.markdown.extensions.constructs import LONGEST_BODY, Dialect, Tag, TagReader, enclose_code
from twinpage.markdown.extensions.parts import ALERTS, Box, box_of_tag, included_page, value_of
from twinpage.markdown.extensions.syntax import split_values, written_at
from twinpage.runtime.regex import lazy_regex

_QUOTED = r""""(?:[^"\\]|\\.){0,4000}+"|`[^`]{0,4000}+`"""
_SHORTCODE = lazy_regex(
    rf"""
    \{{\{{[<%] \s*+
    (?P<closes>/(?!\*))? \s*+                  # the slash of a closing shortcode
    (?P<name>[\w./*-]*[\w*])
    (?P<arguments>(?: {_QUOTED} | [^"`{{>%] | [>%](?!\}}\}}) | \{{(?!\{{) )*+)
    [>%]\}}\}}
    """.encode(),
    re.VERBOSE,
)
_ARGUMENT_PATTERN = rf"""
    (?<=\s) (?: (?P<name>[\w-]++) \s*+=\s*+ )?
    (?P<value> {_QUOTED} | (?:(?!/?[>%]\}}\}})\S)++ )  # a bare value stops at the shortcode's end
"""
_ARGUMENT = lazy_regex(_ARGUMENT_PATTERN, re.VERBOSE)
_ARGUMENT_IN_BYTES = lazy_regex(_ARGUMENT_PATTERN.encode(), re.VERBOSE)

_AROUND_CODE = ("highlight", "code", "codeblock", "mermaid", "katex", "math", "plantuml", "chart")
_INCLUDES = ("include", "readfile")
_LOOKUPS = ("ref", "relref", "param", "_param", "youtube", "vimeo", "gist", *_INCLUDES)
"""The arguments of these name something, even where they read like words."""
_ALERT_TYPES = {"primary": "note", "info": "note", "success": "tip", "danger": "caution", "alert": "note"}


def _read(data: bytes, start: int) -> Tag | None:
    match = _SHORTCODE.match(data, start)
    if not match:
        return None
    name = match["name"].decode()
    end = match.end()
    syntax = _read_syntax(written_at(data, start, end), name)
    if match["closes"]:
        return Tag(start, end, syntax, closes=name)
    includes = included_page(value_of(syntax, "file", "path")) if name in _INCLUDES else ()
    if match["arguments"].rstrip().endswith(b"/"):  # it closes itself
        return Tag(start, end, syntax, includes=includes)

    arguments = {value.name: value.text for value in reversed(syntax.values)}  # the first of a name wins
    holds_code = name in _AROUND_CODE or (name == "tab" and "codelang" in arguments)
    if (holds_code or name == "comment") and (closer := _find_closer(data, name, end)):
        if name == "comment":
            return Tag(start, closer.end(), label="comment", interrupts_prose=True)
        language = _first_of(arguments, "codelang", "lang", "language", "") or name
        return enclose_code(Tag(start, end, syntax), closer, language)
    if name in ALERTS:
        label = _alert_type(_first_of(arguments, "type", "color", "") or name)
        title = _find_title(match)
        return Tag(
            start, end, syntax, opens=name, kind=Kind.TITLE, label=label, inner_span=title, box=Box(label)
        )
    return Tag(start, end, syntax, opens=name, box=box_of_tag(name, syntax), includes=includes)


def _read_syntax(written: str, name: str) -> Syntax:
    name_end = written.index(name, len("{{<")) + len(name)
    arguments = split_values(written[name_end:], _ARGUMENT, "path" if name in _LOOKUPS else "")
    head = "".join(written[:name_end].split())
    return Syntax(written, head + arguments.shape, arguments.values)


def _first_of(arguments: dict[str, str], *names: str) -> str:
    """Return the first of these arguments that is not empty."""
    return next((arguments[name] for name in names if arguments.get(name)), "")


def _find_closer(data: bytes, name: str, body_start: int) -> re.Match[bytes] | None:
    """Find the next shortcode of this name, if it is a closing one."""
    same_name = re.compile(rb"\{\{[<%%]\s*+(/?)\s*+%b(?:\s*+[>%%]\}\}|\s)" % name.encode())
    match = same_name.search(data, body_start, body_start + LONGEST_BODY)
    return match if match and match[1] else None


def _alert_type(written: str) -> str:
    written = written.lower()
    return _ALERT_TYPES.get(written, written if written in ALERTS else "note")


def _find_title(shortcode: re.Match[bytes]) -> tuple[int, int]:
    """Return the span of an alert's title, without its quotation marks."""
    end = shortcode.end()
    for argument in _ARGUMENT_IN_BYTES.finditer(shortcode.string, shortcode.start("arguments"), end):
        if argument["name"] == b"title":
            quote_length = 1 if argument["value"].startswith((b'"', b"`")) else 0
            return argument.start("value") + quote_length, argument.end() - quote_length
    return end, end


def title_text(written: str) -> str:
    """Return the text of a title that is written as a shortcode's argument."""
    return written.replace('\\"', '"')


def spell_title(title: str, head: str) -> str:
    """Return a title as it must be written after `head`, the start of its line, if that opens a shortcode."""
    if not head.endswith(("title=", 'title="')) or ":::" in head:
        return title
    escaped = title.replace('"', '\\"')
    return escaped if head.endswith('"') else f'"{escaped}"'


DIALECT = Dialect(tags=TagReader(b"{{", lazy_regex(rb"\{\{[<%]"), _read), since=2, in_mdx=False)
