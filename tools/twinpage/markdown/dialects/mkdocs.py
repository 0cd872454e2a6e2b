"""MkDocs admonitions and tabs, whose body is indented: `!!! note "Title"`, `??? tip`, `=== "Tab"`."""

from collections.abc import Iterator

from twinpage.markdown.constructs import Construct, Dialect, lines_opening, opener
from twinpage.regex import lazy_regex

_QUOTED = lazy_regex(rb"""[+!]{0,2}[ \t]*(?P<type>[A-Za-z][\w -]*+)?(?:["'](?P<title>.*)["'])?[ \t]*""")
_UNQUOTED = lazy_regex(rb"\+?[ \t]+(?P<type>[A-Za-z][\w-]*+)[ \t]+(?P<title>.*\S)[ \t]*")


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"!!!", b"???", b"==="):
        for start, end in lines_opening(data, sign):
            if match := _QUOTED.fullmatch(data, start + 3, end) or _UNQUOTED.fullmatch(data, start + 3, end):
                named = match["title"] is not None and not match["type"] if sign == b"===" else match["type"]
                if named and end - start >= 5:  # hiding it takes five bytes
                    yield opener(match, start, indented=True)


DIALECT = Dialect(_find)
