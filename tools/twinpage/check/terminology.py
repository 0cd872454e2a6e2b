"""Find a project's terms, and how it translates them, from blocks that are known to be counterparts.

A term is a phrase of whole words that some heading has too, and that is no everyday word. Its translation is
the phrase of the other language that occurs in most nearly the same blocks.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from twinpage.check import everyday_words
from twinpage.check.phrases import FEWEST_BLOCKS, PhraseIndex, sample_blocks, stem
from twinpage.project.glossary import Term

_FREQUENT = 5
"""A term is in at least this many blocks."""
_MOST_CANDIDATES = 1500
_USUAL_FIT = 0.5
"""The Dice coefficient that the usual translation must reach."""
_RIVAL_SHARE = 0.1
"""Another translation is in at least this share of the term's blocks."""
_RIVAL_PRECISION = 0.5
"""This share of its own blocks are the term's and lack the usual translation. A word that merely stands near
the term fails this."""
_ROOT_LETTERS = 4
"""Words that begin with this many letters in common are forms of one word."""
_EXPLAINED_SHARE = 0.75
"""The share of a term's blocks that its translations must cover. Everyday words vary more."""


class Counterparts(NamedTuple):
    """The text of a block, and that of its translation."""

    source: str
    target: str
    is_heading: bool


@dataclass(frozen=True)
class Rendering:
    """One translation of a term, and the number of blocks that use it."""

    forms: tuple[str, ...]
    """Such as "migrate" and "migration", the commonest first."""
    blocks: int


@dataclass(frozen=True)
class Suggestion:
    """A term for the glossary, and the number of blocks that have it."""

    term: str
    blocks: int
    translations: tuple[Rendering, ...]
    """The usual one first. With more than one, the project is inconsistent."""


def suggest_terms(blocks: Sequence[Counterparts]) -> list[Suggestion]:
    """Return the project's terms: the inconsistent ones and then the others, the most frequent first."""
    headings = [position for position, block in enumerate(blocks) if block.is_heading]
    sources = PhraseIndex.build([block.source for block in blocks], headings)
    targets = PhraseIndex.build([block.target for block in blocks], headings)
    term_by_translation = _pair_terms(sources, targets)
    suggestions = []
    for usual, term in term_by_translation.items():
        if _is_everyday(sources.spell(term)) or _is_everyday(targets.spell(usual)):
            continue
        if set(usual.split()) & set(term.split()):  # a name that the translation keeps
            continue
        # A block that has 数据集 says nothing of how 数据 is translated.
        with_longer_term: set[int] = set()
        for other_term in term_by_translation.values():
            if term in other_term and term != other_term:
                with_longer_term |= sources.blocks[other_term]
        own_blocks = sources.blocks[term] - (with_longer_term - targets.blocks[usual])
        renderings = _find_renderings(term, own_blocks, usual, targets)
        if sum(rendering.blocks for rendering in renderings) >= _EXPLAINED_SHARE * len(own_blocks):
            suggestions.append(Suggestion(sources.spell(term), len(own_blocks), renderings))
    return sorted(suggestions, key=_rank)


def _rank(suggestion: Suggestion) -> tuple[bool, int, str]:
    is_consistent = len(suggestion.translations) == 1
    return is_consistent, -suggestion.blocks, suggestion.term


def _pair_terms(sources: PhraseIndex, targets: PhraseIndex) -> dict[str, str]:
    """Map the usual translation of each term to the term."""
    candidates = sources.in_headings & sources.blocks.keys()
    by_frequency = sorted(candidates, key=lambda term: (-len(sources.blocks[term]), term))
    matches = []
    for term in by_frequency[:_MOST_CANDIDATES]:
        if len(sources.blocks[term]) >= _FREQUENT and sources.is_whole(term):
            fit, usual = _find_best_match(sources.blocks[term], targets)
            if fit >= _USUAL_FIT and usual != term:
                matches.append((fit, usual, len(term), term))
    # 模型 and 的模型 both go with "model". The one that fits best comes last, and so is kept.
    return {usual: term for _, usual, _, term in sorted(matches)}


