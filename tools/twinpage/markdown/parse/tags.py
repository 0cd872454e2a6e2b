"""Find the tags of a page, outside its code, formulas and comments."""

import re
from collections.abc import Sequence
from functools import cache

from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.parse.masking import MaskedPage
from twinpage.runtime.regex import lazy_regex

_HEADING_ID = (
    rb"\{:?[ \t]*+(?:\.[\w-]++[ \t]++)*+#[^\s{}][^{}\n]*+\}(?![^\n])"
    rb"|\{(?<=[^\n]\{)/\*[ \t]*+#[^\s{}#*]++[ \t]*+\*/\}(?![^\n])"
)
_LITERAL = rb"\\[!-~]|``*+|~~~++|\$|<!--|<(?:script|style)\b|" + _HEADING_ID
"""An escape, a heading's id, or the start of something in which nothing is a tag."""
_NEVER_A_TAG = lazy_regex(rb"<!--(?!\s*+@)|<(?:script|style)\b|" + _HEADING_ID)
"""The literals that start as a tag does."""
_FORMULA = lazy_regex(rb"\$\$(?:[^$\n]|\n(?!\n))++\$\$|\$(?![\s{])[^$\n`]++(?<!\s)\$(?!\w)")
_FENCE_MARGIN = lazy_regex(rb"(?:[ \t>]|[-*+] |\d++[.)] )*+")
_ENDS = {b"<!--": b"-->", b"<script": b"</script>", b"<style": b"</style>"}
_MAX_FAULTS = 20
"""Each may cost a long search for an end that is not there, and a few are enough to show."""


def find_tags(data: bytes, dialects: Sequence[Dialect]) -> list[Tag]:
    """The tags in the order of the page, faults among them."""
    scanned = [tag for each in dialects if each.scan for tag in each.scan(data)]
    if not scanned:
        return _read_tags(data, dialects)
    tags: list[Tag] = []
    others = _read_tags(MaskedPage(data, scanned).data, dialects)
    for tag in sorted(scanned + others, key=lambda tag: tag.start):
        if not tags or tag.start >= tags[-1].end:
            tags.append(tag)
    return tags


def _read_tags(data: bytes, dialects: Sequence[Dialect]) -> list[Tag]:
    present = [each.tags for each in dialects if each.tags and each.tags.sign[:1] in data]
    readers = tuple([each for each in present if each.sign in data and each.opening.search(data)])
    if not readers:
        return []
    tags, position, faults, search = [], 0, 0, _scanner(readers).search
    last = max(data.rfind(reader.sign) for reader in readers)
    while position <= last and faults < _MAX_FAULTS and (match := search(data, position)):
        start, position = match.start(), max(match.end(), match.start() + 1)
        fitting = [each for each in readers if each.opening.match(data, start)]
        if not fitting or _NEVER_A_TAG.match(data, start):
            position = _literal_end(data, start, match[0])
            continue
        for reader in fitting:
            if tag := reader.read(data, start):
                tags.append(tag)
                position, faults = tag.end, faults + bool(tag.fault)
                break
    return tags


@cache
def _scanner(readers: tuple[TagReader, ...]) -> re.Pattern[bytes]:
    return re.compile(b"|".join([_LITERAL, *(reader.opening.pattern for reader in readers)]))


def _literal_end(data: bytes, start: int, sign: bytes) -> int:
    """The end of the code, formula or comment that `sign` opens. Nothing in it is a tag."""
    end = start + len(sign)
    if sign in _ENDS:
        return data.find(_ENDS[sign], end) % (len(data) + 1)
    if sign == b"$":
        return formula.end() if (formula := _FORMULA.match(data, start)) else end
    if sign.startswith((b"```", b"~~~")) and _FENCE_MARGIN.fullmatch(
        data, data.rfind(b"\n", 0, start) + 1, start
    ):
        line_end = data.find(b"\n", end) % (len(data) + 1)
        if b"`" not in data[end:line_end]:
            closing = re.compile(rb"\n[ \t>]*+%b+[ \t]*+(?![^\n])" % sign).search(data, line_end)
            return closing.end() if closing else len(data)
    if sign.startswith(b"`"):
        span = re.compile(rb"(?:[^`\n]++|\n(?![ \t>]*+(?:\n|```))|(?!%b(?!`))`++)*+%b" % (sign, sign))
        return code.end() if (code := span.match(data, end)) else end
    return end
