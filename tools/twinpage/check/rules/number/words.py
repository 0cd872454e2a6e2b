"""Match numbers that one side has in digits, and the other in words or as code."""

import re
from collections import Counter

from twinpage.check.passages import Side
from twinpage.check.rules.number.matching import find_unpaired, values_of
from twinpage.language.numbers import Numeral, find_implied_values, find_numerals, find_spelled_numbers
from twinpage.runtime.regex import lazy_regex

_OFTEN_IN_WORDS = lazy_regex(r"1?\d|\d0|10+|0\.5")  # under twenty, the tens, powers of ten, and a half
_IN_EVERY_TEXT = {"0", "1"}
"""Most sentences hold a word for these, such as "a", "no" or 一."""


def drop_if_in_words(numerals: list[Numeral], side: Side, other_side: Side) -> list[Numeral]:
    """Drop those of a side's numerals that the other side has written in words or as code."""
    if not numerals:
        return []
    values = _find_values_in_own_code(other_side, side)
    values.update(find_implied_values(other_side.text, other_side.language))
    return [numeral for numeral in numerals if values.isdisjoint(numeral.values)]


def drop_if_in_unknown_words(numerals: list[Numeral], other_side: Side) -> list[Numeral]:
    """Drop the numerals that the other side may have in words, if twinpage cannot read that language's."""
    if other_side.language.reads_number_words:
        return numerals
    return [numeral for numeral in numerals if not _OFTEN_IN_WORDS.fullmatch(numeral.amount)]


def is_spelled_out(numerals: list[Numeral], side: Side, other_side: Side) -> bool:
    """Say whether the other side has one of a side's numerals as code, or in a word that this side lacks.

    A word that both have is no evidence: 二叉 implies a 2, but it only translates "binary".
    """
    if not numerals:
        return False
    in_words: Counter[str] = Counter()
    for value in find_implied_values(other_side.text, other_side.language):
        if value not in _IN_EVERY_TEXT:
            in_words[value] += 1
    for spelled in find_spelled_numbers(other_side.text, other_side.language):
        if spelled.amount in _IN_EVERY_TEXT:
            in_words[spelled.amount] += 1
    in_words -= Counter(find_implied_values(side.text, side.language))
    return not values_of(numerals).isdisjoint({*in_words, *_find_values_in_own_code(other_side, side)})


def find_counterpart_in_words(side: Side, other_side: Side, other_numerals: list[Numeral]) -> list[Numeral]:
    """Return the number that a side has in words and the other side in no form, if there is just one."""
    spelled = find_spelled_numbers(side.text, side.language)
    if other_side.language.counts_in_digits:
        # That side would have digits even for "once" and "first", so such words count too.
        ones = []
        for word in re.findall(side.language.ones, side.text.lower()):
            ones.append(Numeral(word, frozenset({"1"}), name="", amount="1", measure=None))
        other_unpaired = find_unpaired(other_numerals, find_numerals(side.text, side.language))
        return find_unpaired([*spelled, *ones], other_unpaired)[:1]
    known = values_of(other_numerals) | _IN_EVERY_TEXT
    known.update(find_implied_values(other_side.text, other_side.language))
    unmatched = [numeral for numeral in spelled if numeral.amount not in known]
    return unmatched if len(values_of(unmatched)) == 1 else []


def _find_values_in_own_code(side: Side, other_side: Side) -> set[str]:
    """Return the values in those of a side's code spans that the other side lacks."""
    spans = Counter(side.code) - Counter(other_side.code)
    return values_of(find_numerals(" ".join(spans), side.language))
