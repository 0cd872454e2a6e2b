"""Numbers that one side has in digits, and the other in words or as code."""

import re
from collections import Counter

from twinpage.check.passages import Side
from twinpage.check.rules.number.matching import left_over, values_of
from twinpage.language.numbers import Numeral, find_implied_values, find_numerals, find_spelled_numbers

_OFTEN_IN_WORDS = r"1?\d|\d0|10+|0\.5"
_IN_EVERY_TEXT = {"0", "1"}
"""Most sentences hold a word for these, such as "a", "no" or 一."""


def unexcused(spare: list[Numeral], own: Side, other: Side) -> list[Numeral]:
    """Those that the other side has not written in words or as code either."""
    if not spare:
        return []
    code = _code_beyond(other, own)
    excuses = {
        *find_implied_values(other.text, other.language),
        *values_of(find_numerals(code, other.language)),
    }
    return [each for each in spare if excuses.isdisjoint(each.values)]


def spelled_out(spare: list[Numeral], own: Side, other: Side) -> bool:
    """Whether the other side says one of these in a word that this side lacks (二叉 matches "binary")."""
    if not spare:
        return False
    words = Counter(
        value for value in find_implied_values(other.text, other.language) if value not in _IN_EVERY_TEXT
    )
    words.update(
        each.amount
        for each in find_spelled_numbers(other.text, other.language)
        if each.amount in _IN_EVERY_TEXT
    )
    words -= Counter(find_implied_values(own.text, own.language))
    in_code = values_of(find_numerals(_code_beyond(other, own), other.language))
    return not values_of(spare).isdisjoint({*words, *in_code})


def never_in_words(spare: list[Numeral], other: Side) -> list[Numeral]:
    """Those that the other side cannot have written in words that twinpage does not know."""
    if other.language.reads_number_words:
        return spare
    return [each for each in spare if not re.fullmatch(_OFTEN_IN_WORDS, each.amount)]


def in_words(own: Side, other: Side, digits: list[Numeral]) -> list[Numeral]:
    """The one number in words, if any, that the other side has in no form."""
    if other.language.counts_in_digits:
        return _not_in_digits(own, left_over(digits, find_numerals(own.text, own.language)))
    known = {*find_implied_values(other.text, other.language), *values_of(digits), *_IN_EVERY_TEXT}
    unmatched = [each for each in find_spelled_numbers(own.text, own.language) if each.amount not in known]
    return unmatched if len(values_of(unmatched)) == 1 else []


def _not_in_digits(own: Side, digits: list[Numeral]) -> list[Numeral]:
    """The same, where the other side would have digits even for "once" and "first"."""
    ones = re.findall(own.language.ones, own.text.lower())
    said = [
        *find_spelled_numbers(own.text, own.language),
        *(Numeral(word, frozenset("1"), "", "1", None) for word in ones),
    ]
    return left_over(said, digits)[:1]


def _code_beyond(passage: Side, other: Side) -> str:
    return " ".join(Counter(passage.code) - Counter(other.code))