def _is_everyday(text: str) -> bool:
    """Say whether it is an everyday English word, or a phrase that one merely leads into."""
    first, *others = text.lower().split()
    is_adverb = first.endswith("ly") and not first.endswith(("ply", "mbly", "maly", "mily"))
    if is_adverb or stem(first) in _stems_of(everyday_words.GENERAL):
        return True
    return not others and stem(first) in _stems_of(everyday_words.NOUNS)


@cache
def _stems_of(words: str) -> set[str]:
    return set(map(stem, words.split()))


def _find_best_match(blocks: Set[int], targets: PhraseIndex) -> tuple[float, str]:
    """Return the Dice coefficient of the whole phrase that occurs in most nearly these blocks, and it."""
    sample = sample_blocks(blocks)
    counts: Counter[str] = Counter()
    for position in sample:
        counts.update(targets.phrases[position])
    fits = []
    for phrase, count in counts.items():
        if count >= len(sample) * _RIVAL_SHARE and phrase in targets.blocks:
            phrase_blocks = targets.blocks[phrase]
            dice = 2 * len(blocks & phrase_blocks) / (len(blocks) + len(phrase_blocks))
            fits.append((dice, len(phrase), phrase))
    for dice, _, phrase in sorted(fits, reverse=True):
        if targets.is_whole(phrase):
            return dice, phrase
    return 0, ""


def _find_renderings(term: str, blocks: Set[int], usual: str, targets: PhraseIndex) -> tuple[Rendering, ...]:
    """Return the usual translation, and then whatever explains the term's blocks that lack it."""
    renderings = [Rendering((targets.spell(usual),), len(blocks & targets.blocks[usual]))]
    unexplained = blocks - targets.blocks[usual]
    while True:
        _, phrase = _find_best_match(unexplained, targets)
        if not phrase:
            break
        phrase_blocks = targets.blocks[phrase]
        explained = len(unexplained & phrase_blocks)
        if explained < max(FEWEST_BLOCKS, _RIVAL_SHARE * len(blocks), _RIVAL_PRECISION * len(phrase_blocks)):
            break
        unexplained -= phrase_blocks
        text = targets.spell(phrase)
        main = renderings[0]
        if (position := _find_other_form(renderings, text)) is not None:
            related = renderings[position]
            renderings[position] = Rendering((*related.forms, text), related.blocks + explained)
        elif Term(term, term, main.forms).is_translated_in(text):  # "non-distributed" has "distributed"
            renderings[0] = Rendering(main.forms, main.blocks + explained)
        elif phrase != term and _is_rival(phrase, usual, targets):  # left as it is, it is mostly in a name
            renderings.append(Rendering((text,), explained))
    return tuple(renderings)


def _is_rival(phrase: str, usual: str, targets: PhraseIndex) -> bool:
    """Say whether it may be a translation. Two words together are mostly from a sentence that repeats."""
    if " " not in phrase or phrase in targets.in_headings:
        return True
    return any(word in usual for word in phrase.split())


def _find_other_form(renderings: Sequence[Rendering], text: str) -> int | None:
    """Return the position of the rendering that is another form of the same words, if there is one."""
    for position, rendering in enumerate(renderings):
        if _have_same_roots(rendering.forms[0], text):
            return position
    return None


def _have_same_roots(first: str, second: str) -> bool:
    first_words = re.split("[ -]", first.lower())
    second_words = re.split("[ -]", second.lower())
    if len(first_words) != len(second_words):
        return False
    for first_word, second_word in zip(first_words, second_words, strict=True):
        # A Korean word is short, and takes its particle on.
        root = min(_ROOT_LETTERS, len(first_word), len(second_word))
        if first_word[:root] != second_word[:root]:
            return False
    return True
