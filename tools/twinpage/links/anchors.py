"""Find the heading that a link's fragment leads to, and the one that translates it."""

import re
from collections.abc import Iterable, Sequence

from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

Aligned = tuple[Sequence[Block], Sequence[Block]]
"""Some blocks of a page, and the blocks that match them in another language."""

_MADE_BY_THE_SITE = lazy_regex(
    r"""_?top | L\d+(?:-L\d+)?  # a line on a forge
      | fn(?:ref)?[:-].+        # a footnote
      | __\w.* | :~:.*          # a tab or a line of code in Material; a browser's search for text
    """,
    re.VERBOSE,
)
_NUMBERED_ID = lazy_regex(r"(?:_|id)\d+")
"""What MkDocs and Sphinx call a heading that has no Latin letters."""
_INCLUDE = lazy_regex(
    rb"""(?m) ^ (?: import \s .* \.mdx?["']          # import Part from "./part.mdx"
                  | <!-- \s* @include:               # VitePress
                  | -+8<-+ .* \.md | :::\ \w+\.      # pymdownx.snippets and mkdocstrings
                  | \{[%!] .* (?:include|\.md)       # Jinja, Liquid and markdown-include
                  | \{\{ \#include .* \.md           # mdBook
                  | [`:]{3,} \{include\}             # MyST
                  | \{\{% \s* (?:include|readfile|\S+/) )  # Hugo
    """,
    re.VERBOSE,
)
"""What brings in other text, which may have headings."""


def has_anchor(pages: PageIndex, path: str, fragment: str) -> bool:
    """Tell whether a fragment leads somewhere in the built page. Return True if that cannot be told."""
    if not fragment or pages.declares(path, fragment):
        return True
    ids = pages.ids(path)
    if ids is None or ids.has(fragment) or _MADE_BY_THE_SITE.fullmatch(fragment):
        return True
    if _NUMBERED_ID.fullmatch(fragment):
        # Where MkDocs' ids are known, `_1` is among them if it exists. Sphinx's `id1` never is.
        return not (ids.is_exact and fragment.startswith("_"))
    includes_other_text = _INCLUDE.search(pages.data(path)) is not None
    return includes_other_text and not _means_known_heading(pages, path, fragment)


def _means_known_heading(pages: PageIndex, path: str, fragment: str) -> bool:
    """Tell whether a fragment means a heading of the page or of its source, and so no included one."""
    for version in (path, pages.source_of(path)):
        ids = pages.ids(version)
        if ids and ids.anchor_for(fragment):
            return True
    return False


def translated_anchors(groups: Iterable[Aligned]) -> dict[str, str]:
    """Map the anchor of each heading on the first side of these groups to its anchor on the second."""
    anchors: dict[str, str] = {}
    for first, second in groups:
        anchors.update(zip(_heading_anchors(first), _heading_anchors(second), strict=False))
    return anchors


def _heading_anchors(blocks: Sequence[Block]) -> list[str]:
    return [block.anchor for block in blocks if block.kind is Kind.HEADING]
