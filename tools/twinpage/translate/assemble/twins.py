"""What a link needs to know of a translated page: where it is, and which ids its headings have."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from twinpage.generators.ids import PageIds
from twinpage.links.anchors import Aligned, translated_anchors
from twinpage.markdown.blocks import Document
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair


class Twin(NamedTuple):
    """A translated page, as it is or as it is about to be."""

    path: str
    headings: Mapping[str, str]
    """From the anchor of each source heading to that of its translation."""
    source_ids: PageIds
    ids: PageIds

    @classmethod
    def build(
        cls, pages: PageIndex, pair: Pair, source: Document, target: Document, groups: Iterable[Aligned]
    ) -> "Twin":
        """Describe a pair's target. `groups` say which of its blocks translate which of the source's."""
        source_ids = PageIds(pages.generator_of(pair.source), source.outline)
        ids = PageIds(pages.generator_of(pair.target), target.outline)
        return cls(pair.target, translated_anchors(groups), source_ids, ids)

    def translate_fragment(self, fragment: str) -> str | None:
        """Return the id that a fragment of the source has here, or None if it needs no other."""
        anchor = self.source_ids.anchor_for(fragment) if fragment else None
        if anchor is None or anchor not in self.headings:
            return None
        own_id = self.ids.by_anchor.get(self.headings[anchor])
        works_as_it_is = own_id == self.source_ids.by_anchor[anchor] and self.ids.has(fragment)
        return None if works_as_it_is else own_id
