"""The ids of one page, as its generator makes them."""

import re
from collections.abc import Iterable
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import Generator
from twinpage.markdown.blocks import Outline


class PageIds:
    """A heading is named by its *anchor*, `Block.anchor`, which is the same under every generator."""

    def __init__(self, generator: Generator, outline: Outline) -> None:
        self._generator, self._outline = generator, outline
        self.is_exact = generator.knows_ids

    @cached_property
    def by_anchor(self) -> dict[str, str]:
        """The id of each heading."""
        headings = self._outline.headings
        ids = zip(headings, self._generator.heading_ids(headings), strict=True)
        return {heading.anchor: own for heading, own in reversed([*ids])}

    @cached_property
    def all(self) -> frozenset[str]:
        ids = {*self._outline.other_ids, *self.by_anchor.values()}
        for heading in self._outline.headings:
            ids.update(() if heading.is_explicit else self._generator.other_ids(heading.words))
        return frozenset(ids)

    def has(self, fragment: str) -> bool:
        """Whether a link with this fragment works. Where an id is unsure, its letters are enough."""
        if fragment in self.all or not self.all.isdisjoint(self._generator.spellings(fragment)):
            return True
        return _letters(fragment) in self._unsure

    def anchor_for(self, fragment: str) -> str | None:
        """Return the anchor or other id that a fragment means, even if it is spelt for another generator."""
        for name in (*self._generator.spellings(fragment), fragment.lower()):
            if name in self._anchors:
                return self._anchors[name]
        return self._anchors_by_letters.get(_letters(fragment))

    @cached_property
    def _anchors(self) -> dict[str, str]:
        as_written = {name: name for name in (*self.by_anchor, *self._outline.other_ids)}
        return as_written | {own: anchor for anchor, own in self.by_anchor.items()}

    @cached_property
    def _anchors_by_letters(self) -> dict[str, str]:
        return {_letters(name): anchor for name, anchor in sorted(self._anchors.items(), reverse=True)}

    @cached_property
    def _unsure(self) -> frozenset[str]:
        names: Iterable[str] = self.all.union(self.by_anchor)
        if self.is_exact:
            anchors = [each.anchor for each in self._outline.headings if not each.is_plain]
            names = [*anchors, *map(self.by_anchor.__getitem__, anchors)]
        return frozenset(map(_letters, names))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", normalize("NFC", name).lower())
