"""VitePress's includes: `<<< @/snippet.js{2} [Title]` for code, and `<!--@include: ./part.md-->`."""

import re

from twinpage.markdown.elements.margins import opens_line
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import Include, parse_ranges
from twinpage.markdown.extensions.syntax import split_values
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(rb"<(?:<< |!--\s*+@include:)")
_INCLUDE = lazy_regex(rb"(?<![^\s>])<<< ++[^\n]*\S|<!--\s*+@include:[^\n>]*?-->")
_TITLE = lazy_regex(r"(?P<name>)(?<= \[)(?P<value>[^\[\]]++)(?=\]$)")  # the only value, which has no name
_PARTS = lazy_regex(
    r"""(?:<<<|<!--\s*@include:)[ ]*(?P<path>[^\#{\[]+?)
    (?:\#(?P<region>[^\s{]+?))?[ ]*  # #region
    (?:\{(?P<options>[^}]*)\})?[ ]*  # {1,4-6 ts}
    (?:\[(?P<title>.*)\])?\s*(?:-->)?""",
    re.VERBOSE,
)
_BEFORE_THE_LANGUAGE = lazy_regex(r"(?=[A-Za-z])|$")


def _read(data: bytes, start: int) -> Tag | None:
    match = _INCLUDE.match(data, start)
    if not match or (match[0].startswith(b"<<<") and not opens_line(data, start)):
        return None
    written = match[0].decode()
    return Tag(
        start,
        match.end(),
        split_values(written, _TITLE),
        interrupts_prose=True,
        includes=_read_includes(written),
    )


def _read_includes(written: str) -> tuple[Include, ...]:
    match = _PARTS.fullmatch(written)
    if not match:
        return ()
    path, region, options, title = match.groups("")
    if written.startswith("<!--"):  # its options are the first and the last line: {3,10}
        first, _, last = options.partition(",")
        lines = parse_ranges(f"{first or 1}:{last}") if options else ()
        return (Include(path, as_code=False, lines=lines, region=region),)
    numbers, language = _BEFORE_THE_LANGUAGE.split(options, maxsplit=1)
    language = language.partition(":")[0]  # without `:line-numbers`
    return (Include(path, region=region, highlighted=parse_ranges(numbers), language=language, title=title),)


DIALECT = Dialect(tags=TagReader(b"<", _OPENING, _read), since=2, in_mdx=False)
