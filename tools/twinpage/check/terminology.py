"""Find a project's terms, and how it translates them, from blocks that are known to be counterparts.

No dictionary or word splitter is used. A term is a phrase that some heading has too. Its translation is the
phrase of the other language that occurs in most nearly the same blocks.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.regex import lazy_regex

_UNSPACED = "\u3400-\u9fff\u0e00-\u0e7f"
"""Scripts that put no spaces between words. Any run of their letters may be a term."""
_PIECES = lazy_regex(
    rf"(?P<run>[{_UNSPACED}]+)|(?P<loan>[ァ-ヺー]{{2,}})|(?P<words>(?:[^\W\d_{_UNSPACED}ぁ-ヿ]+[ -]?)+)"
)
_LONGEST_RUN, _MOST_WORDS, _SHORTEST_WORD = 6, 2, 4

_FREQUENT = 5
"""A term is in at least this many blocks."""
_CANDIDATES = 1500
_SAMPLED = 400
"""A translation is looked for in at most this many of a term's blocks, which bounds the cost."""
_USUAL = 0.5
"""The Dice coefficient that the usual translation must reach."""
_RIVAL_BLOCKS, _RIVAL_SHARE, _RIVAL_PRECISION = 4, 0.1, 0.5
"""Another translation has this many blocks and this share of the term's, and this share of its own blocks
are the term's and lack the usual translation. A word that merely stands near the term fails the last."""
_ROOT = 4
"""Words that begin with this many letters in common are forms of one word."""
_EXPLAINED = 0.75
"""The share of a term's blocks that its translations must cover. Everyday words vary more."""


class Counterparts(NamedTuple):
    source: str
    target: str
    is_heading: bool


@dataclass(frozen=True)
class Rendering:
    forms: tuple[str, ...]
    """Such as "migrate" and "migration", the commonest first."""
    blocks: int


@dataclass(frozen=True)
class Suggestion:
    term: str
    blocks: int
    translations: tuple[Rendering, ...]
    """The usual one first. With more than one, the project is inconsistent."""


def suggest_terms(blocks: Sequence[Counterparts]) -> list[Suggestion]:
    """The inconsistent terms, and then the others, each by how frequent they are."""
    sources, targets = _Index([each.source for each in blocks]), _Index([each.target for each in blocks])
    titled = {phrase for n, each in enumerate(blocks) if each.is_heading for phrase in sources.phrases[n]}
    frequent = sorted((-len(sources.blocks[term]), term) for term in titled & sources.blocks.keys())
    matches = [
        (*_best_match(sources.blocks[term], targets), len(term), term)
        for size, term in frequent[:_CANDIDATES]
        if -size >= _FREQUENT
    ]
    # 模型 and 的模型 both go with "model". The one that fits best is the term.
    terms = {usual: term for fit, usual, _, term in sorted(matches) if fit >= _USUAL and usual != term}
    suggestions = []
    for usual, term in terms.items():
        places = sources.blocks[term]
        # A block that has 数据集 says nothing of how 数据 is translated.
        longer = (sources.blocks[other] for other in terms.values() if term in other and term != other)
        own = places - (set().union(*longer) - targets.blocks[usual])
        found = _renderings(term, own, usual, targets)
        if sum(each.blocks for each in found) >= _EXPLAINED * len(own):
            suggestions.append(Suggestion(sources.spelling(term), len(own), found))
    return sorted(suggestions, key=lambda each: (len(each.translations) == 1, -each.blocks, each.term))


class _Index:
    """The phrases of each block of one side, and the blocks of each phrase."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.phrases = [set(self._read(text)) for text in texts]
        blocks = defaultdict(set)
        for number, phrases in enumerate(self.phrases):
            for phrase in phrases:
                blocks[phrase].add(number)
        self.blocks = {phrase: places for phrase, places in blocks.items() if len(places) >= _RIVAL_BLOCKS}

    def spelling(self, phrase: str) -> str:
        """The shortest way that the project writes it, which the glossary matches in its other forms."""
        spellings = self._spellings.get(phrase, Counter([phrase]))
        return min(spellings, key=lambda text: (len(text), not text.islower(), -spellings[text]))

    def _read(self, text: str) -> Iterator[str]:
        for piece in _PIECES.finditer(text):
            if run := piece["run"]:
                for size in range(2, min(len(run), _LONGEST_RUN) + 1):
                    yield from (run[start : start + size] for start in range(len(run) - size + 1))
            elif piece["loan"]:
                yield piece["loan"]
            else:
                for words in _word_runs(re.split("[ -]", piece["words"])):
                    phrase = " ".join(map(_stem, words))
                    self._spellings[phrase][" ".join(words)] += 1
                    yield phrase


def _word_runs(words: list[str]) -> Iterator[list[str]]:
    """Short words of an alphabet are mostly articles and prepositions, unless they are acronyms."""
    is_full = [len(word.encode()) >= _SHORTEST_WORD or (len(word) > 1 and word.isupper()) for word in words]
    for size in range(1, _MOST_WORDS + 1):
        for start in range(len(words) - size + 1):
            if all(is_full[start : start + size]):
                yield words[start : start + size]


def _stem(word: str) -> str:
    """Without the endings that the glossary forgives."""
    return re.sub(r"(?<=\w{3})(?:ies|y|ings?|ed|es?|(?<!s)s)$", "", word.lower())


def _best_match(places: Set[int], targets: _Index) -> tuple[float, str]:
    """The phrase that occurs in most nearly these blocks, after its Dice coefficient."""
    sample = sorted(places)[:: 1 + len(places) // _SAMPLED]
    counts = Counter(phrase for number in sample for phrase in targets.phrases[number])
    fits = [
        (2 * len(places & blocks) / (len(places) + len(blocks)), len(phrase), phrase)
        for phrase, number in counts.items()
        if number >= len(sample) * _RIVAL_SHARE and (blocks := targets.blocks.get(phrase))
    ]
    fit, _, phrase = max(fits, default=(0, 0, ""))
    return fit, phrase


def _renderings(term: str, places: Set[int], usual: str, targets: _Index) -> tuple[Rendering, ...]:
    """The usual translation, and then whatever explains the blocks that lack it."""
    found = [Rendering((targets.spelling(usual),), len(places & targets.blocks[usual]))]
    left = places - targets.blocks[usual]
    while phrase := _best_match(left, targets)[1]:
        blocks, text = targets.blocks[phrase], targets.spelling(phrase)
        shared = len(left & blocks)
        if shared < max(_RIVAL_BLOCKS, _RIVAL_SHARE * len(places), _RIVAL_PRECISION * len(blocks)):
            break
        left -= blocks
        kin = next((n for n, each in enumerate(found) if _are_forms(each.forms[0], text)), None)
        if kin is not None:
            found[kin] = Rendering((*found[kin].forms, text), found[kin].blocks + shared)
        elif phrase != term:  # left as it is, the term is mostly part of a name
            found.append(Rendering((text,), shared))
    return tuple(found)


def _are_forms(one: str, other: str) -> bool:
    ours, theirs = ([word[:_ROOT] for word in text.lower().split()] for text in (one, other))
    return ours == theirs
