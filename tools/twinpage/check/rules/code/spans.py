"""Find the code spans that a translation replaced or lost, when each side may mark other words as code.

Spans that mean the same pair off first. Of the unpaired ones, a span is *missing* if the other side does not
even mention it in its prose. An unpaired span of each side then makes a *swap*, if one of the two is missing
and they are alike or nothing else can explain them. Only a swap is a certain finding.
"""

import re
from itertools import product
from operator import ne
from typing import NamedTuple

from twinpage.check.passages import Side
from twinpage.check.rules.code.matching import differ_only_in_punctuation
from twinpage.check.rules.code.names import (
    ALIKE,
    VERY_ALIKE,
    are_alike,
    differ_in_one_word,
    gained_few_letters,
    is_in_prose,
    is_mentioned,
    is_qualified_form,
)
from twinpage.check.rules.code.pairing import find_unpaired_spans
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_MOST_WORDS = 200  # of prose, that are searched for a misspelt span
_SHORTEST_NAME = 3  # letters; a shorter word of prose is never taken for a misspelt span

_NAME = lazy_regex(r"[A-Za-z_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?")
_SIGN_OF_CODE = lazy_regex(r"_|[a-z][A-Z]|\w\w\.\w")  # snake_case, camelCase, os.path
_ONE_WORD = lazy_regex("[A-Za-z]+")
_PHRASE = lazy_regex(r"[A-Za-z]++(?:(?:[ -]| ?-?> ?)[A-Za-z]++)*+")  # words, or a path: File > Save
_BLANK = lazy_regex(r"\.\.\.|xxx|x\.y\.z|\.x\b")
"""What writers put where readers fill in their own value."""


class SpanChange(NamedTuple):
    """Spans of the source, and the spans that the target has in their place."""

    source: list[str]
    target: list[str]
    is_certain: bool = False


def find_changed_spans(
    source: Side, target: Side, pair: Pair, translated: str, marks_freely: bool
) -> SpanChange:
    """Return the spans that were replaced. If one of the two lists is empty, so is the other.

    `marks_freely` says that the two pages often mark different words as code, which asks for more evidence.
    """
    source_unpaired, target_unpaired = find_unpaired_spans(source, target, pair, translated)
    source_missing = [span for span in source_unpaired if not is_mentioned(span, target)]
    target_missing = [span for span in target_unpaired if not is_mentioned(span, source)]
    if not (source_missing or target_missing):
        return SpanChange([], [])
    if not target_unpaired:
        return _find_misspelling(source_missing, source, target)
    if not source_unpaired:
        misspelling = _find_misspelling(target_missing, target, source)
        return misspelling._replace(source=misspelling.target, target=misspelling.source)
    if not marks_freely and len(source_missing) == len(target_missing) == 1:
        # The other unpaired spans are only marked as code on one side.
        source_unpaired, target_unpaired = source_missing, target_missing

    candidates = _SwapCandidates(source, target, source_unpaired, target_unpaired, marks_freely)
    swaps = SpanChange([], [], is_certain=True)
    for source_span, target_span in product(source_unpaired, target_unpaired):
        # A span that the other side mentions elsewhere may still have been replaced in this place.
        is_either_missing = source_span in source_missing or target_span in target_missing
        if is_either_missing and candidates.is_swap(source_span, target_span):
            swaps.source.append(source_span)
            swaps.target.append(target_span)
    if swaps.source:
        return swaps
    return SpanChange(source_missing or source_unpaired, target_missing or target_unpaired)


def find_lost_spans(side: Side, other_side: Side, translated: str) -> list[str]:
    """Return the spans of which the other side has no word, except those that may have been translated."""
    if len(side.code) <= len(other_side.code):
        return []
    other_words = set(_NAME.findall(" ".join([other_side.text, *other_side.code]).lower()))
    plain_text = _PHRASE if side.language.latin else _ONE_WORD
    lost = []
    for span in side.code:
        if plain_text.fullmatch(span) or re.search(translated, span):
            continue
        words = _NAME.findall(span.lower())
        if words and other_words.isdisjoint(words):
            lost.append(span)
    return lost


