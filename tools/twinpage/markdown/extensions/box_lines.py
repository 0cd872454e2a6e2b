"""Find and read the lines that open and close boxes, for the dialects that write them with a sign."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.margins import line_end, opens_line
from twinpage.markdown.extensions.constructs import Construct
from twinpage.markdown.extensions.parts import box_of
from twinpage.runtime.regex import lazy_regex

_OPTION_LINES = lazy_regex(
    rb"""(?:\n
        (?: [ \t>]*+:[\w-]++ | [ ]{4}[a-z_]++ ):  # `:class:` or `    open:`
        (?:[ ][^\n]*)?(?![^\n])                   # its value
    )*+""",
    re.VERBOSE,
)
_OPTION = lazy_regex(r"([\w-]++):[ ]*+(.*)")


def find_lines_starting_with(data: bytes, sign: bytes) -> Iterator[tuple[int, int]]:
    """Yield the span from `sign` to the end of each line that starts with it, indentation and `>` aside."""
    end = data.find(sign[0])  # one byte is found far faster, and many pages lack it
    while end >= 0 and (start := data.find(sign, end)) >= 0:
        end = line_end(data, start)
        if opens_line(data, start):
            yield start, end


def read_opener(match: re.Match[bytes], start: int, sign: bytes = b"", indented: bool = False) -> Construct:
    """Return the construct for a box's first line, with the lines of options under it.

    `match` covers that line. It has a group "type", and any other named group is the title.
    """
    end = match.end()
    title = (end, end)
    for name, text in match.groupdict().items():
        if name != "type" and text is not None:
            title = match.span(name)
            break
    options = None
    if not indented and (lines := _OPTION_LINES.match(match.string, end)) and lines[0]:
        options = dict(_OPTION.findall(lines[0].decode()))
        end = lines.end()
    label = (match["type"] or b"tab").decode().strip().lower()
    box = box_of(label.split()[0], options)
    return Construct(start, end, Kind.TITLE, label, title, indented=indented, sign=sign, box=box)


def find_box_lines(sign: bytes, line: re.Pattern[bytes], data: bytes) -> Iterator[Construct]:
    """Yield the lines that open a box, in which the pattern `line` finds a type, and those that close one."""
    for start, end in find_lines_starting_with(data, sign):
        match = line.fullmatch(data, start, end)
        if not match:
            continue
        whole_sign = data[start : end - len(match[0].lstrip(sign))]  # `::::` where `sign` is `:::`
        if match["type"]:
            yield read_opener(match, start, whole_sign)
        else:
            yield Construct(start, end, sign=whole_sign)
