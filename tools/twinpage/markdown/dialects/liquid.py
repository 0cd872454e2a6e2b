"""Liquid and Jinja: `{{ value }}`, `{% tag %}` and `{# comment #}`. Also mdBook's `{{#include}}`."""

import re

from twinpage.markdown.blocks import Syntax
from twinpage.markdown.dialects.includes import includes_in
from twinpage.markdown.extensions.constructs import LONGEST_BODY, Dialect, Tag, TagReader, enclose_code
from twinpage.markdown.extensions.parts import box_of_tag, included_page, value_of
from twinpage.markdown.extensions.syntax import STRING, split_values, written_at
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(rb"\{(?:\{(?![<%])|%|#-?\s)")  # `{{<` and `{{%` are Hugo's
_LINE_BREAK = rb"\n(?![ \t]*+\n)"  # a tag never holds a blank line
_OUTPUT = lazy_regex(rb"\{\{(?:[^{}\n`]|%b|\{[^{}\n]*+\})++\}\}" % _LINE_BREAK)
_STATEMENT = lazy_regex(
    rb"""
    \{%%[-+]? \s*+ (?P<name>\w++)
    (?P<arguments>(?: [^{%%\n] | %b | \{(?!%%) | %%(?!\}) )*+)
    %%\}
    """
    % _LINE_BREAK,
    re.VERBOSE,
)
_COMMENT = lazy_regex(rb"\{#-?\s(?:[^{#]|\{(?!#)|#(?!\}))*+#\}")
_VALUE = lazy_regex(rf"(?:(?<![\w-])(?P<name>[\w-]++)\s*+[=:]\s*+)?(?P<value>{STRING})")
_AROUND_CODE = ("highlight", "codeblock", "mermaid")
_TITLED = lazy_regex(
    r"tabs? | details | note | hint | alert | callout | blockquote | (?:fold|collapse)\w* | button | link",
    re.VERBOSE,
)
"""In any other tag, a string without a name is something to look up or compare with."""


def _read(data: bytes, start: int) -> Tag | None:
    if match := _COMMENT.match(data, start):
        return Tag(start, match.end(), label="comment", interrupts_prose=True)
    if match := _OUTPUT.match(data, start):
        is_mdbook_helper = match[0].startswith(b"{{#")
        includes = includes_in(match[0].decode()) if is_mdbook_helper else ()
        return Tag(
            start, match.end(), _read_syntax(match), interrupts_prose=is_mdbook_helper, includes=includes
        )
    if match := _STATEMENT.match(data, start):
        return _read_statement(match)
    return None


def _read_statement(match: re.Match[bytes]) -> Tag:
    start, end = match.span()
    name = match["name"].decode()
    syntax = _read_syntax(match, name)
    if name in ("comment", *_AROUND_CODE) and (closer := _find_closer(match)):
        if name == "comment":
            return Tag(start, closer.end(), label="comment", interrupts_prose=True)
        language = name
        if name == "highlight":
            arguments = match["arguments"].decode().split()
            language = arguments[0] if arguments else ""
        return enclose_code(Tag(start, end, syntax), closer, language)
    if name in ("raw", "endraw"):  # they change how the text is read, and not what it says
        return Tag(start, end, syntax, interrupts_prose=True)
    if name.startswith("end"):
        return Tag(start, end, syntax, closes=name.removeprefix("end"), interrupts_prose=True)
    return Tag(
        start,
        end,
        syntax,
        opens="if" if name.startswith("if") else name,  # `endif` also closes `ifversion`
        interrupts_prose=True,
        box=box_of_tag(name, syntax),
        includes=included_page(value_of(syntax, "file", "path", "key")) if name == "include" else (),
        is_loop=name == "for",
    )


def _find_closer(opener: re.Match[bytes]) -> re.Match[bytes] | None:
    """Find the `{% endname %}` of a statement, unless another `{% name` comes first."""
    name = opener["name"]
    same_name = re.compile(rb"\{%%-?\s*+(?:(end)%b\s*+-?%%\}|%b\b)" % (name, name))
    match = same_name.search(opener.string, opener.end(), opener.end() + LONGEST_BODY)
    return match if match and match[1] else None


def _read_syntax(match: re.Match[bytes], name: str = "") -> Syntax:
    default_name = "" if _TITLED.fullmatch(name) else "key"
    return split_values(written_at(match.string, *match.span()), _VALUE, default_name)


DIALECT = Dialect(tags=TagReader(b"{", _OPENING, _read), since=2, in_mdx=False)
