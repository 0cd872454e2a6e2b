"""Alerts as Hugo and Obsidian extend GitHub's: any type, a sign that folds it, a title. `> [!TIP]- Title`."""

import re
from collections.abc import Iterator

from twinpage.markdown.elements.margins import opens_line, text_before
from twinpage.markdown.extensions.box_lines import read_opener
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.markdown.extensions.parts import Box
from twinpage.runtime.regex import lazy_regex

_FIRST_LINE = lazy_regex(
    rb"""
    \[!(?P<type>[A-Za-z][\w-]*+)\]      # [!TIP]
    ([+-])?                             # `-` folds it, and `+` shows it unfolded
    (?:[ \t]++(?P<title>.*\S))? [ \t]*(?![^\n])
    """,
    re.VERBOSE,
)
_GITHUB_ALERT = lazy_regex(rb"(?i)\[!(?:note|tip|important|warning|caution)\][ \t]*")
"""The parser reads these itself."""


def _find(data: bytes) -> Iterator[Construct]:
    for match in _FIRST_LINE.finditer(data):
        start = match.start()
        is_quoted = b">" in text_before(data, start) and opens_line(data, start)
        if not is_quoted or _GITHUB_ALERT.fullmatch(match[0]):
            continue
        opener = read_opener(match, start)
        if fold_sign := match[2]:
            opener = opener._replace(box=Box(opener.label, folded=fold_sign == b"-"))
        yield opener


DIALECT = Dialect(_find, since=2)
