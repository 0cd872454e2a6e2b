"""Bounds that are the same in other numbers: "more than 3" is "4 or more"."""

import re
from collections.abc import Iterator

from twinpage.check.passages import Side
from twinpage.language.model import Bounds
from twinpage.language.numbers import Numeral

_SIGNS = Bounds(above="[>＞] ?#", at_least=r"(?:>=|≥) ?#|#\+", below="[<＜] ?#", at_most="(?:<=|≤) ?#")
_NUMBER = r"(?<![\d.])(\d{1,9}|one\b|once\b)(?!\.?\d)"


def without_restated(
    here: list[Numeral], there: list[Numeral], source: Side, target: Side
) -> tuple[list[Numeral], list[Numeral]]:
    """The numerals, less one for each bound that one side gives strictly and the other inclusively."""
    ours, theirs = dict(_bounds(source)), dict(_bounds(target))
    for limit in ours.keys() & theirs.keys():
        if ours[limit] != theirs[limit]:
            here, there = _less_one(here, ours[limit]), _less_one(there, theirs[limit])
    return here, there


def _less_one(numerals: list[Numeral], number: int) -> list[Numeral]:
    first = next((each for each in numerals if each.amount == str(number)), None)
    return [each for each in numerals if each is not first]


def _bounds(passage: Side) -> Iterator[tuple[tuple[str, int], int]]:
    """For each bound: which side it limits, the last whole number that it allows, and the number written."""
    text = passage.text[:2000].lower()
    for forms in (_SIGNS, passage.language.bounds):
        for pattern, side, step in zip(forms, ("low", "low", "high", "high"), (1, 0, -1, 0), strict=True):
            for match in re.finditer(pattern.replace("#", _NUMBER), text) if pattern else ():
                number = int(written) if (written := match[match.lastindex or 0]).isdigit() else 1
                yield (side, number + step), number
