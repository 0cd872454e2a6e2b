"""Keep each `:::` box closed exactly once, when the lines between two blocks come from different pages."""

from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex

_OPENER = lazy_regex(r"[ \t>]*+(?::{3,}|/{3,}|`{3,})")
_CLOSER = lazy_regex(r"(?m)^[ \t>]*+(?::{3,}|/{3,}|`{3,})[ \t]*+\n")


class _OpenBox(NamedTuple):
    depth: int
    """How many boxes lie around its title."""
    closer: str


class OpenBoxes:
    """The boxes that are open at the end of what has been written of a page."""

    def __init__(self) -> None:
        self._boxes: list[_OpenBox] = []

    def note(self, block: Block, head: str, is_spaced: bool) -> None:
        """Take in a block that has been written. `is_spaced` says that a blank line follows it."""
        if block.kind is Kind.TITLE and (opener := _OPENER.match(head)):
            blank_line = "\n" if is_spaced else ""
            self._boxes.append(_OpenBox(block.boxes, closer=f"{blank_line}{opener[0]}\n"))

    def close(self, depth: int) -> list[str]:
        """Close the boxes that a block at this depth is outside of, and return their closing lines."""
        closers = []
        while self._boxes and self._boxes[-1].depth >= depth:
            closers.append(self._boxes.pop().closer)
        return closers


def with_closers(lines: str, closers: list[str]) -> str:
    """Return the lines between two blocks with these closers, unless they hold as many already."""
    if len(_CLOSER.findall(lines)) == len(closers):
        return lines
    return "".join(closers) + after_closers(lines)


def after_closers(lines: str) -> str:
    """Return what follows the last closing line among the lines between two blocks."""
    return _CLOSER.split(lines)[-1]
