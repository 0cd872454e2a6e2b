"""Name the blocks that are sent out, as in `ff205ca4-4053f999757d`.

An id is the tag of the page to be written and the start of the block's fingerprint, so an answer cannot land
on a block that has changed since. A block that the page has twice gets `-2` the second time.
"""

from collections import Counter
from collections.abc import Iterable

from twinpage.markdown.blocks import Block
from twinpage.store.state import page_tag

AFRESH_SUFFIX = "-all"
"""Ends the id of a block that `--all` sent out, so that importing it needs no flag."""
_FINGERPRINT_DIGITS = 12


def assign_ids(target: str, blocks: Iterable[Block], afresh: bool = False) -> dict[Block, str]:
    """Return the id of each block of a source that is translated into the page at `target`."""
    tag = page_tag(target)
    suffix = AFRESH_SUFFIX if afresh else ""
    seen: Counter[str] = Counter()
    ids = {}
    for block in blocks:
        digits = block.fingerprint[:_FINGERPRINT_DIGITS]
        seen[digits] += 1
        number = f"-{seen[digits]}" if seen[digits] > 1 else ""
        ids[block] = f"{tag}-{digits}{number}{suffix}"
    return ids


def tag_of(segment_id: str) -> str:
    """Return the tag of the page that a segment is for."""
    return segment_id.partition("-")[0]


def find_afresh_tags(segment_ids: Iterable[str]) -> set[str]:
    """Return the tags of the pages that `--all` sent out."""
    return {tag_of(segment_id) for segment_id in segment_ids if segment_id.endswith(AFRESH_SUFFIX)}
