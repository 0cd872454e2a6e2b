"""Anchors: `LINE:HASH`, a line number that can tell when its line has changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from steadyhand.errors import Refusal

Hasher = Callable[[bytes], str]


@dataclass(frozen=True)
class Anchor:
    """A line's number, from 1, and the hash of its content."""

    line: int
    hash: str


def fnv1a(content: bytes) -> str:
    """Return the low 16 bits of 64-bit FNV-1a, as kaish prints them.

    They depend on no higher bit, so only the low 16 bits of the offset basis and the prime are used.
    """
    state = 0x2325
    for byte in content:
        state = ((state ^ byte) * 0x01B3) & 0xFFFF
    return f"{state:04x}"


def parse_span(text: str) -> tuple[Anchor, Anchor]:
    """Return the first and last anchor of `A` or `A..B`."""
    start, dots, end = text.partition("..")
    first = _parse_anchor(start)
    last = _parse_anchor(end if dots else start)
    if last.line < first.line:
        raise Refusal("invalid_anchor", f"the range {text} runs backwards. Put the earlier line first.")
    return first, last


def _parse_anchor(text: str) -> Anchor:
    match = re.fullmatch(r"([1-9][0-9]{0,17}):([^\s:]+)", text)
    if not match:
        raise Refusal(
            "invalid_anchor",
            f"{text[:60]!r} is not an anchor. Give LINE:HASH, such as 3:a8c7, from a read with anchors.",
        )
    return Anchor(int(match[1]), match[2])
