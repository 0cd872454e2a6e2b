"""Find what is broken in a parsed page: conflict markers, and tags that a site generator will refuse."""

import re
from collections.abc import Sequence

from twinpage.markdown.blocks import Block, Fault, Kind, offsets_inside
from twinpage.markdown.extensions.constructs import Tag
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex

# The line of `=` is not looked for, since on its own it is a heading's underline.
_CONFLICT_MARKER = lazy_regex(rb"^(?:<{7}(?: .*)?|>{7} [^\s>].*)$", re.MULTILINE)


def refuse_conflict_markers(data: bytes, blocks: Sequence[Block]) -> None:
    """Raise `Unreadable` if the page holds git's conflict markers. Those inside a fence are an example."""
    if b"<<<<<<<" not in data:
        return
    markers = {match.start() for match in _CONFLICT_MARKER.finditer(data)}
    markers -= offsets_inside(markers, blocks, (Kind.CODE,))
    if markers:
        line = data.count(b"\n", 0, min(markers)) + 1
        raise Unreadable("holds conflict markers", "resolve the merge conflict and remove the markers", line)


def find_tag_faults(data: bytes, tags: Sequence[Tag], blocks: Sequence[Block]) -> list[Fault]:
    """Return the faults among these tags, each of which is malformed or has no partner.

    A JSX tag always needs its partner. A shortcode or template tag may stand without a closing one.
    """
    in_code = offsets_inside((tag.start for tag in tags), blocks, (Kind.CODE, Kind.MATH))
    faults = []
    line = 1
    counted_up_to = 0
    for tag in sorted(tags, key=lambda tag: tag.start):
        line += data.count(b"\n", counted_up_to, tag.start)
        counted_up_to = tag.start
        if tag.start in in_code:
            continue
        if tag.fault:
            faults.append(Fault("MDX", tag.fault, line))
        elif tag.opens.startswith("<"):
            faults.append(Fault("MDX", f"MDX cannot compile this: `{tag.opens}` is never closed", line))
        elif tag.closes and tag.syntax:
            faults.append(Fault("tag", f"`{' '.join(tag.syntax.written.split())}` closes nothing", line))
    return faults
