"""The ids of one page, as its generator makes them."""

import re
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import Generator
from twinpage.markdown.blocks import Outline


class PageIds:
    """The ids that a page has on its built site.

    twinpage names a heading by its *anchor*, `Block.anchor`, which is the same under every generator. Its
    *id* is what the generator makes of it. A link's *fragment* should be an id.
    """

    def __init__(self, generator: Generator, outline: Outline) -> None:
        self._generator = generator
        self._outline = outline
        self.is_exact = generator.knows_ids

    @cached_property
    def by_anchor(self) -> dict[str, str]:
        """The id of each heading. Of two headings with one anchor, the first counts."""
        headings = self._outline.headings
        with_ids = list(zip(headings, self._generator.heading_ids(headings), strict=True))
        return {heading.anchor: heading_id for heading, heading_id in reversed(with_ids)}

    @cached_property
    def all(self) -> frozenset[str]:
        """Every id in the page, whether of a heading or not."""
        ids = {*self._outline.other_ids, *self.by_anchor.values()}
        for heading in self._outline.headings:
            if not heading.is_explicit:
                ids.update(self._generator.other_ids(heading.words))
        return frozenset(ids)

    def has(self, fragment: str) -> bool:
        """Tell whether a link with this fragment works. Where an id is unsure, its letters are enough."""
        if fragment in self.all or not self.all.isdisjoint(self._generator.spellings(fragment)):
            return True
        return _keep_letters(fragment) in self._letters_of_unsure_ids

    def anchor_for(self, fragment: str) -> str | None:
        """Return the anchor or other id that a fragment means, even if it is spelt for another generator."""
        for name in (*self._generator.spellings(fragment), fragment.lower()):
            if name in self._anchors_by_name:
                return self._anchors_by_name[name]
        return self._anchors_by_letters.get(_keep_letters(fragment))

    @cached_property
    def _anchors_by_name(self) -> dict[str, str]:
        """What each id and each anchor stands for. An id wins over another heading's anchor."""
        as_written = {name: name for name in (*self.by_anchor, *self._outline.other_ids)}
        return as_written | {heading_id: anchor for anchor, heading_id in self.by_anchor.items()}

    @cached_property
    def _anchors_by_letters(self) -> dict[str, str]:
        anchors: dict[str, str] = {}
        for name, anchor in sorted(self._anchors_by_name.items()):
            anchors.setdefault(_keep_letters(name), anchor)
        return anchors

    @cached_property
    def _letters_of_unsure_ids(self) -> frozenset[str]:
        """An id is unsure if the generator's rules are not known, or its heading holds more than words."""
        if not self.is_exact:
            return frozenset(map(_keep_letters, self.all.union(self.by_anchor)))
        names = []
        for heading in self._outline.headings:
            if not heading.is_plain:
                names += [heading.anchor, self.by_anchor[heading.anchor]]
        return frozenset(map(_keep_letters, names))


def _keep_letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", normalize("NFC", name).lower())
