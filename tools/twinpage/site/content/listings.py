"""A listing, and the options of its fence and the marks in its lines."""

import re
from collections.abc import Mapping
from html import unescape
from typing import NamedTuple

from twinpage.markdown.extensions.parts import Ranges, parse_ranges
from twinpage.runtime.regex import lazy_regex

_LANGUAGE = lazy_regex(r"(?:\{ *\.)?([\w+#.-]*)")
_TITLE = lazy_regex(r"""\btitle=(?:"([^"]*)"|'([^']*)')|(?<![\w=])\[(.+)\]""")
_HIGHLIGHTED = lazy_regex(r"""\bhl_lines=["'\[]([^"'\]]*)|\{([\d, -]+)\}""")
_NUMBERED = lazy_regex(r"""(?:\blinenums|:line-numbers|\bshowLineNumbers)(?:=["']?([0-9]{1,9}))?""")
_COLOURS = lazy_regex(r"</?(?:font|span|b|u|i)\b[^<>]*>")
_NOTATION = lazy_regex(
    r"[ \t]?\[!code (highlight|hl|focus|\+\+|--|warning|error|word:[^\]]*?)(?::([0-9]{1,4}))?\]"
)
_EMPTY_COMMENT = lazy_regex(r"(?:(?:// *)+|#|--|;;?|%%?|\{?/\* *\*/\}?|<!-- *-->)$")
_CHANGES = {"++": "added", "--": "removed"}


class Listing(NamedTuple):
    """The value of a "Listing" node."""

    code: str
    language: str = ""
    title: str = ""
    highlighted: Ranges = ()
    first_number: int | None = None
    changes: Mapping[int, str] = {}
    """For the number of a line, "added" or "removed"."""


def listing_of(info: str, code: str) -> Listing:
    """Return what a fence with this info string shows."""
    language = _group(_LANGUAGE, info).lower().removesuffix("-vue")
    if language == "console" and re.search("<font color=|<span style=", code):  # coloured for Termynal
        code = unescape(_COLOURS.sub("", code))
    numbered = _NUMBERED.search(info)
    first_number = int(numbered[1] or 1) if numbered else None
    listing = Listing(
        code, language, _group(_TITLE, info), parse_ranges(_group(_HIGHLIGHTED, info)), first_number
    )
    return with_notations(listing)


def with_notations(listing: Listing) -> Listing:
    """Apply Shiki's `[!code ++]` and the like. One on a line of its own goes, and marks the next."""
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
            lines.append(line.replace("[!!code ", "[!code "))
    return listing._replace(code="\n".join(lines), highlighted=tuple(highlighted), changes=changes)


def _group(pattern: re.Pattern[str], info: str) -> str:
    return "".join(found.groups("")) if (found := pattern.search(info)) else ""
