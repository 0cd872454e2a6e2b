"""Find the tags of a page, outside its code, formulas and comments.

One search runs through the page for the next place where a tag or a literal starts. A literal is anything in
which nothing is a tag: an escape, code, a formula, a comment, a script or a heading's id. It is skipped.
"""

import re
from collections.abc import Sequence
from functools import cache

from twinpage.markdown.elements.margins import line_end, line_start
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.parse.masking import mask_tags
from twinpage.runtime.regex import lazy_regex

_HEADING_ID = (
    rb"\{:?[ \t]*+(?:\.[\w-]++[ \t]++)*+#[^\s{}][^{}\n]*+\}(?![^\n])"  # {#id} or {: .class #id}
    rb"|\{(?<=[^\n]\{)/\*[ \t]*+#[^\s{}#*]++[ \t]*+\*/\}(?![^\n])"  # {/* #id */}
)
_LITERAL_START = rb"\\[!-~]|``*+|~~~++|\$|<!--|<(?:script|style)\b|" + _HEADING_ID
_LITERAL_LIKE_A_TAG = lazy_regex(rb"<!--(?!\s*+@)|<(?:script|style)\b|" + _HEADING_ID)
_FORMULA = lazy_regex(
    rb"""
    \$\$ (?: [^$\n] | \n(?!\n) )++ \$\$          # $$x$$, within one paragraph
  | \$(?![\s{]) [^$\n`]++ (?<!\s)\$(?!\w)        # $x$, within one line
    """,
    re.VERBOSE,
)
_FENCE_MARGIN = lazy_regex(rb"(?:[ \t>]|[-*+] |\d++[.)] )*+")
_HTML_CLOSERS = {b"<!--": b"-->", b"<script": b"</script>", b"<style": b"</style>"}
_MAX_FAULTS = 20
"""Each fault may cost a long search for an end that is not there, and a few are enough to show."""


def find_tags(data: bytes, dialects: Sequence[Dialect]) -> list[Tag]:
    """Return the tags in the order of the page, with the malformed ones among them."""
    scanned: list[Tag] = []
    for dialect in dialects:
        if dialect.scan:
            scanned += dialect.scan(data)
    if not scanned:
        return _read_tags(data, dialects)
    others = _read_tags(mask_tags(data, scanned).data, dialects)
    tags: list[Tag] = []
    for tag in sorted(scanned + others, key=lambda tag: tag.start):
        if not tags or tag.start >= tags[-1].end:
            tags.append(tag)
    return tags


def _read_tags(data: bytes, dialects: Sequence[Dialect]) -> list[Tag]:
    readers = _readers_needed(data, dialects)
    if not readers:
        return []
    scanner = _compile_scanner(readers)
    last_sign = max(data.rfind(reader.sign) for reader in readers)
    tags = []
    position = 0
    faults = 0
    while position <= last_sign and faults < _MAX_FAULTS and (match := scanner.search(data, position)):
        start = match.start()
        candidates = [reader for reader in readers if reader.opening.match(data, start)]
        if not candidates or _LITERAL_LIKE_A_TAG.match(data, start):
            position = _literal_end(data, start, match[0])
        elif tag := _read_first(candidates, data, start):
            tags.append(tag)
            position = tag.end
            faults += bool(tag.fault)
        else:
            position = max(match.end(), start + 1)
    return tags


def _readers_needed(data: bytes, dialects: Sequence[Dialect]) -> tuple[TagReader, ...]:
    """Return the readers whose tags the page may hold. The quickest tests come first."""
    readers = []
    for dialect in dialects:
        reader = dialect.tags
        if reader and reader.sign[:1] in data and reader.sign in data and reader.opening.search(data):
            readers.append(reader)
    return tuple(readers)


@cache
def _compile_scanner(readers: tuple[TagReader, ...]) -> re.Pattern[bytes]:
    openings = [reader.opening.pattern for reader in readers]
    return re.compile(b"|".join([_LITERAL_START, *openings]))


def _read_first(readers: Sequence[TagReader], data: bytes, start: int) -> Tag | None:
    for reader in readers:
        if tag := reader.read(data, start):
            return tag
    return None


def _literal_end(data: bytes, start: int, sign: bytes) -> int:
    """Return the end of the literal that `sign` opens at `start`."""
    after_sign = start + len(sign)
    if sign in _HTML_CLOSERS:
        end = data.find(_HTML_CLOSERS[sign], after_sign)
        return end if end >= 0 else len(data)
    if sign == b"$":
        formula = _FORMULA.match(data, start)
        return formula.end() if formula else after_sign
    if _opens_fence(data, start, sign):
        closing_line = re.compile(rb"\n[ \t>]*+%b+[ \t]*+(?![^\n])" % sign)
        closer = closing_line.search(data, line_end(data, after_sign))
        return closer.end() if closer else len(data)
    if sign.startswith(b"`"):
        code = _rest_of_code_span(sign).match(data, after_sign)
        return code.end() if code else after_sign
    return after_sign


def _opens_fence(data: bytes, start: int, sign: bytes) -> bool:
    if not sign.startswith((b"```", b"~~~")):
        return False
    if not _FENCE_MARGIN.fullmatch(data, line_start(data, start), start):
        return False
    after_sign = start + len(sign)
    return b"`" not in data[after_sign : line_end(data, after_sign)]


def _rest_of_code_span(backticks: bytes) -> re.Pattern[bytes]:
    line_break = rb"\n(?![ \t>]*+(?:\n|```))"  # a blank line or a fence ends the paragraph
    other_backticks = rb"(?!%b(?!`))`++" % backticks
    return re.compile(rb"(?:[^`\n]++|%b|%b)*+%b" % (line_break, other_backticks, backticks))
