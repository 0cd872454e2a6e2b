"""A listing, and the options of its fence and the marks in its lines."""

import re
from collections.abc import Mapping
from html import unescape
from typing import NamedTuple

from twinpage.markdown.extensions.parts import Ranges, parse_ranges
from twinpage.runtime.regex import lazy_regex

_LANGUAGE = lazy_regex(r"(?:\{ *\.)?([\w+#.-]*)")  # python, or { .python }
_TITLE = lazy_regex(
    r"""
      \btitle=(?: "([^"]*)" | '([^']*)' )   # title="app.py"
    | (?<![\w=]) \[(.+)\]                   # [app.py]
    """,
    re.VERBOSE,
)
_HIGHLIGHTED_LINES = lazy_regex(
    r"""
      \bhl_lines=["'\[] ([^"'\]]*)          # hl_lines="1 3-4"
    | \{ ([\d, -]+) \}                      # {1,3-4}
    """,
    re.VERBOSE,
)
_LINE_NUMBERS = lazy_regex(
    r"""
    (?: \blinenums | :line-numbers | \bshowLineNumbers )
    (?: =["']? (?P<first>[0-9]{1,9}) )?     # linenums="10"
    """,
    re.VERBOSE,
)
_COLOUR_TAG = lazy_regex(r"</?(?:font|span|b|u|i)\b[^<>]*>")
_NOTATION = lazy_regex(
    r"""
    [ \t]? \[!code\ (highlight|hl|focus|\+\+|--|warning|error|word:[^\]]*?)     # [!code ++]
    (?: :([0-9]{1,4}) )? \]                                                     # [!code ++:3], for 3 lines
    """,
    re.VERBOSE,
)
_EMPTY_COMMENT = lazy_regex(r"(?:(?:// *)+|#|--|;;?|%%?|\{?/\* *\*/\}?|<!-- *-->)$")
"""What is left of the comment that held a notation."""
_CHANGES = {"++": "added", "--": "removed"}


class Listing(NamedTuple):
    """A block of code, and how to show it. It is the value of a "Listing" node."""

    code: str
    language: str = ""
    title: str = ""
    highlighted: Ranges = ()
    first_number: int | None = None
    """None if the lines are not numbered."""
    changes: Mapping[int, str] = {}
    """For the number of a line, "added" or "removed"."""


def read_listing(info: str, code: str) -> Listing:
    """Return what a fence with this info string shows."""
    language = _read_option(_LANGUAGE, info).lower().removesuffix("-vue")
    if language == "console" and re.search("<font color=|<span style=", code):  # coloured for Termynal
        code = unescape(_COLOUR_TAG.sub("", code))
    line_numbers = _LINE_NUMBERS.search(info)
    listing = Listing(
        code,
        language=language,
        title=_read_option(_TITLE, info),
        highlighted=parse_ranges(_read_option(_HIGHLIGHTED_LINES, info)),
        first_number=int(line_numbers["first"] or 1) if line_numbers else None,
    )
    return apply_notations(listing)


def apply_notations(listing: Listing) -> Listing:
    """Turn Shiki's `[!code ++]` and the like into marked lines.

    A notation on a line of its own marks the next line, and its own line goes.
    """
    if "[!" not in listing.code:
        return listing
    lines: list[str] = []
    highlighted = list(listing.highlighted)
    changes: dict[int, str] = {}
    for line in listing.code.split("\n"):
        notations = _NOTATION.findall(line)
        number = len(lines) + 1
        for name, count in notations:
            last = number + int(count or 1) - 1
            if name in _CHANGES:
                changes |= dict.fromkeys(range(number, last + 1), _CHANGES[name])
            elif not name.startswith("word"):
                highlighted.append((number, last))
        if notations:
            line = _EMPTY_COMMENT.sub("", _NOTATION.sub("", line).rstrip()).rstrip()
        if line.strip() or not notations:
            lines.append(line.replace("[!!code ", "[!code "))  # an escaped notation
    return listing._replace(code="\n".join(lines), highlighted=tuple(highlighted), changes=changes)


def _read_option(pattern: re.Pattern[str], info: str) -> str:
    """Return the text of whichever group of the pattern matches in the info string, or ""."""
    match = pattern.search(info)
    return "".join(match.groups("")) if match else ""
