"""Find a project's terms, and how it translates them, from blocks that are known to be counterparts.

A term is a phrase of whole words that some heading has too, and that is no everyday word. Its translation is
the phrase of the other language that occurs in most nearly the same blocks.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from twinpage.check import everyday_words
from twinpage.check.word_bounds import UNSPACED, WordBounds
from twinpage.project.glossary import Term
from twinpage.runtime.regex import lazy_regex

_PIECES = lazy_regex(
    rf"(?P<run>[{UNSPACED}]+)|(?P<loan>[ァ-ヺー]{{2,}})|(?P<words>(?:[^\W\d_{UNSPACED}ぁ-ヿ]+[ -]?)+)"
)
_LONGEST_RUN, _MOST_WORDS, _SHORTEST_WORD = 6, 2, 4
_GRAMMAR = frozenset(everyday_words.GRAMMAR.split())
_SLIP = 0.05
"""A spelling with less than this share of a phrase's uses may be a slip."""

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
    headings = [number for number, each in enumerate(blocks) if each.is_heading]
    sources = _PhraseIndex([each.source for each in blocks], headings)
    targets = _PhraseIndex([each.target for each in blocks], headings)
    frequent = sorted((-len(sources.blocks[term]), term) for term in sources.titled & sources.blocks.keys())
    matches = [
        (*_best_match(sources.blocks[term], targets), len(term), term)
        for size, term in frequent[:_CANDIDATES]
        if -size >= _FREQUENT and sources.is_whole(term)
    ]
    # 模型 and 的模型 both go with "model". The one that fits best is the term.
    terms = {usual: term for fit, usual, _, term in sorted(matches) if fit >= _USUAL and usual != term}
    suggestions = []
    for usual, term in terms.items():
        if _is_everyday(sources.spelling(term)) or _is_everyday(targets.spelling(usual)):
            continue
        if set(usual.split()) & set(term.split()):  # a name that the translation keeps
            continue
        places = sources.blocks[term]
        # A block that has 数据集 says nothing of how 数据 is translated.
        longer = (sources.blocks[other] for other in terms.values() if term in other and term != other)
        own = places - (set().union(*longer) - targets.blocks[usual])
        found = _renderings(term, own, usual, targets)
        if sum(each.blocks for each in found) >= _EXPLAINED * len(own):
            suggestions.append(Suggestion(sources.spelling(term), len(own), found))
    return sorted(suggestions, key=lambda each: (len(each.translations) == 1, -each.blocks, each.term))


class _PhraseIndex:
    """The phrases of each block of one side, and the blocks of each phrase."""

    def __init__(self, texts: Sequence[str], headings: Sequence[int]) -> None:
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.phrases = [set(self._read(text)) for text in texts]
        self.titled = {phrase for number in headings for phrase in self.phrases[number]}
        blocks = defaultdict(set)
        for number, phrases in enumerate(self.phrases):
            for phrase in phrases:
                blocks[phrase].add(number)
        self.blocks = {phrase: places for phrase, places in blocks.items() if len(places) >= _RIVAL_BLOCKS}
        self._texts, self._bounds = texts, WordBounds(texts)
        self.is_whole = cache(self._is_whole)

    def spelling(self, phrase: str) -> str:
        """The shortest way that the project writes it, which the glossary matches in its other forms."""
        spellings = self._spellings.get(phrase, Counter([phrase]))
        usual = [text for text, uses in spellings.items() if uses >= _SLIP * spellings.total()]
        return min(usual or spellings, key=lambda text: (len(text), not text.islower(), -spellings[text]))

    def _is_whole(self, phrase: str) -> bool:
        places = self.blocks[phrase]
        if not re.match(f"[{UNSPACED}ァ-ー]", phrase):  # "party" is not, if it is mostly in "third-party"
            return 2 * self._spellings[phrase].total() > len(places)
        return self._bounds.is_whole(phrase, [self._texts[number] for number in _sample(places)])

    def _read(self, text: str) -> Iterator[str]:
        for piece in _PIECES.finditer(text):
            if run := piece["run"]:
                for size in range(2, min(len(run), _LONGEST_RUN) + 1):
                    yield from (run[start : start + size] for start in range(len(run) - size + 1))
            elif piece["loan"]:
                yield piece["loan"]
            else:
                yield from self._read_words(piece["words"].rstrip("-"))

    def _read_words(self, text: str) -> Iterator[str]:
        """A part of "plug-in" is found there, but only the whole counts as a spelling."""
        for written in _word_runs(text.split()):
            phrase = _phrase(written)
            self._spellings[phrase][written] += 1
            yield phrase
        if "-" in text:
            yield from map(_phrase, _word_runs(re.split("[ -]", text)))


