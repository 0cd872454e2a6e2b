"""Numerals in prose, and the values that each may stand for."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_letters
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
_MAGNITUDES = {symbol: symbol[0] for symbol in ("k", "m", "b", "t", "kb", "mb", "gb", "tb")}
_WIDE = "０１２３４５６７８９．％−\u202f\u2009"
_NARROW = str.maketrans(_WIDE, "0123456789.%-,,")
# One digit comes first and alone, which lets a search skip everything else.
_NUMERAL = (
    r"[0-9](?:[0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*(?:\.[0-9]+)*(?:[eE][-+]?[0-9]{1,2}\b)?)"
)
_NEGATIVE = re.compile(r"-(?<![!-~]-)[0-9]")
_HAS_WIDE = re.compile(f"[{_WIDE}]").search
_DOTTED_DATE = re.compile(r"\.(?<=(?<![\d.])(?:19|20)\d\d\.)(\d\d?)\.(?=\d\d?(?!\.?\d))")
_RANGE = r"\s?(?:[-–—~～到至]|to|or|and|或)\s?"


class Numeral(NamedTuple):
    text: str
    """As written, with its unit if that bears on the value."""
    values: frozenset[str]
    name: str
    """The letters that it is attached to, as in `v2` or `UTF8`: part of a name rather than an amount."""
    amount: str
    """Its digits alone."""
    measure: tuple[str, str] | None
    """What its unit measures, and that unit in a spelling that every language shares."""


def outline(text: str, language: Language) -> list[tuple[str, str]]:
    """A quick summary of the numerals. Texts with the same one hold the same values."""
    plain = _narrowed(text)
    found = _grammar(language)[0].findall(plain)
    if "-" in plain:
        found += [("-", "")] * len(_NEGATIVE.findall(plain))
    return sorted([(digits, unit and _essence(unit.lower(), language)) for digits, unit in found])


def numerals(text: str, language: Language) -> list[Numeral]:
    """The numbers that are written in digits."""
    pattern, units = _grammar(language)
    plain = _narrowed(text)
    matches = list(pattern.finditer(plain))
    found = []
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        digits, unit, start = match["digits"], (match["unit"] or "").lower(), match.start()
        values = set(_values(digits, units.get(unit)))
        if (
            following
            and following["unit"]
            and not unit
            and re.fullmatch(_RANGE, plain[match.end() : following.start()])
        ):
            values.update(_values(digits, units.get(following["unit"].lower())))  # 3 to 5 million
        before = plain[max(0, start - 20) : start]
        if before.endswith(":") and digits == "00":  # 9:00 is 9 o'clock
            continue
        if re.search(r"(?:^|[(（=，,]|[^\d\s]\s)-$", before):
            values = {f"-{value}" for value in values}
        elif re.search(r"[^\0-\x7f]-$", before) or before.rstrip().lower().endswith(language.minus):
            values |= {f"-{value}" for value in values}  # or a range, or a subtraction
        name = before[len(before.rstrip(f"{ascii_letters}_")) :].lower()
        amount = min(_values(digits, None))
        start -= all(value.startswith("-") for value in values)
        found.append(
            Numeral(text[start : match.end()], frozenset(values), name, amount, _measure(unit, language))
        )
    return found


def counted(text: str, language: Language) -> list[Numeral]:
    """The numbers that are plainly written out in words."""
    found = (
        (words, max(language.spelled(words), default=0))
        for words in re.findall(language.counts, text.lower())
    )
    return [Numeral(words, frozenset({_key(value)}), "", _key(value), None) for words, value in found]


def implied(text: str, language: Language) -> list[str]:
    """Values that the text may hold in another form: number words, months, digits grouped another way."""
    values = [_key(value) for value in language.spelled(text)]
    for listed in re.findall(r"(?<!\d)(?:(?:19|20)\d\d\.\d\d?|\d{1,3}(?:,\d{3})+)(?!\d)", text):
        values += (part.lstrip("0") for part in re.split("[.,]", listed))
    for spaced in re.findall(r"(?<!\d)\d{1,3}(?:[ ，]\d{3})+(?!\d)", text):
        values.append(re.sub("[ ，]", "", spaced))
    return values


@cache
def _grammar(language: Language) -> tuple[re.Pattern[str], dict[str, Reading]]:
    units = _SYMBOLS | language.units
    words = "|".join(
        re.escape(unit) + ("(?![a-z])" if unit[-1].isascii() and unit[-1].isalpha() else "")
        for unit in sorted({*units, *language.durations}, key=len, reverse=True)
    )
    return re.compile(rf"(?P<digits>{_NUMERAL})(?:[\s-]?(?P<unit>(?ai:{words})))?"), units


def _narrowed(text: str) -> str:
    """The text with plain digits, and hyphens in a dotted date. Every character keeps its place."""
    if not text.isascii() and _HAS_WIDE(text):
        text = text.translate(_NARROW)
    return _DOTTED_DATE.sub(r"-\1-", text) if "19" in text or "20" in text else text


def _measure(unit: str, language: Language) -> tuple[str, str] | None:
    if unit in _MAGNITUDES:
        return "size", _MAGNITUDES[unit]
    if unit in language.durations or unit == "ms":
        return "time", language.durations.get(unit, unit)
    return None


@cache
def _essence(unit: str, language: Language) -> str:
    """Nothing for a unit that a translation may leave out or put another way."""
    if measure := _measure(unit, language):
        return measure[1]
    return "" if 7 in _grammar(language)[1][unit](7) else unit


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
