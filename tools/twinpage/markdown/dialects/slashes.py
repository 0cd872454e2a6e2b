"""PyMdown's blocks, from `/// note | Title` to a line of as many slashes."""

import re
from collections.abc import Iterator

from twinpage.markdown.extensions.box_lines import find_box_lines
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.runtime.regex import lazy_regex

_LINE = lazy_regex(
    rb"""
    /++ [ \t]*+                               # ///, which alone closes a box
    (?: (?P<type>[\w-]++) [ \t]*+             # /// note
        (?: \| [ \t]*+ (?P<title>.*\S)? )?    # /// note | Title
    )? [ \t]*
    """,
    re.VERBOSE,
)


def _find(data: bytes) -> Iterator[Construct]:
    return find_box_lines(b"///", _LINE, data)


DIALECT = Dialect(_find)
