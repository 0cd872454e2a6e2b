"""The lines with which MkDocs extensions include another file: `{* … *}`, `{! … !}` and `--8<--`."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.box_lines import find_lines_starting_with
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.markdown.extensions.parts import Include, parse_ranges
from twinpage.markdown.fingerprint import MASK
from twinpage.runtime.regex import lazy_regex

LABEL = "include"

_INCLUDE = lazy_regex(
    rb"""
    (?: \{\* .+ \*\}                                       # {* example.py *}
      | \{! .+ !\}                                         # {! example.md !}
      | --8<-- [ ]+ (["']) .+ \1                           # --8<-- "example.md"
      | --8<-- (?:\n.*\S.*){1,50}? \n[ \t>]* --8<--        # a list of files between two such lines
    ) (?= [ \t]* (?!.) )
    """,
    re.VERBOSE,
)
_STARRED = lazy_regex(r"\{\* *(?P<path>\S+)(?P<options>.*)\*\}")
_BANGED = lazy_regex(r"\{!>? *(?P<path>[^\s!\[]+)(?P<options>.*)!\}")
_OPTION = lazy_regex(r"(ln|hl|title)[\[:]\"?([^\]\"]*)")  # `ln[1:9]` or `ln:1-9`
_SNIPPET = lazy_regex(
    r"""
    (?: --8<--[ ]+["'] | \{\{\#(?:rustdoc_)?include[ ]+ )  # PyMdown's start, or mdBook's
    (?P<path>[^:"'}]+) :? (?P<part>[^"'}]*)                # example.py:4:6 or example.py:region
    ["'}]+
    """,
    re.VERBOSE,
)
_NOT_LINE_NUMBERS = lazy_regex(r"[^\d:,]")


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"{*", b"{!", b"--8<--"):
        for start, _ in find_lines_starting_with(data, sign):
            match = _INCLUDE.match(data, start)
            if match and MASK.encode() not in match[0]:
                yield Construct(start, match.end(), Kind.CODE, LABEL, includes=includes_in(match[0].decode()))


def includes_in(written: str) -> tuple[Include, ...]:
    """Return what one line includes, mdBook's too, or the list between two `--8<--` lines."""
    first, *rest = written.strip().split("\n")
    if rest and first.strip() == "--8<--":
        return _read_list(rest[:-1])
    if match := _STARRED.fullmatch(first):
        return (_read_braced(match, as_code=True),)
    if match := _BANGED.fullmatch(first):
        return (_read_braced(match, as_code=False),)
    if match := _SNIPPET.fullmatch(first):
        return (_read_snippet(match),)
    return ()


def _read_list(lines: list[str]) -> tuple[Include, ...]:
    includes: list[Include] = []
    for line in lines:
        name = line.strip(" \t>")
        if name and not name.startswith(";"):  # a semicolon turns a line off
            includes += includes_in(f'--8<-- "{name}"')
    return tuple(includes)


def _read_braced(match: re.Match[str], as_code: bool) -> Include:
    options = dict(_OPTION.findall(match["options"]))
    return Include(
        match["path"],
        as_code=as_code,
        lines=parse_ranges(options.get("ln", "")),
        highlighted=parse_ranges(options.get("hl", "")),
        title=options.get("title", ""),
    )


def _read_snippet(match: re.Match[str]) -> Include:
    path = match["path"].strip()
    part = match["part"].strip()
    if _NOT_LINE_NUMBERS.search(part):
        return Include(path, as_code=False, region=part)
    if part.isdigit() and match[0].startswith("-"):  # PyMdown goes on to the end, and mdBook takes one line
        part = f"{part}:"
    elif part.startswith(":"):
        part = f"1{part}"
    return Include(path, as_code=False, lines=parse_ranges(part))


DIALECT = Dialect(statement=r"\{\*.*\*\}$|\{!.*!\}$|--8<--", statement_label=LABEL)
"""A paragraph that starts as an include does is code, whether or not it is valid."""
EACH_LINE = Dialect(_find, since=3)
"""A valid include is a block of its own, even where it touches prose or another include."""