def _word_runs(words: list[str]) -> Iterator[str]:
    is_full = list(map(_is_full, words))
    for size in range(1, _MOST_WORDS + 1):
        for start in range(len(words) - size + 1):
            if all(is_full[start : start + size]):
                yield " ".join(words[start : start + size])


def _is_full(word: str) -> bool:
    """Short words of an alphabet are mostly articles and prepositions, unless they are acronyms."""
    is_long = len(word.encode()) >= _SHORTEST_WORD or (len(word) > 1 and word.isupper())
    return is_long and word.lower() not in _GRAMMAR


def _is_everyday(text: str) -> bool:
    """Whether it is an everyday English word, or a phrase that one merely leads into."""
    first, *others = text.lower().split()
    is_adverb = first.endswith("ly") and not first.endswith(("ply", "mbly", "maly", "mily"))
    if is_adverb or _stem(first) in _stems(everyday_words.GENERAL):
        return True
    return not others and _stem(first) in _stems(everyday_words.NOUNS)


@cache
def _stems(words: str) -> set[str]:
    return set(map(_stem, words.split()))


def _sample(places: Set[int]) -> list[int]:
    return sorted(places)[:: 1 + len(places) // _SAMPLED]


def _phrase(written: str) -> str:
    return " ".join(map(_stem, re.split("[ -]", written)))


def _stem(word: str) -> str:
    """Without the endings that the glossary forgives."""
    return re.sub(r"(?<=\w{3})(?:ie[sd]|y|ings?|ed|es?|(?<!s)s)$", "", word.lower())


def _best_match(places: Set[int], targets: _PhraseIndex) -> tuple[float, str]:
    """The whole phrase that occurs in most nearly these blocks, after its Dice coefficient."""
    sample = _sample(places)
    counts = Counter(phrase for number in sample for phrase in targets.phrases[number])
    fits = [
        (2 * len(places & blocks) / (len(places) + len(blocks)), len(phrase), phrase)
        for phrase, number in counts.items()
        if number >= len(sample) * _RIVAL_SHARE and (blocks := targets.blocks.get(phrase))
    ]
    for fit, _, phrase in sorted(fits, reverse=True):
        if targets.is_whole(phrase):
            return fit, phrase
    return 0, ""


def _renderings(term: str, places: Set[int], usual: str, targets: _PhraseIndex) -> tuple[Rendering, ...]:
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
        elif Term(term, term, found[0].forms).is_translated_in(text):  # "non-distributed" has "distributed"
            found[0] = Rendering(found[0].forms, found[0].blocks + shared)
        elif phrase != term and _is_rival(phrase, usual, targets):  # left as it is, it is mostly in a name
            found.append(Rendering((text,), shared))
    return tuple(found)


def _is_rival(phrase: str, usual: str, targets: _PhraseIndex) -> bool:
    """Whether it may be a translation. Two words together are mostly from a sentence that repeats."""
    if " " not in phrase or phrase in targets.titled:
        return True
    return any(word in usual for word in phrase.split())


def _are_forms(one: str, other: str) -> bool:
    ours, theirs = (re.split("[ -]", text.lower()) for text in (one, other))
    if len(ours) != len(theirs):
        return False
    for word, twin in zip(ours, theirs, strict=True):
        root = min(_ROOT, len(word), len(twin))  # a Korean word is short, and takes its particle on
        if word[:root] != twin[:root]:
            return False
    return True
