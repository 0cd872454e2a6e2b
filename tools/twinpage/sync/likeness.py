"""How much a block looks like the translation of another, without understanding either."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain
from math import log
from unicodedata import normalize

from twinpage.language import CHINESE, ENGLISH, Language, language_of, scripts
from twinpage.language.digits import to_ascii_digits
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights

Languages = tuple[Language, Language]
Known = Set[tuple[str, str]]

PROSE = frozenset({Kind.PARAGRAPH, Kind.ITEM})
VERBATIM = frozenset({Kind.CODE, Kind.MATH})
_RESTYLED = PROSE | {Kind.HEADING, Kind.HTML, Kind.TITLE}
"""Kinds that a translator may write as one another."""
_WORD = lazy_regex(r"[a-z]{2,}|\d+(?:\.\d+)*|[\u2600-\u27bf\U0001f300-\U0001faff]")
_NAME = lazy_regex(r"[a-z]{2,}|\d{1,9}")
_MARKED_NAME = lazy_regex(r"(?<=[A-Za-z])[A-Z][A-Za-z]+|\d{1,9}")
"""What a translation keeps even between two Latin languages: numbers, and names with an inner capital."""
_STEM = lazy_regex(rf"\b[a-z]{{{weights.STEM_LETTERS}}}(?=[a-z])")
_SAMPLE = 8  # blocks of a run that `alike` compares


@dataclass(frozen=True, slots=True)
class Sketch:
    """The features that translation preserves, for one block or a few neighbours taken as one."""

    block: Block
    size: float
    sentences: int
    clues: frozenset[str]
    expected: frozenset[str]
    """The clues that a faithful counterpart has too."""
    gist: frozenset[str]
    """The stems of English words for what it is about: weaker clues."""

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch(
            self.block,
            self.size + other.size,
            self.sentences + other.sentences,
            self.clues | other.clues,
            self.expected | other.expected,
            self.gist | other.gist,
        )


def prose_size(block: Block, languages: Languages) -> float:
    """In characters of English. Either side may hold text of either language."""
    text = block.text
    if text.isascii():
        return len(text)
    one, other = languages
    return other.size(text) if one.latin else one.size(text) if other.latin else scripts.size(text)


def find_formulas(block: Block) -> list[str]:
    """Inline math: what stands between dollar signs and is neither prose nor code."""
    if "$" not in block.source or block.kind in VERBATIM:
        return []
    prose = set(re.findall(r"\$([^$]+)(?=\$)", block.text))
    found = re.findall(r"`[^`]*`|\\\$|\$\$?([^$`]+)\$\$?", block.source)
    return [formula for formula in found if formula and formula not in prose]


def count_sentences(block: Block, language: Language) -> int:
    return 1 if block.kind in VERBATIM else 1 + len(re.findall(language.sentence_end, block.text))


def usual_ratio(languages: Languages) -> float:
    """How long a translation is for each character of its source, in sizes, if nothing more is known."""
    return languages[1].wordiness / languages[0].wordiness


def has_fitted_sizes(languages: Languages) -> bool:
    """Whether their sizes were fitted to each other, so that there is no ratio to learn."""
    return {*languages} == {CHINESE, ENGLISH}


def page_ratio(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> float:
    """The same for one page before it is aligned, from its mean paragraph. A short page counts for little."""
    usual = usual_ratio(languages)
    if has_fitted_sizes(languages):
        return usual
    here, there = (
        [prose_size(each, languages) for each in side if each.kind in PROSE] for side in (source, target)
    )
    if not (sum(here) and sum(there)):
        return usual
    count = min(len(here), len(there)) / (1 + abs(len(here) - len(there)))
    trust = count / (count + weights.HABIT_BLOCKS)
    return float(usual ** (1 - trust) * (sum(there) / len(there) / (sum(here) / len(here))) ** trust)


def sketch(block: Block, language: Language, languages: Languages, ratio: float = 1) -> Sketch:
    """`ratio` is how much longer this side is than the other as a rule."""
    words = set(_WORD.findall(_digits(block.text, language).lower()))
    kept = set(_WORD.findall(" ".join(block.code).lower()))
    kept.update(f"`{span}" for span in block.code if len(span) == 1)
    kept.update(_page_name(link.url, languages) for link in block.links)
    math = find_formulas(block)
    kept.update("$" + formula.replace(" ", "") for formula in math)
    both_latin = languages[0].latin and languages[1].latin
    # Between two Latin languages, a listing's translated comments would count against it on both sides.
    if not language.latin or (block.kind in VERBATIM and not both_latin):
        kept |= words
    else:
        kept.update(word for word in words if not word.isalpha())
    gist = frozenset(
        ()
        if block.kind in VERBATIM
        else (word[: weights.STEM_LETTERS] for word in language.find_keywords(block.text))
    )
    if both_latin and block.kind not in VERBATIM:
        words |= _cognates(block.text)
    size = prose_size(block, languages) / (1 if block.kind in VERBATIM else ratio) + sum(
        map(len, (*block.code, *math))
    )
    return Sketch(
        block, size, count_sentences(block, language), frozenset(words | kept), frozenset(kept), gist
    )


def _cognates(text: str) -> set[str]:
    """The stems of long words, without accents: "configuración" and "configuration" share one."""
    plain = normalize("NFD", text.lower()).encode("ascii", "ignore").decode()
    return {f"~{stem}" for stem in _STEM.findall(plain)}


def _digits(text: str, language: Language) -> str:
    return text if language.latin or language is CHINESE else to_ascii_digits(text)


def _page_name(url: str, languages: Languages) -> str:
    name = url.partition("#")[0].rstrip("/").rpartition("/")[2]
    return "/" + " ".join(part for part in re.split(r"[-_.]", name) if not language_of(part, languages))


def plausible(source: Block, target: Block, languages: Languages, ratio: float) -> bool:
    """A cheap test that two blocks may be counterparts, going by size, links, code and Latin words."""
    if source.fingerprint == target.fingerprint:
        return True
    if source.kind in VERBATIM:
        ends = weights.CODE_ENDS
        return source.text[:ends] == target.text[:ends] or source.text[-ends:] == target.text[-ends:]
    sizes = languages[0].size(source.text), languages[1].size(target.text) / ratio
    if not sizes_fit(*sizes, weights.SIZE_SLACK) or len(source.links) != len(target.links):
        return False
    if abs(source.source.count("$") - target.source.count("$")) > 1:
        return False
    if source.code != target.code:
        here, there = set(source.code), set(target.code)
        if len(here ^ there) > len(here & there) * weights.CODE_UNSHARED:
            return False
    if len(source.code) > 1 and source.kind is Kind.PARAGRAPH:
        return True
    texts = _digits(source.text, languages[0]), _digits(target.text, languages[1])
    names, other = texts[::-1] if languages[0].latin else texts
    names, opening = names[: weights.NAMES_FROM], other[: weights.NAMES_WITHIN].lower().replace(",", "")
    if languages[0].latin and languages[1].latin:
        names = " ".join(_MARKED_NAME.findall(names))
    return all(map(opening.__contains__, _NAME.findall(names.lower().replace(",", ""))))


def look_alike(source: Block, target: Block, languages: Languages) -> bool:
    """The same for two blocks of one kind, where nothing is known of the rest of their pages."""
    return source.kind is target.kind and plausible(source, target, languages, usual_ratio(languages))


def sizes_fit(one: float, other: float, slack: float) -> bool:
    return weights.SIZE_RATIOS[0] < (one + slack) / (other + slack) < weights.SIZE_RATIOS[1]


class Scale:
    """Scores pairings within one stretch of a pair, roughly as log odds. A rare clue weighs more."""

    def __init__(self, source: Sequence[Sketch], target: Sequence[Sketch], known: Known) -> None:
        self._clues = _rarity([each.clues for each in source], [each.clues for each in target])
        self._stems = _rarity([each.gist for each in source], [each.gist for each in target])
        self._known = known

    def evidence(self, source: Sketch, target: Sketch) -> float:
        """The part of the score that comes from clues and vocabulary, without kind or size."""
        stems = source.gist & target.gist
        unmatched = min(len(source.gist), len(target.gist)) - len(stems)
        shared = sum(map(self._stems.__getitem__, stems))
        return self.proof(source, target) + weights.SHARED_STEM * shared - weights.LACKING_STEM * unmatched

    def proof(self, source: Sketch, target: Sketch) -> float:
        """The part that comes from code, numbers, links and names, which no rewording changes."""
        shared = sum(map(self._clues.__getitem__, source.clues & target.clues))
        lacking = (source.expected - target.clues) | (target.expected - source.clues)
        # A clue that another block of the other side has counts twice, as it suggests that block.
        misses = len(lacking) + len(self._clues.keys() & lacking)
        return weights.SHARED_CLUE * shared - weights.LACKING_CLUE * misses

    def score(self, source: Sketch, target: Sketch) -> float | None:
        """The score of pairing the two, or None if their kinds rule it out."""
        one, other = source.block, target.block
        prose = one.kind in PROSE and other.kind in PROSE
        if one.kind is other.kind:
            odds = weights.SAME_KIND - weights.OTHER_LEVEL * (one.level != other.level)
        elif one.kind in _RESTYLED and other.kind in _RESTYLED:
            odds = weights.RESTYLED_PROSE if prose else weights.RESTYLED
        else:
            return None
        if one.fingerprint == other.fingerprint or (one.fingerprint, other.fingerprint) in self._known:
            odds += weights.KNOWN
        odds -= weights.SENTENCE * min(abs(source.sentences - target.sentences), weights.MOST_SENTENCES)
        odds -= weights.ONE_SIDE_EMPTY * ((source.size == 0) != (target.size == 0))
        odds += self.evidence(source, target) - _size_penalty(source.size, target.size)
        if one.kind is not other.kind and odds < weights.RESTYLED_FLOOR and not prose:
            return None
        return odds if odds >= 0 else odds / (1 - odds / weights.WORST)


def _size_penalty(one: float, other: float) -> float:
    """The Huber loss of the log of the ratio."""
    spread = abs(log((one + weights.SIZE_SLACK) / (other + weights.SIZE_SLACK))) / weights.SIZE_SPREAD
    knee = weights.SIZE_OUTLIER
    return spread**2 / 2 if spread < knee else knee * spread - knee**2 / 2


def runs_look_alike(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> bool:
    """Whether two runs say much the same, going by their content alone and in any order."""
    if not weights.MOVED_COUNTS < len(source) / len(target) < 1 / weights.MOVED_COUNTS:
        return False
    here = [sketch(block, languages[0], languages) for block in source[:_SAMPLE]]
    there = [sketch(block, languages[1], languages, usual_ratio(languages)) for block in target[:_SAMPLE]]
    scale = Scale(here, there, frozenset())
    best = [max(scale.score(one, other) or 0 for other in there) for one in here]
    return sum(min(score, weights.MOVED_CAP) for score in best) > weights.MOVED_SCORE * (len(best) + 1)


def _rarity(source: Sequence[frozenset[str]], target: Sequence[frozenset[str]]) -> dict[str, int]:
    """A weight for each clue that both sides have. Whole numbers add up the same in any order."""
    here, there = Counter(chain.from_iterable(source)), Counter(chain.from_iterable(target))
    blocks = max(len(source), len(target), weights.RARITY_BLOCKS)
    return {
        clue: round(weights.RARITY_POINTS * log(1 + blocks / max(here[clue], there[clue])))
        for clue in here.keys() & there.keys()
    }
