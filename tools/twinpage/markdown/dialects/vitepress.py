"""VitePress's includes: `<<< @/snippet.js{2} [Title]` for code, and `<!--@include: ./part.md-->`."""

from twinpage.markdown.constructs import Dialect, Tag, TagReader
from twinpage.markdown.syntax import split_values
from twinpage.regex import lazy_regex

_INCLUDE = lazy_regex(rb"(?<![^\s>])<<< ++[^\n]*\S|<!--\s*+@include:[^\n>]*?-->")
_TITLE = lazy_regex(r"(?P<name>)(?<= \[)(?P<value>[^\[\]]++)(?=\]$)")


def _read(data: bytes, start: int) -> Tag | None:
    if not (match := _INCLUDE.match(data, start)):
        return None
    if match[0].startswith(b"<<<") and data[data.rfind(b"\n", 0, start) + 1 : start].strip(b" \t>"):
        return None
    return Tag(start, match.end(), split_values(match[0].decode(), _TITLE), flow=True)


DIALECT = Dialect(tags=TagReader(lazy_regex(rb"<(?:<< |!--\s*+@include:)"), _read), since=2, in_mdx=False)
