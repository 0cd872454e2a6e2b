"""The margin of a line: the indentation and `>` that the lists and quotes around a block put before it."""

import re

from twinpage.runtime.regex import lazy_regex

_MARGIN = lazy_regex(rb"[ \t>]*+")
_LINE_END = lazy_regex(rb"[ \t]*+(?:\n|\Z)")
_TASK_BOX = lazy_regex(r"\[[ xX]\][ \t]+$")
_FOOTNOTE_LABEL = lazy_regex(r"\[\^[^\]]*\]:[ \t]*")
_BEFORE_A_BLOCK_MARKER = lazy_regex(r"\n(?=[-*+] |1[.)] |#{1,6} |>|```|~~~|[-=]+(?:\n|$))")
_NEITHER_QUOTE_NOR_TAB = lazy_regex(r"[^>\t]")


def line_start(data: bytes, offset: int) -> int:
    """Return where the line that holds this offset starts."""
    return data.rfind(b"\n", 0, offset) + 1


def line_end(data: bytes, offset: int) -> int:
    """Return the offset of the next line break, or the end of the page."""
    end = data.find(b"\n", offset)
    return end if end >= 0 else len(data)


def text_before(data: bytes, offset: int) -> bytes:
    """Return what stands before this offset on its line."""
    return data[line_start(data, offset) : offset]


def opens_line(data: bytes, offset: int) -> bool:
    """Tell whether only indentation and `>` stand before this offset on its line."""
    return is_margin(data, line_start(data, offset), offset)


def ends_line(data: bytes, offset: int) -> bool:
    """Tell whether only space follows this offset on its line."""
    return bool(_LINE_END.match(data, offset))


def is_margin(data: bytes, start: int, end: int) -> bool:
    """Tell whether a span holds only indentation and `>`."""
    return bool(_MARGIN.fullmatch(data, start, end))


def margin_at(data: bytes, start: int) -> str:
    """Return what the further lines of the block that starts here must begin with."""
    return margin_under(text_before(data, start).decode())


def margin_under(markers: str) -> str:
    """Return the margin that continues a line with these markers: under `> - `, that is `>   `."""
    if not markers:
        return ""
    markers = _TASK_BOX.sub("", markers)
    markers = _FOOTNOTE_LABEL.sub("    ", markers)
    return _NEITHER_QUOTE_NOR_TAB.sub(" ", markers)


def outdent(text: str, margin: str) -> str:
    """Take the margin off each line but the first, and keep any indentation beyond it."""
    if not margin:
        return text
    width = len(margin.expandtabs(4).rpartition(">")[2])
    quotes = rf"(?:[ \t]*>){{0,{margin.count('>')}}}"
    tabs_or_spaces = rf"(?:\t{{{width // 4}}}(?<=\t)| {{0,{width}}})"
    return re.sub(rf"\n{quotes}{tabs_or_spaces}", "\n", text)


def outdent_prose(text: str, quotes: int) -> str:
    """Take all indentation, and up to this many `>`, off each line of a paragraph but the first."""
    text = re.sub(rf"\n(?:[ \t]*>){{0,{quotes}}}[ \t]*", "\n", text)
    # Only its indentation kept a line such as `- x` in the paragraph, so it gets some back.
    return _BEFORE_A_BLOCK_MARKER.sub("\n    ", text)


def indent(text: str, margin: str) -> str:
    """Put the margin before each line but the first."""
    lines = text.split("\n")
    for number in range(1, len(lines)):
        lines[number] = margin + lines[number] if lines[number] else margin.rstrip()
    return "\n".join(lines)
