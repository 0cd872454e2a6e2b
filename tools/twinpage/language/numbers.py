"""Numerals in prose, and the values that each may stand for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from twinpage.language.model import Language, Reading, or_times

_SYMBOLS: dict[str, Reading] = {
    "%": or_times(0.01),
    "k": or_times(10**3, 2**10),
    "m": or_times(10**6, 2**20),
    "b": or_times(10**9),
    "t": or_times(10**12),
    **dict.fromkeys(("kb", "mb", "gb", "tb"), or_times(1000, 1024)),
    "ms": or_times(0.001),
}
_NARROW = {
    **{ord(wide): plain for wide, plain in zip("０１２３４５６７８９．％−", "0123456789.%-", strict=True)},
    ord("\u202f"): ",",
    ord("\u2009"): ",",
}
_NUMERAL = r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)*(?:[eE][-+]?[0-9]{1,2}\b)?"
_RANGE = r"\s?(?:[-–—~～到至]|to|or|and|或)\s?"


class Numeral(NamedTuple):
    text: str
    """As written, with its unit if that bears on the value."""
    values: frozenset[str]
    name: str
    """The letters that it is attached to, as in `v2` or `UTF8`: part of a name rather than an amount."""


def numerals(text: str, language: Language) -> list[Numeral]:
    """The numbers that are written in digits."""
    pattern, units = _grammar(language)
    plain = text.translate(_NARROW)
    matches = list(pattern.finditer(plain))
    found = []
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        digits, unit, start = match["digits"], match["unit"], match.start()
        values = set(_values(digits, units[unit.lower()] if unit else None))
        if following and following["unit"]:
            between, reading = plain[match.end() : following.start()], units[following["unit"].lower()]
            if not unit and re.fullmatch(_RANGE, between):  # 3 to 5 million
                values.update(_values(digits, reading))
        before = plain[max(0, start - 20) : start]
        if before.endswith(":") and digits == "00":  # 9:00 is 9 o'clock
            continue
        name = before[len(before.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_")) :]
        found.append(Numeral(text[start : match.end()], frozenset(values), name.lower()))
    return found


def implied(text: str, language: Language) -> list[str]:
    """Values that the text may hold in another form: number words, months, the parts of a date."""
    values = [_key(value) for value in language.spelled(text)]
    for date in re.findall(r"\b(?:19|20)\d\d(?:\.\d\d?){1,2}\b|\b\d{1,3}(?:,\d{3})+", text):
        values += (part.lstrip("0") for part in re.split("[.,]", date))
    for spaced in re.findall(r"\b\d{1,3}(?:[ ，]\d{3})+\b", text):
        values.append(re.sub("[ ，]", "", spaced))
    return values


@cache
def _grammar(language: Language) -> tuple[re.Pattern[str], dict[str, Reading]]:
    units = _SYMBOLS | language.units
    words = "|".join(
        re.escape(unit) + ("(?![a-z])" if unit[-1].isascii() and unit[-1].isalpha() else "")
        for unit in sorted(units, key=len, reverse=True)
    )
    return re.compile(rf"(?P<digits>{_NUMERAL})(?:[\s-]?(?P<unit>(?ai:{words})))?"), units


def _values(digits: str, reading: Reading | None) -> Iterator[str]:
    digits = digits.replace(",", "")
    whole, _, fraction = digits.partition(".")
    if "." in fraction or len(digits) > 15:
        yield from {digits, digits.removesuffix(".0")}
    elif reading:
        yield from map(_key, reading(float(digits)))
    elif whole != "0" and fraction.endswith("0") and fraction.strip("0"):
        yield digits  # Python 3.10 is not 3.1
    else:
        yield _key(float(digits))


def _key(value: float) -> str:
    return f"{value:.15g}"
