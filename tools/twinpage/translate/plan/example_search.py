"""Find the translated blocks that are nearest to a segment.

A text's features are its words and its pairs of neighbouring words. A feature weighs more the fewer blocks
have it, and the nearness of two texts is the cosine of their weighted features. Only a few blocks, which
share the segment's rarest features, are compared, so a search costs the same however many there are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import fsum, log, sqrt

from twinpage.project.avoided import avoided_words
from twinpage.project.config import Config
from twinpage.project.glossary import terms_missed
from twinpage.sync.content import WORDLESS_MARKUP, words_in
from twinpage.sync.likeness import VERBATIM, Languages, look_alike
from twinpage.translate.plan.examples import ExampleCandidate
from twinpage.translate.segment import Example, WorkSegment

_MOST_EXAMPLES = 3
_LEAST_NEARNESS = 0.08
"""A block that is less near than this shares only words that most blocks have."""
_MOST_INDEX_ENTRIES_READ = 300
_MOST_BLOCKS_COMPARED = 8

_BlocksByFeature = Mapping[str, list[int]]
"""For each feature, the numbers of the blocks that have it."""


class ExampleIndex:
    """The translated blocks of one direction, indexed by the features of their source. Use `build`."""

    def __init__(
        self,
        *,
        blocks: Sequence[ExampleCandidate],
        features: Sequence[set[str]],
        weights: Mapping[str, float],
        by_people: _BlocksByFeature,
        by_others: _BlocksByFeature,
        config: Config,
        languages: Languages,
    ) -> None:
        self._blocks = blocks
        self._features = features
        self._weights = weights
        self._by_people = by_people
        self._by_others = by_others
        self._config = config
        self._languages = languages
        self._total_weights = [self._weigh(block_features) for block_features in features]
        self._is_good_example = cache(self._check_example)

    @classmethod
    def build(
        cls, blocks: Iterable[ExampleCandidate], config: Config, languages: Languages
    ) -> "ExampleIndex":
        """Index the blocks. Of those that have the same source, a person's is taken."""
        by_text: dict[str, ExampleCandidate] = {}
        for block in sorted(blocks, key=lambda block: not block.by_person):
            by_text.setdefault(block.source.source, block)
        features = [_extract_features(text) for text in by_text]

        # People's blocks have an index of their own, so that no number of others can crowd them out.
        by_people: dict[str, list[int]] = defaultdict(list)
        by_others: dict[str, list[int]] = defaultdict(list)
        counts: Counter[str] = Counter()
        for number, block in enumerate(by_text.values()):
            counts.update(features[number])
            index = by_people if block.by_person else by_others
            for feature in features[number]:
                index[feature].append(number)
        return cls(
            blocks=list(by_text.values()),
            features=features,
            weights={feature: log(1 + len(by_text) / count) for feature, count in counts.items()},
            by_people=by_people,
            by_others=by_others,
            config=config,
            languages=languages,
        )

    def find_nearest(self, segment: WorkSegment) -> tuple[Example, ...]:
        """Return a few examples, people's first. One place is kept for a nearer one that no person wrote."""
        if not self._blocks or segment.kind in VERBATIM:
            return ()
        features = _extract_features(segment.source)
        by_people = self._search(features, self._by_people)
        by_others = self._search(features, self._by_others)
        if by_people and by_others and by_others[0].nearness > by_people[0].nearness:
            by_people = by_people[: _MOST_EXAMPLES - 1]
        return tuple((by_people + by_others)[:_MOST_EXAMPLES])

    def _search(self, features: set[str], index: _BlocksByFeature) -> list[Example]:
        """Return the blocks of one index that are near to these features, the nearest first."""
        total_weight = self._weigh(features & self._weights.keys())
        examples = []
        for number in self._pick_candidates(features, index):
            shared_weight = self._weigh(features & self._features[number])
            nearness = shared_weight / sqrt(total_weight * self._total_weights[number])
            if nearness >= _LEAST_NEARNESS and self._is_good_example(number):
                block = self._blocks[number]
                examples.append(Example(block.source.source, block.target.source, block.by_person, nearness))
        return sorted(examples, key=lambda example: -example.nearness)

    def _pick_candidates(self, features: set[str], index: _BlocksByFeature) -> list[int]:
        """Return the few blocks that, for their size, share most of the rarest of these features."""
        shared: Counter[int] = Counter()
        room = _MOST_INDEX_ENTRIES_READ
        for feature in sorted(features & index.keys(), key=lambda feature: (len(index[feature]), feature)):
            shared.update(index[feature][:room])
            room -= len(index[feature])
            if room <= 0:
                break
        ranked = sorted(shared, key=lambda number: -shared[number] / sqrt(self._total_weights[number]))
        return ranked[:_MOST_BLOCKS_COMPARED]

    def _weigh(self, features: set[str]) -> float:
        return fsum(map(self._weights.__getitem__, features))

    def _check_example(self, number: int) -> bool:
        """Return whether a block is a good example. It may be wrongly aligned, or older than a setting."""
        source, target, _ = self._blocks[number]
        _, target_language = self._languages
        if not look_alike(source, target, self._languages):
            return False
        if avoided_words(target, self._config.translate.avoided_in(target_language)):
            return False
        translation = " ".join([target.text, *target.code])
        return not terms_missed(source.text, translation, self._config.glossary, self._languages)


def _extract_features(markdown: str) -> set[str]:
    """Return a text's words, and each two in a row. In a script without spaces, a character is a word."""
    words = words_in(WORDLESS_MARKUP.sub(" ", markdown))
    features = {word for word in words if len(word) > 1}
    features.update(map(" ".join, pairwise(words)))
    return features
