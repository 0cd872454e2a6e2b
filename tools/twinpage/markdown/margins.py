"""A container's markers at the start of a block's lines: take them off, and put them back."""

import re
from functools import lru_cache

_TASK = re.compile(r"\[[ xX]\][ \t]+$")
_FOOTNOTE = re.compile(r"\[\^[^\]]*\]:[ \t]*")
_WOULD_INTERRUPT = re.compile(r"\n(?=[-*+] |1[.)] |#{1,6} |>|```|~~~|[-=]+(?:\n|$))")
_MARKER = re.compile(r"[^>\t]")


def margin_at(data: bytes, start: int) -> str:
    """What the further lines of the block that starts here must begin with."""
    return margin_under(data[data.rfind(b"\n", 0, start) + 1 : start].decode())


def margin_under(markers: str) -> str:
    return markers and _MARKER.sub(" ", _FOOTNOTE.sub("    ", _TASK.sub("", markers)))


def outdent(text: str, margin: str) -> str:
    """Take the margin off each line but the first, and keep any indentation beyond it."""
    return _margin_pattern(margin).sub("\n", text) if margin else text


def unwrap_margin(text: str, quotes: int) -> str:
    """The same for prose, where a line may be lazy and indentation means nothing."""
    text = _prose_pattern(quotes).sub("\n", text)
    return _WOULD_INTERRUPT.sub("\n    ", text)  # only its indentation kept such a line in the paragraph


def indent(text: str, margin: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([first, *(margin + line if line else margin.rstrip() for line in rest)])


@lru_cache(maxsize=256)
def _margin_pattern(margin: str) -> re.Pattern[str]:
    width = len(margin.expandtabs(4).rpartition(">")[2])
    return re.compile(rf"\n(?:[ \t]*>){{0,{margin.count('>')}}}(?:\t{{{width // 4}}}(?<=\t)| {{0,{width}}})")


@lru_cache(maxsize=256)
def _prose_pattern(quotes: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?:[ \t]*>){{0,{quotes}}}[ \t]*")
