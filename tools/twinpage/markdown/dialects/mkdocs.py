"""MkDocs admonitions and tabs, whose body is indented: `!!! note "Title"`, `??? tip`, `=== "Tab"`."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.box_lines import find_lines_starting_with, read_opener
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.markdown.extensions.parts import Box
from twinpage.runtime.regex import lazy_regex

_SIGN_LENGTH = 3
_SHORTEST_LINE = 5
"""Hiding the line takes this many bytes."""

# These match what follows the sign.
_QUOTED_TITLE = lazy_regex(
    rb"""
    [+!]{0,2} [ \t]*
    (?P<type>[A-Za-z][\w -]*+)?       # `note` or `note inline end`; a tab has none
    (?:["'](?P<title>.*)["'])? [ \t]*
    """,
    re.VERBOSE,
)
_BARE_TITLE = lazy_regex(rb"\+?[ \t]+(?P<type>[A-Za-z][\w-]*+)[ \t]+(?P<title>.*\S)[ \t]*")
_TRANSLATED_TYPE = lazy_regex(r"""\+? ?(?P<type>[\w -]+?)(?: +"(?P<title>.*)")?[ \t]*""")

_INDENTED_BODY = lazy_regex(rb"(?:[ \t>]*+\n)++[ >]*?(?: {4}|\t)")
_BEFORE_THE_TYPE = lazy_regex(r"[ \t>]*+(?:!!!|\?\?\?\+?) ?")


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"!!!", b"???", b"==="):
        for start, end in find_lines_starting_with(data, sign):
            rest = start + _SIGN_LENGTH
            match = _QUOTED_TITLE.fullmatch(data, rest, end) or _BARE_TITLE.fullmatch(data, rest, end)
            if not match or end - start < _SHORTEST_LINE:
                continue
            is_tab = sign == b"===" and match["title"] is not None and not match["type"]
            is_admonition = sign != b"===" and match["type"]
            if is_tab or is_admonition:
                opener = read_opener(match, start, indented=True)
                yield _apply_sign(data, opener, has_title=match["title"] != b"")


def _find_translated(data: bytes) -> Iterator[Construct]:
    """Find admonitions such as `!!! 注意`, which MkDocs shows as a note with that word as its title."""
    for sign in (b"!!!", b"???"):
        for start, end in find_lines_starting_with(data, sign):
            rest = start + _SIGN_LENGTH
            text = data[rest:end].decode()
            match = None if text.isascii() else _TRANSLATED_TYPE.fullmatch(text)
            if not match or match["type"].split(" ")[0].isascii() or not _INDENTED_BODY.match(data, end):
                continue
            group = "type" if match["title"] is None else "title"
            title_start = rest + len(text[: match.start(group)].encode())
            title = (title_start, title_start + len(match[group].encode()))
            opener = Construct(start, end, Kind.TITLE, "note", title, indented=True, box=Box("note"))
            yield _apply_sign(data, opener, has_title=bool(match[group]))


def _apply_sign(data: bytes, opener: Construct, has_title: bool) -> Construct:
    """`???` folds a box, `???+` shows it unfolded, and `""` takes the title off one that does not fold."""
    box = opener.box
    if box and data.startswith(b"?", opener.start):
        return opener._replace(box=box._replace(folded=not data.startswith(b"???+", opener.start)))
    if box and not has_title:
        return opener._replace(box=box._replace(title=None))
    return opener


def spell_title(title: str, head: str) -> str:
    """Return a title as it must be written after `head`. In the place of a type, it needs one before it."""
    if not _BEFORE_THE_TYPE.fullmatch(head):
        return title
    space = "" if head.endswith(" ") else " "
    return f'{space}note "{title}"'


DIALECT = Dialect(_find)
TRANSLATED = Dialect(_find_translated, since=3)
