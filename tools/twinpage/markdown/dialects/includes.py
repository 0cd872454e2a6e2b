"""The lines with which MkDocs extensions include another file: `{* … *}`, `{! … !}` and `--8<--`."""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.constructs import Construct, Dialect, lines_opening
from twinpage.markdown.extensions.parts import Include, parse_ranges
from twinpage.markdown.fingerprint import MASK
from twinpage.runtime.regex import lazy_regex

LABEL = "include"

_LINE = lazy_regex(
    rb"""(?:\{\*.+\*\}|\{!.+!\}|--8<--(?: +(["']).+\1|(?:\n.*\S.*){1,50}?\n[ \t>]*--8<--))(?=[ \t]*(?!.))"""
)
_STARRED = lazy_regex(r"\{\* *(?P<path>\S+)(?P<options>.*)\*\}")
_BANGED = lazy_regex(r"\{!>? *(?P<path>[^\s!\[]+)(?P<options>.*)!\}")
_OPTION = lazy_regex(r"(ln|hl|title)[\[:]\"?([^\]\"]*)")
_SNIPPET = lazy_regex(
    r"""(?:--8<-- +["']|\{\{#(?:rustdoc_)?include +)(?P<path>[^:"'}]+):?(?P<part>[^"'}]*)["'}]+"""
)


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"{*", b"{!", b"--8<--"):
        for start, _ in lines_opening(data, sign):
            if (found := _LINE.match(data, start)) and MASK.encode() not in found[0]:
                yield Construct(start, found.end(), Kind.CODE, LABEL, includes=includes_in(found[0].decode()))


def includes_in(written: str) -> tuple[Include, ...]:
    """Return what one line includes, mdBook's too, or the list between two `--8<--` lines."""
    first, *rest = written.strip().split("\n")
    if rest and first.strip() == "--8<--":
        names = (name for line in rest[:-1] if (name := line.strip(" \t>")) and not name.startswith(";"))
        return tuple(each for name in names for each in includes_in(f'--8<-- "{name}"'))
    if found := _STARRED.fullmatch(first) or _BANGED.fullmatch(first):
        options = dict(_OPTION.findall(found["options"]))
        lines, marked = parse_ranges(options.get("ln", "")), parse_ranges(options.get("hl", ""))
        title = options.get("title", "")
        return (Include(found["path"], first[1] == "*", lines, highlighted=marked, title=title),)
    if found := _SNIPPET.fullmatch(first):
        part = found["part"].strip()
        if re.search(r"[^\d:,]", part):
            return (Include(found["path"].strip(), False, region=part),)
        part = f"{part}:" if part.isdigit() and first.startswith("-") else re.sub("^:", "1:", part)
        return (Include(found["path"].strip(), False, parse_ranges(part)),)
    return ()


DIALECT = Dialect(statement=r"\{\*.*\*\}$|\{!.*!\}$|--8<--", statement_label=LABEL)
"""A paragraph that starts as an include does is code, whether or not it is valid."""
EACH_LINE = Dialect(_find, since=3)
