r"""Formulas: `$$`, `$` or `\[` on lines of their own, and which dollar signs in a sentence enclose one."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.margins import opens_line
from twinpage.markdown.extensions.box_lines import find_lines_starting_with
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex

PLAIN_DOLLAR = "\x01"
"""Stands in for a dollar sign that starts no formula, when the page is parsed again."""
has_markup = re.compile(r"[`*\[\]<&]").search
"""Tells whether text that was taken for a formula needs that second parse."""

_NEXT_LINE = rb"\n(?![ \t>]*+(?:\n|```|~~~))"  # a formula holds no blank line and no fence
_LINE_END = rb"(?=[ \t]*+(?:\n|\Z))"
_AFTER_TWO_DOLLARS = lazy_regex(rb"(?:[^\n$]++|\$(?!\$)|%b)*+\$\$%b" % (_NEXT_LINE, _LINE_END))
_AFTER_A_BRACKET = lazy_regex(rb"(?:[^\n\\]++|\\[^\[\]\n]|%b)*+\\\]%b" % (_NEXT_LINE, _LINE_END))
_BETWEEN_SINGLE_DOLLARS = lazy_regex(
    rb"""
    \$ [ \t]*+ \n
    (?: [ \t>]*+ (?!```|~~~) [^\s$] [^\n$]*+ \n )++
    [ \t>]*+ \$ %b
    """
    % _LINE_END,
    re.VERBOSE,
)


def is_formula(content: str, following: bytes) -> bool:
    """Tell whether the text between two dollar signs is a formula, given the byte after them.

    They may also be prices or variables: `$5-$10`, `$HOME/$USER`, `$10，以及$HOME`.
    """
    if following.isdigit():
        return False
    if "\\" in content:
        return True
    is_variable = (following.isalpha() or following == b"{") and content[-1] in "/:,;.=-_"
    return not (is_variable or has_wide(content))


def _find(data: bytes) -> Iterator[Construct]:
    for start, end in find_lines_starting_with(data, b"$$"):
        closes_on_its_line = b"$$" in data[start + 2 : end]  # the parser reads that itself
        if not closes_on_its_line and (rest := _AFTER_TWO_DOLLARS.match(data, start + 2)):
            yield Construct(start, rest.end(), Kind.MATH, sign=b"$$")
    for start, end in find_lines_starting_with(data, b"\\["):
        is_alone = not data[start + 2 : end].strip()  # with more on its line, it is an escaped bracket
        if is_alone and (rest := _AFTER_A_BRACKET.match(data, start + 2)):
            yield Construct(start, rest.end(), Kind.MATH, sign=b"\\[")


def _find_between_single_dollars(data: bytes) -> Iterator[Construct]:
    """remark-math lets a formula run over several lines, so people write one between single dollar signs."""
    if b"$" not in data:
        return
    for formula in _BETWEEN_SINGLE_DOLLARS.finditer(data):
        if opens_line(data, formula.start()):
            yield Construct(formula.start(), formula.end(), Kind.MATH, sign=b"$")


DIALECT = Dialect(_find)
SINGLE_DOLLARS = Dialect(_find_between_single_dollars, since=3)
