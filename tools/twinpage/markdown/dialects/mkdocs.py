"""MkDocs admonitions and tabs, whose body is indented: `!!! note "Title"`, `??? tip`, `=== "Tab"`."""

from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.constructs import Construct, Dialect, lines_opening, opener
from twinpage.markdown.extensions.parts import Box
from twinpage.runtime.regex import lazy_regex

_QUOTED = lazy_regex(rb"""[+!]{0,2}[ \t]*(?P<type>[A-Za-z][\w -]*+)?(?:["'](?P<title>.*)["'])?[ \t]*""")
_UNQUOTED = lazy_regex(rb"\+?[ \t]+(?P<type>[A-Za-z][\w-]*+)[ \t]+(?P<title>.*\S)[ \t]*")
_TRANSLATED = lazy_regex(r"""\+? ?(?P<type>[\w -]+?)(?: +"(?P<title>.*)")?[ \t]*""")
_INDENTED_BODY = lazy_regex(rb"(?:[ \t>]*+\n)++[ >]*?(?: {4}|\t)")
_BEFORE_THE_TYPE = lazy_regex(r"[ \t>]*+(?:!!!|\?\?\?\+?) ?")


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"!!!", b"???", b"==="):
        for start, end in lines_opening(data, sign):
            if match := _QUOTED.fullmatch(data, start + 3, end) or _UNQUOTED.fullmatch(data, start + 3, end):
                named = match["title"] is not None and not match["type"] if sign == b"===" else match["type"]
                if named and end - start >= 5:  # hiding it takes five bytes
                    line = opener(match, start, indented=True)
                    yield line._replace(box=_box(data, line, has_title=match["title"] != b""))


def _find_translated(data: bytes) -> Iterator[Construct]:
    """`!!! 注意` has no style of its own, so MkDocs shows a note with that word as its title."""
    for sign in (b"!!!", b"???"):
        for start, end in lines_opening(data, sign):
            line = data[start + 3 : end]
            match = None if line.isascii() else _TRANSLATED.fullmatch(line.decode())
            if not match or match["type"].split(" ")[0].isascii() or not _INDENTED_BODY.match(data, end):
                continue
            title = match.span("type" if match["title"] is None else "title")
            first, last = (start + 3 + len(match.string[:place].encode()) for place in title)
            note = Construct(start, end, Kind.TITLE, "note", (first, last), indented=True, box=Box("note"))
            yield note._replace(box=_box(data, note, has_title=first < last))


def _box(data: bytes, line: Construct, has_title: bool) -> Box | None:
    """`???` folds a box, `???+` shows it unfolded, and `""` takes the title off one that does not fold."""
    if line.box and data.startswith(b"?", line.start):
        return line.box._replace(folded=not data.startswith(b"???+", line.start))
    return line.box._replace(title=None) if line.box and not has_title else line.box


def spell_title(title: str, head: str) -> str:
    """Return a title as it must be written after `head`. In the place of a type, it needs one before it."""
    return f'{" " * (head[-1] != " ")}note "{title}"' if _BEFORE_THE_TYPE.fullmatch(head) else title


DIALECT = Dialect(_find)
TRANSLATED = Dialect(_find_translated, since=3)
