"""Find which of today's blocks one earlier text of their file has unchanged, without parsing it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from steadyhand.text.matching import keep_in_order
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import PROSE

_KEPT_TEXTS = 512
_ABSENT = -1
_OPENS_BLOCK = lazy_regex(
    r"""\s* (?:
        [-*+] | \d+[.)]    # a list item
        | [#|:<] | ```     # a heading, a table row, a box, a tag or a fence
    )""",
    re.VERBOSE,
)


class SoughtBlock(NamedTuple):
    """A block of today's file, to be looked for."""

    block: Block
    written: str
    """Its lines, with the line breaks before and after them."""
    copies: int
    """How often today's file has these lines."""
    urls: list[str]
    """Those of its links that are defined elsewhere in the file."""


def find_changed_blocks(blocks: Sequence[SoughtBlock], earlier: str, now: str) -> set[int]:
    """Return the starts of the blocks that an earlier text lacks, or has longer or in another order."""
    changed = set()
    starts_and_offsets = []
    offsets = _shared_offsets(earlier, now)
    for sought in blocks:
        offset = offsets.get(sought.written)
        if offset is None:
            offset = offsets[sought.written] = _find_offset(sought, earlier, now)
        if offset == _ABSENT:
            changed.add(sought.block.start)
        elif sought.copies == 1:
            starts_and_offsets.append((sought.block.start, offset))
    if any(offset > following for (_, offset), (_, following) in pairwise(starts_and_offsets)):
        moved = set(starts_and_offsets).difference(keep_in_order(starts_and_offsets))
        changed.update(start for start, _ in moved)
    return changed


@lru_cache(_KEPT_TEXTS)
def _shared_offsets(earlier: str, now: str) -> dict[str, int]:
    """Return the offsets found so far in these two texts, for the caller to add to.

    The cache hands out the same dictionary again, so a source is searched once for all its languages.
    """
    return {}


def _find_offset(sought: SoughtBlock, earlier: str, now: str) -> int:
    """Return where an earlier text has the block just as it is now, or `_ABSENT`."""
    block, written, copies, urls = sought
    offset = earlier.find(written)
    if offset < 0 or (copies > 1 and earlier.count(written) < copies):
        return _ABSENT
    if not all(url in earlier for url in urls):
        return _ABSENT
    if block.kind in PROSE and _had_more_lines(block, earlier, offset, offset + len(written), now):
        return _ABSENT
    return offset


def _had_more_lines(block: Block, earlier: str, start: int, end: int, now: str) -> bool:
    """Say whether a line of prose that has gone since stood right next to the block."""
    neighbours = [earlier[end : earlier.find("\n", end)]]
    if block.kind is Kind.PARAGRAPH:
        neighbours.append(earlier[earlier.rfind("\n", 0, start) + 1 : start])
    return any(line and line not in now and not _OPENS_BLOCK.match(line) for line in neighbours)
