r"""Formulas: `$$`, `$` or `\[` on lines of their own, and which dollar signs in a sentence enclose one."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.constructs import Construct, Dialect, lines_opening
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex

_REST = {
    b"$$": lazy_regex(rb"(?:[^\n$]++|\$(?!\$)|\n(?![ \t>]*+(?:\n|```|~~~)))*+\$\$(?=[ \t]*+(?:\n|\Z))"),
    b"\\[": lazy_regex(rb"(?:[^\n\\]++|\\[^\[\]\n]|\n(?![ \t>]*+(?:\n|```|~~~)))*+\\\](?=[ \t]*+(?:\n|\Z))"),
}
_SINGLE = lazy_regex(rb"\$[ \t]*+\n(?:[ \t>]*+(?!```|~~~)[^\s$][^\n$]*+\n)++[ \t>]*+\$(?=[ \t]*+(?:\n|\Z))")
PLAIN_DOLLAR = "\x01"
"""Stands in for a dollar sign that starts no formula, when the page is parsed again."""
has_markup = re.compile(r"[`*\[\]<&]").search
"""Whether text that was taken for a formula needs that second parse."""


def is_formula(content: str, following: bytes) -> bool:
    """Two dollar signs may also be prices or variables: `$5-$10`, `$HOME/$USER`, `$10，以及$HOME`."""
    if following.isdigit():
        return False
    is_variable = (following.isalpha() or following == b"{") and content[-1] in "/:,;.=-_"
    return "\\" in content or not (is_variable or has_wide(content))


def _find(data: bytes) -> Iterator[Construct]:
    for sign, rest in _REST.items():
        for start, end in lines_opening(data, sign):
            first = data[start + 2 : end]
            opens = b"$$" not in first if sign == b"$$" else not first.strip()
            if opens and (formula := rest.match(data, start + 2)):
                yield Construct(start, formula.end(), Kind.MATH, sign=sign)


def _find_single(data: bytes) -> Iterator[Construct]:
    """remark-math lets a formula run over several lines, so people write one between single dollar signs."""
    for formula in _SINGLE.finditer(data) if b"$" in data else ():
        if not data[data.rfind(b"\n", 0, formula.start()) + 1 : formula.start()].strip(b" \t>"):
            yield Construct(*formula.span(), Kind.MATH, sign=b"$")


DIALECT = Dialect(_find)
SINGLE = Dialect(_find_single, since=3)
