"""Score how well two blocks go together, from the features that translation preserves.

Those are kind, size and number of sentences, and above all clues: code, numbers, links, formulas, and the
Latin words in a text of another script. "设置 `port` 为 8080" and "Set `port` to 8080" share two clues.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import log
from unicodedata import normalize

from twinpage.language import Language, language_of
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights
from twinpage.sync.likeness import (
    PROSE,
    VERBATIM,
    KnownPairs,
    Languages,
    count_sentences,
    find_formulas,
    normalize_digits,
    prose_size,
    usual_ratio,
)

_RESTYLED = PROSE | {Kind.HEADING, Kind.HTML, Kind.TITLE}
"""Kinds that a translator may write as one another."""
_WORD = lazy_regex(
    r"""
    [a-z]{2,}                                 # port
    | \d+(?:\.\d+)*                           # 3.11.7
    | [\u2600-\u27bf\U0001f300-\U0001faff]    # an emoji
    """,
    re.VERBOSE,
)
_STEM = lazy_regex(rf"\b[a-z]{{{weights.STEM_LETTERS}}}(?=[a-z])")
_SAMPLED_BLOCKS = 8  # of each run that `runs_look_alike` compares


@dataclass(frozen=True, slots=True)
class Sketch:
    """The features that translation preserves, for one block or a few neighbours taken as one."""

    block: Block
    size: float
    sentences: int
    clues: frozenset[str]
    """Its words, numbers, links and formulas. Each counts for a pairing if the other block has it too."""
    expected: frozenset[str]
    """The clues that a faithful counterpart must have. Each counts against a pairing if it is missing."""
    stems: frozenset[str]
    """The stems of English words for what it is about: weaker clues."""

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch(
            block=self.block,
            size=self.size + other.size,
            sentences=self.sentences + other.sentences,
            clues=self.clues | other.clues,
            expected=self.expected | other.expected,
            stems=self.stems | other.stems,
        )


@dataclass(frozen=True, slots=True)
class PairingScorer:
    """Scores the pairings within one stretch of a pair, roughly as log odds: above 0 is likelier than not.

    A shared clue earns more points the fewer blocks of the stretch have it.
    """

    clue_points: dict[str, int]
    stem_points: dict[str, int]
    known: KnownPairs

    @classmethod
    def for_runs(
        cls, source: Sequence[Sketch], target: Sequence[Sketch], known: KnownPairs
    ) -> "PairingScorer":
        """Build the scorer for two runs of blocks, by counting how rare each clue is in them."""
        clue_points = _rate_rarity([sketch.clues for sketch in source], [sketch.clues for sketch in target])
        stem_points = _rate_rarity([sketch.stems for sketch in source], [sketch.stems for sketch in target])
        return cls(clue_points, stem_points, known)

    def score(self, source: Sketch, target: Sketch) -> float | None:
        """Return the score of pairing the two, or None if their kinds rule it out."""
        source_block, target_block = source.block, target.block
        is_same_kind = source_block.kind is target_block.kind
        are_prose = source_block.kind in PROSE and target_block.kind in PROSE
        if is_same_kind:
            odds = weights.SAME_KIND - weights.OTHER_LEVEL * (source_block.level != target_block.level)
        elif source_block.kind in _RESTYLED and target_block.kind in _RESTYLED:
            odds = weights.RESTYLED_PROSE if are_prose else weights.RESTYLED
        else:
            return None
        is_copy = source_block.fingerprint == target_block.fingerprint
        if is_copy or (source_block.fingerprint, target_block.fingerprint) in self.known:
            odds += weights.KNOWN
        odds -= weights.SENTENCE * min(abs(source.sentences - target.sentences), weights.MOST_SENTENCES)
        if (source.size == 0) != (target.size == 0):
            odds -= weights.ONE_SIDE_EMPTY
        odds += self.score_words(source, target) - _size_penalty(source.size, target.size)
        if not (is_same_kind or are_prose) and odds < weights.RESTYLED_FLOOR:
            return None
        if odds < 0:  # squeezed into the range down to -WORST
            return odds / (1 - odds / weights.WORST)
        return odds

    def score_words(self, source: Sketch, target: Sketch) -> float:
        """Return the part of the score that comes from clues and vocabulary, without kind or size."""
        shared = source.stems & target.stems
        points = sum(map(self.stem_points.__getitem__, shared))
        unmatched = min(len(source.stems), len(target.stems)) - len(shared)
        return (
            self.score_clues(source, target) + weights.SHARED_STEM * points - weights.LACKING_STEM * unmatched
        )

    def score_clues(self, source: Sketch, target: Sketch) -> float:
        """Return the part that comes from code, numbers, links and names, which no rewording changes."""
        points = sum(map(self.clue_points.__getitem__, source.clues & target.clues))
        lacking = (source.expected - target.clues) | (target.expected - source.clues)
        # A clue that another block of the other side has counts twice, as it suggests that block.
        misses = len(lacking) + len(self.clue_points.keys() & lacking)
        return weights.SHARED_CLUE * points - weights.LACKING_CLUE * misses


def make_sketch(block: Block, language: Language, languages: Languages, ratio: float = 1) -> Sketch:
    """Sketch a block in one of a pair's `languages`. `ratio` is how much longer its side is as a rule."""
    is_verbatim = block.kind in VERBATIM
    are_both_latin = languages[0].latin and languages[1].latin
    formulas = find_formulas(block)
    words = set(_WORD.findall(normalize_digits(block.text, language).lower()))

    # A prefix such as ` or $ keeps a clue of one sort from matching a word.
    expected = set(_WORD.findall(" ".join(block.code).lower()))
    expected.update(f"`{span}" for span in block.code if len(span) == 1)
    expected.update(_link_clue(link.url, languages) for link in block.links)
    expected.update("$" + formula.replace(" ", "") for formula in formulas)
    # Between two Latin languages, a listing's translated comments would count against it on both sides.
    if not language.latin or (is_verbatim and not are_both_latin):
        expected |= words
    else:
        expected.update(word for word in words if not word.isalpha())

    size = prose_size(block, languages)
    stems: frozenset[str] = frozenset()
    if not is_verbatim:
        size /= ratio
        stems = frozenset(word[: weights.STEM_LETTERS] for word in language.find_keywords(block.text))
        if are_both_latin:
            words |= _find_cognates(block.text)
    return Sketch(
        block=block,
        size=size + sum(map(len, (*block.code, *formulas))),
        sentences=count_sentences(block, language),
        clues=frozenset(words | expected),
        expected=frozenset(expected),
        stems=stems,
    )


