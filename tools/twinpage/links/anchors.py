"""Find the heading that a link's fragment leads to, and the one that translates it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pages import PageIndex


def find_anchor(anchors: frozenset[str], fragment: str) -> str | None:
    """The id that a fragment means. Generators disagree on case and punctuation, so both are forgiven."""
    exact = next((name for name in (fragment, fragment.lower()) if name in anchors), None)
    return _by_letters(anchors).get(_letters(fragment)) if exact is None else exact


def has_anchor(pages: PageIndex, path: str, fragment: str) -> bool:
    """Whether a fragment leads somewhere under any generator's ids. True if that cannot be told."""
    anchors = pages.anchors(path) if fragment and not pages.declares(path, fragment) else None
    if anchors is None or re.fullmatch(r"top|L\d+(?:-L\d+)?|(?:_|id)\d+", fragment):
        return True
    return find_anchor(anchors, fragment) is not None


def translated_anchors(groups: Iterable[tuple[Sequence[Block], Sequence[Block]]]) -> dict[str, str]:
    """From the id of each heading on the first side of these aligned groups to its id on the second."""
    headings = (
        [[block.anchor for block in side if block.kind is Kind.HEADING] for side in group] for group in groups
    )
    return {one: other for first, second in headings for one, other in zip(first, second, strict=False)}


@lru_cache(64)
def _by_letters(anchors: frozenset[str]) -> dict[str, str]:
    return {_letters(anchor): anchor for anchor in sorted(anchors, reverse=True)}


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]+", "", anchor.lower())
