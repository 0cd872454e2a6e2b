"""Find the heading that a link's fragment leads to, and the one that translates it."""

import re
from collections.abc import Iterable, Sequence

from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

Aligned = tuple[Sequence[Block], Sequence[Block]]

_MADE_BY_THE_SITE = lazy_regex(
    r"""_?top | L\d+(?:-L\d+)?  # a line on a forge
      | fn(?:ref)?[:-].+        # a footnote
      | __\w.* | :~:.*          # a tab or a line of code in Material; a browser's search for text
    """,
    re.VERBOSE,
)
_COUNTED = lazy_regex(r"(?:_|id)\d+")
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
    """Whether a fragment leads somewhere in the built page. True if that cannot be told."""
    ids = pages.ids(path) if fragment and not pages.declares(path, fragment) else None
    if ids is None or ids.has(fragment) or _MADE_BY_THE_SITE.fullmatch(fragment):
        return True
    if _COUNTED.fullmatch(fragment):
        return not (ids.is_exact and fragment.startswith("_"))
    return bool(_INCLUDE.search(pages.data(path))) and not _is_some_heading(pages, path, fragment)


def _is_some_heading(pages: PageIndex, path: str, fragment: str) -> bool:
    """Whether a fragment means a heading of the page or of its source, and so none that is included."""
    versions = map(pages.ids, (path, pages.source_of(path)))
    return any(ids and ids.anchor_for(fragment) for ids in versions)


def translated_anchors(groups: Iterable[Aligned]) -> dict[str, str]:
    """From the anchor of each heading on the first side of these aligned groups to that on the second."""
    headings = (
        [[block.anchor for block in side if block.kind is Kind.HEADING] for side in group] for group in groups
    )
    return {one: other for first, second in headings for one, other in zip(first, second, strict=False)}
