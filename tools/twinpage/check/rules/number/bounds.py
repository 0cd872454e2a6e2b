"""Recognise one bound that is stated in two numbers: "more than 3" is "4 or more"."""

import re
from typing import Literal, NamedTuple

from twinpage.check.passages import Side
from twinpage.language.model import Bounds
from twinpage.language.numbers import Numeral

_IN_SIGNS = Bounds(above="[>＞] ?#", at_least=r"(?:>=|≥) ?#|#\+", below="[<＜] ?#", at_most="(?:<=|≤) ?#")
_NUMBER = r"(?<![\d.])(\d{1,9}|one\b|once\b)(?!\.?\d)"
_LONGEST_TEXT = 2000  # characters that are searched


class _Bound(NamedTuple):
    end: Literal["lower", "upper"]
    last_allowed: int


def drop_restated_bounds(
    lost: list[Numeral], added: list[Numeral], source: Side, target: Side
) -> tuple[list[Numeral], list[Numeral]]:
    """Drop from both lists the numeral of each bound that one side gives strictly, the other inclusively."""
    source_bounds = _find_bounds(source)
    target_bounds = _find_bounds(target)
    for bound in source_bounds.keys() & target_bounds.keys():
        if source_bounds[bound] != target_bounds[bound]:
            lost = _drop_first(lost, source_bounds[bound])
            added = _drop_first(added, target_bounds[bound])
    return lost, added


def _find_bounds(side: Side) -> dict[_Bound, int]:
    """Return each bound that a side states, with the number that it writes for it."""
    text = side.text[:_LONGEST_TEXT].lower()
    bounds = {}
    for forms in (_IN_SIGNS, side.language.bounds):
        for number in _find_numbers(forms.above, text):
            bounds[_Bound("lower", number + 1)] = number
        for number in _find_numbers(forms.at_least, text):
            bounds[_Bound("lower", number)] = number
        for number in _find_numbers(forms.below, text):
            bounds[_Bound("upper", number - 1)] = number
        for number in _find_numbers(forms.at_most, text):
            bounds[_Bound("upper", number)] = number
    return bounds


def _find_numbers(form: str, text: str) -> list[int]:
    """Return the numbers that stand for the `#` of a pattern, which may have one in each alternative."""
    if not form:
        return []
    numbers = []
    for match in re.finditer(form.replace("#", _NUMBER), text):
        written = match[match.lastindex or 0]
        numbers.append(int(written) if written.isdigit() else 1)  # "one" or "once"
    return numbers


def _drop_first(numerals: list[Numeral], number: int) -> list[Numeral]:
    first = next((numeral for numeral in numerals if numeral.amount == str(number)), None)
    return [numeral for numeral in numerals if numeral is not first]