def runs_look_alike(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> bool:
    """Say whether two runs of blocks say much the same, going by their content alone and in any order."""
    if not weights.MOVED_COUNTS < len(source) / len(target) < 1 / weights.MOVED_COUNTS:
        return False
    source_language, target_language = languages
    ratio = usual_ratio(languages)
    source, target = source[:_SAMPLED_BLOCKS], target[:_SAMPLED_BLOCKS]
    originals = [make_sketch(block, source_language, languages) for block in source]
    translations = [make_sketch(block, target_language, languages, ratio) for block in target]
    scorer = PairingScorer.for_runs(originals, translations, known=frozenset())
    total = 0.0
    for original in originals:
        best = max(scorer.score(original, translation) or 0 for translation in translations)
        total += min(best, weights.MOVED_CAP)
    return total > weights.MOVED_SCORE * (len(originals) + 1)


def _find_cognates(text: str) -> set[str]:
    """Return the stems of long words, without accents: "configuración" and "configuration" share one."""
    plain = normalize("NFD", text.lower()).encode("ascii", "ignore").decode()
    return {f"~{stem}" for stem in _STEM.findall(plain)}


def _link_clue(url: str, languages: Languages) -> str:
    """Return the name of the linked page without its language: "/setup md" for `docs/setup.zh.md#top`."""
    name = url.partition("#")[0].rstrip("/").rpartition("/")[2]
    return "/" + " ".join(part for part in re.split(r"[-_.]", name) if not language_of(part, languages))


def _size_penalty(source_size: float, target_size: float) -> float:
    """Return the Huber loss of the log of the ratio: a square near 1, and a line for outliers."""
    ratio = (source_size + weights.SIZE_SLACK) / (target_size + weights.SIZE_SLACK)
    deviations = abs(log(ratio)) / weights.SIZE_SPREAD
    if deviations < weights.SIZE_OUTLIER:
        return deviations**2 / 2
    return weights.SIZE_OUTLIER * deviations - weights.SIZE_OUTLIER**2 / 2


def _rate_rarity(source: Sequence[frozenset[str]], target: Sequence[frozenset[str]]) -> dict[str, int]:
    """Return points for each clue that both sides have. Whole numbers add up the same in any order."""
    in_source = Counter(chain.from_iterable(source))
    in_target = Counter(chain.from_iterable(target))
    blocks = max(len(source), len(target), weights.RARITY_BLOCKS)
    points = {}
    for clue in in_source.keys() & in_target.keys():
        holders = max(in_source[clue], in_target[clue])
        points[clue] = round(weights.RARITY_POINTS * log(1 + blocks / holders))
    return points
