"""Find the project's own translations that are nearest to a segment, to show them to the translator."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import fsum, log, sqrt
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.project.avoided import avoided_words
from twinpage.project.config import Config
from twinpage.project.glossary import terms_missed
from twinpage.project.modes import Mode
from twinpage.project.project import Project
from twinpage.store.answers import Receipts
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.content import WORDLESS_MARKUP, words_in
from twinpage.sync.likeness import VERBATIM, Languages, look_alike
from twinpage.translate.segment import Example, WorkSegment

_MOST = 3
_LONGEST = 800
"""The most characters of an example's two sides."""
_NEAR = 0.08
"""A block that is less near than this shares only words that most blocks have."""
_LOOKED_UP, _COMPARED = 300, 8
"""For one segment, so many entries of the index are read, and so many blocks are then compared in full."""


class Translated(NamedTuple):
    source: Block
    target: Block
    by_person: bool


def translated_blocks(
    project: Project, comparisons: Iterable[Comparison], segments: Sequence[WorkSegment]
) -> Iterator[Translated]:
    """Yield the blocks that are in sync, in the segments' direction. One that is sent again is left out."""
    receipts = Receipts(project.git.directory if project.git else None)
    sent = {(segment.path, segment.source) for segment in segments}
    for comparison in comparisons:
        pair, twins = comparison.pair, list(_in_sync(comparison))
        read, written = pair.source, pair.target
        if pair.languages != segments[0].languages:  # a mirrored pair serves both ways
            read, written, twins = written, read, [(target, source) for source, target in twins]
        by_people = written_by_people([target for _, target in twins], written, pair.mode, receipts)
        for source, target in twins:
            if (read, source.source) not in sent and len(source.source) + len(target.source) <= _LONGEST:
                yield Translated(source, target, target in by_people)


def written_by_people(blocks: Sequence[Block], page: str, mode: Mode, receipts: Receipts) -> set[Block]:
    """Return those of a page's translated blocks that a person wrote, as far as this clone can tell.

    Receipts show what `translate` wrote here. In a generated page, the rest are hand edits only if it wrote
    most of the page here; otherwise they may well be its work in another clone.
    """
    tag = page_tag(page)
    others = {block for block in blocks if not receipts.holds(tag, block.source)}
    return set() if mode.owns_target and 2 * len(others) > len(blocks) else others


def _in_sync(comparison: Comparison) -> Iterator[tuple[Block, Block]]:
    """Yield each block of prose that one block translates, with nothing waived."""
    for verdict in comparison.verdicts if comparison.origin != "none" else ():
        if verdict.state != "synced" or len(verdict.source) != 1 or len(verdict.target) != 1:
            continue
        source, target = verdict.blocks
        is_prose = source.kind not in VERBATIM and not source.setting and not (source.mark or target.mark)
        if is_prose and source.text != target.text and not (verdict.entry and verdict.entry.waived):
            yield source, target


class Examples:
    """An index of translated blocks. A search costs the same however many there are."""

    def __init__(self, blocks: Iterable[Translated], config: Config, languages: Languages) -> None:
        self._config, self._languages = config, languages
        distinct: dict[str, Translated] = {}
        for block in sorted(blocks, key=lambda block: not block.by_person):
            distinct.setdefault(block.source.source, block)
        self._blocks = list(distinct.values())
        self._features = [_features(source) for source in distinct]
        # People's blocks have an index of their own, so that no number of others can crowd them out.
        self._holders: dict[bool, dict[str, list[int]]] = {True: defaultdict(list), False: defaultdict(list)}
        counts: Counter[str] = Counter()
        for number, features in enumerate(self._features):
            counts.update(features)
            holders = self._holders[self._blocks[number].by_person]
            for feature in features:
                holders[feature].append(number)
        self._weights = {feature: log(1 + len(distinct) / count) for feature, count in counts.items()}
        self._sizes = [self._weigh(features) for features in self._features]
        self._is_good = cache(self._keeps_the_rules)

    def nearest(self, segment: WorkSegment) -> tuple[Example, ...]:
        """Return a few examples, people's first. One place is kept for a nearer one that nobody wrote."""
        if not self._blocks or segment.kind in VERBATIM:
            return ()
        features = _features(segment.source)
        peoples, others = self._search(features, by_person=True), self._search(features, by_person=False)
        if peoples and others and others[0].nearness > peoples[0].nearness:
            peoples = peoples[: _MOST - 1]
        return tuple((peoples + others)[:_MOST])

    def _search(self, features: set[str], by_person: bool) -> list[Example]:
        """Return the nearest blocks of one sort. The segment's rarest features say which to compare."""
        holders = self._holders[by_person]
        shared: Counter[int] = Counter()
        room = _LOOKED_UP
        for feature in sorted(features & holders.keys(), key=lambda each: (len(holders[each]), each)):
            shared.update(holders[feature][:room])
            room -= len(holders[feature])
            if room <= 0:
                break
        size = self._weigh(features & self._weights.keys())
        found = []
        for number in sorted(shared, key=lambda each: -shared[each] / sqrt(self._sizes[each]))[:_COMPARED]:
            nearness = self._weigh(features & self._features[number]) / sqrt(size * self._sizes[number])
            if nearness >= _NEAR and self._is_good(number):
                source, target, _ = self._blocks[number]
                found.append(Example(source.source, target.source, by_person, nearness))
        return sorted(found, key=lambda example: -example.nearness)

    def _weigh(self, features: set[str]) -> float:
        return fsum(map(self._weights.__getitem__, features))

    def _keeps_the_rules(self, number: int) -> bool:
        """Whether a block is fit to copy. It may be wrongly aligned, or older than a setting."""
        source, target, _ = self._blocks[number]
        config, languages = self._config, self._languages
        written = " ".join([target.text, *target.code])
        return (
            look_alike(source, target, languages)
            and not avoided_words(target, config.translate.avoided_in(languages[1]))
            and not terms_missed(source.text, written, config.glossary, languages)
        )


def _features(markdown: str) -> set[str]:
    """Return a text's words, and each two in a row. In a script without spaces, a character is a word."""
    words = words_in(WORDLESS_MARKUP.sub(" ", markdown))
    features = {word for word in words if len(word) > 1}
    features.update(map(" ".join, pairwise(words)))
    return features
