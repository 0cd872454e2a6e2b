"""A container's markers at the start of a block's lines: take them off, and put them back."""

import re

from twinpage.runtime.regex import lazy_regex

_TASK = lazy_regex(r"\[[ xX]\][ \t]+$")
_FOOTNOTE = lazy_regex(r"\[\^[^\]]*\]:[ \t]*")
_WOULD_INTERRUPT = lazy_regex(r"\n(?=[-*+] |1[.)] |#{1,6} |>|```|~~~|[-=]+(?:\n|$))")
_MARKER = lazy_regex(r"[^>\t]")


def margin_at(data: bytes, start: int) -> str:
    """What the further lines of the block that starts here must begin with."""
    return margin_under(data[data.rfind(b"\n", 0, start) + 1 : start].decode())


def margin_under(markers: str) -> str:
    return markers and _MARKER.sub(" ", _FOOTNOTE.sub("    ", _TASK.sub("", markers)))


def outdent(text: str, margin: str) -> str:
    """Take the margin off each line but the first, and keep any indentation beyond it."""
    width = len(margin.expandtabs(4).rpartition(">")[2])
    pattern = rf"\n(?:[ \t]*>){{0,{margin.count('>')}}}(?:\t{{{width // 4}}}(?<=\t)| {{0,{width}}})"
    return re.sub(pattern, "\n", text) if margin else text


def unwrap_margin(text: str, quotes: int) -> str:
    """The same for prose, where a line may be lazy and indentation means nothing."""
    text = re.sub(rf"\n(?:[ \t]*>){{0,{quotes}}}[ \t]*", "\n", text)
    return _WOULD_INTERRUPT.sub("\n    ", text)  # only its indentation kept such a line in the paragraph


def indent(text: str, margin: str) -> str:
    first, *rest = text.split("\n")
    return "\n".join([first, *(margin + line if line else margin.rstrip() for line in rest)])
