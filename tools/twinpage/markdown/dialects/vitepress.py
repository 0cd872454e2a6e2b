"""VitePress's includes: `<<< @/snippet.js{2} [Title]` for code, and `<!--@include: ./part.md-->`."""

import re

from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import Include, parse_ranges
from twinpage.markdown.extensions.syntax import split_values
from twinpage.runtime.regex import lazy_regex

_INCLUDE = lazy_regex(rb"(?<![^\s>])<<< ++[^\n]*\S|<!--\s*+@include:[^\n>]*?-->")
_TITLE = lazy_regex(r"(?P<name>)(?<= \[)(?P<value>[^\[\]]++)(?=\]$)")
_PARTS = lazy_regex(
    r"""(?:<<<|<!--\s*@include:)[ ]*(?P<path>[^\#{\[]+?)
    (?:\#(?P<region>[^\s{]+?))?[ ]*  # #region
    (?:\{(?P<options>[^}]*)\})?[ ]*  # {1,4-6 ts}
    (?:\[(?P<title>.*)\])?\s*(?:-->)?""",
    re.VERBOSE,
)


def _read(data: bytes, start: int) -> Tag | None:
    if not (match := _INCLUDE.match(data, start)):
        return None
    if match[0].startswith(b"<<<") and data[data.rfind(b"\n", 0, start) + 1 : start].strip(b" \t>"):
        return None
    written = match[0].decode()
    return Tag(start, match.end(), split_values(written, _TITLE), flow=True, includes=_includes(written))


def _includes(written: str) -> tuple[Include, ...]:
    if not (found := _PARTS.fullmatch(written)):
        return ()
    path, region, options, title = found.groups("")
    if written.startswith("<!--"):
        first, _, last = options.partition(",")
        return (Include(path, False, parse_ranges(f"{first or 1}:{last}") if options else (), region),)
    numbers, language = re.split(r"(?=[A-Za-z])|$", options, maxsplit=1)
    return (Include(path, True, (), region, parse_ranges(numbers), language.partition(":")[0], title),)


DIALECT = Dialect(
    tags=TagReader(b"<", lazy_regex(rb"<(?:<< |!--\s*+@include:)"), _read), since=2, in_mdx=False
)