def find_dropped_spans(source: Side, target: Side) -> list[str]:
    """Return the spans that the target has neither kept, as code or prose, nor replaced.

    This is stricter than `find_lost_spans`, and is meant for generated pages.
    """
    if len(target.code) >= len(source.code):
        return []
    kept = set(target.code)
    target_text = _squeeze("".join([target.text, *target.code]))
    dropped = []
    for span in source.code:
        if span.isascii() and span not in kept and _squeeze(span.removesuffix("()")) not in target_text:
            dropped.append(span)
    return dropped


class _SwapCandidates(NamedTuple):
    """The unpaired spans of one group."""

    source: Side
    target: Side
    source_spans: list[str]
    target_spans: list[str]
    marks_freely: bool

    def is_swap(self, source_span: str, target_span: str) -> bool:
        """Say whether one span surely took the place of the other."""
        spans = source_span, target_span
        if source_span.lower() == target_span.lower():
            # A name in code has one spelling, but a product's may have two.
            return not source_span.replace(" ", "").isalnum()
        if is_qualified_form(source_span, target_span) or is_qualified_form(target_span, source_span):
            return False
        if differ_only_in_punctuation(*spans):
            return False
        if self.marks_freely and _BLANK.findall(source_span) != _BLANK.findall(target_span):
            return False
        if self._have_no_other_explanation(*spans) or gained_few_letters(*spans):
            return True
        if len(self.source_spans) == len(self.target_spans) and differ_in_one_word(*spans):
            return True
        return are_alike(*spans, VERY_ALIKE if self.marks_freely else ALIKE)

    def _have_no_other_explanation(self, source_span: str, target_span: str) -> bool:
        """Say whether these two are all that is left, and neither is just a name that one side marks."""
        if not len(self.source_spans) == len(self.target_spans) == 1:
            return False
        if self.marks_freely and not self._stand_in_same_place(source_span, target_span):
            return False
        if are_alike(source_span, target_span):
            return True
        return not (
            _is_name_in_prose(source_span, self.target) or _is_name_in_prose(target_span, self.source)
        )

    def _stand_in_same_place(self, source_span: str, target_span: str) -> bool:
        """Say whether the two open their blocks or stand among the same spans, and name different things."""
        source, target = self.source, self.target
        are_in_step = len(source.code) == len(target.code) > 1 and sum(map(ne, source.code, target.code)) == 1
        opens_source = source.markdown.startswith(f"`{source_span}`")
        opens_target = target.markdown.startswith(f"`{target_span}`")
        if not (are_in_step or (opens_source and opens_target)):
            return False
        letters = [re.sub(r"[\W_]", "", span.lower()) for span in (source_span, target_span)]
        shorter, longer = sorted(letters, key=len)
        if shorter in longer:
            return False
        return not (is_in_prose(source_span, target) or is_in_prose(target_span, source))


def _find_misspelling(spans: list[str], side: Side, other_side: Side) -> SpanChange:
    """Find one of the spans, and nearly the same name in the other side's prose, in that order."""
    names = _find_names_in_prose(other_side, spans)
    for span, name in product(filter(_NAME.fullmatch, spans), names):
        is_similar = are_alike(span, name) or ("." in name and differ_in_one_word(span, name))
        if is_similar and not is_mentioned(name, side):
            is_certain = gained_few_letters(span, name) or differ_in_one_word(span, name)
            return SpanChange([span], [name], is_certain)
    return SpanChange([], [])


def _find_names_in_prose(side: Side, spans: list[str]) -> list[str]:
    """Return the words of a side's prose that may be one of the spans, misspelt."""
    words = [word for word in _NAME.findall(side.text)[:_MOST_WORDS] if len(word) >= _SHORTEST_NAME]
    if not side.language.latin:
        return words
    # Here most words are not names. A capitalised word is one if a span adds a digit or an underscore to it,
    # as `Model2` does to "Model", which no translation does.
    stems: set[str] = set()
    for span in spans:
        stems.update(part for part in re.split(r"[\d_]+", span) if part.istitle() and part != span)
    return [word for word in words if word in stems or _SIGN_OF_CODE.search(word)]


def _is_name_in_prose(span: str, side: Side) -> bool:
    """Say whether the prose has the span, and it is no plain word that might be there by chance."""
    return not span.isalpha() and is_in_prose(span, side)


def _squeeze(text: str) -> str:
    return "".join(text.lower().split())
