"""Numerals in prose, and the values that each may stand for."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_letters
from typing import NamedTuple

from twinpage.language.model import Language, Reading, or_times
from twinpage.runtime.regex import lazy_regex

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
_SIGNS = {"．": ".", "％": "%", "٪": "%", "−": "-", "٫": ".", "٬": ",", "\u202f": "\xa0", "\u2009": "\xa0"}
_UNUSUAL = lazy_regex(rf"[{''.join(_SIGNS)}]|[^\D0-9]")
_GROUPED = lazy_regex(r"[0-9](?<![0-9.,][0-9])[0-9]{0,2}(?:[\xa0'’][0-9]{3})+(?![0-9])")
_LAKHS = lazy_regex(r"[0-9](?<![0-9.,][0-9])[0-9]?(?:,[0-9]{2})+,[0-9]{3}(?!,?[0-9])")
_CONTINENTAL = lazy_regex(
    r"[0-9](?<![0-9.,][0-9])"
    r"(?:(?<!0)[0-9]{0,2}([. \xa0])[0-9]{3}(?:\1[0-9]{3})*(?:,[0-9]+)?|[0-9]*,[0-9]+)(?![.,]?[0-9])"
)
"""A numeral as the languages with a decimal comma write it: 1.500, 1 500 or 1,5."""
_TO_POINT = str.maketrans(",. \xa0", ".,,,")
_MYRIADS = "百千万萬亿億兆백천만억조"
"""A smaller numeral right after one of these is part of the same number: 1億2000万."""
# One digit comes first and alone, which lets a search skip everything else.
_NUMERAL = (
    r"[0-9](?:[0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*(?:\.[0-9]+)*(?:[eE][-+]?[0-9]{1,2}\b)?)"
)
_NEGATIVE = lazy_regex(r"-(?<![!-~]-)[0-9]")
_DOTTED_DATE = lazy_regex(r"\.(?<=(?<![\d.])(?:19|20)\d\d\.)(\d\d?)\.(?=\d\d?(?!\.?\d))")
_DAY_FIRST = lazy_regex(r"(?<![\d.])([0-3]?\d)\.([01]?\d)\.(?=(?:19|20)\d\d(?!\.?\d))")
_LISTED = r"(?<![\d.,])(\d{1,9}),(\d{1,2})(?![.,]?\d)"
_RANGE = r"\s?(?:[-–—~～〜到至]|to|or|and|或|から)\s?|\s[^\W\d]{1,3}\s"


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
    bare: frozenset[str] = frozenset()
    """Its values if its unit is not converted."""


def summarize_numerals(text: str, language: Language) -> list[tuple[str, str]]:
    """A quick summary of the numerals. Texts with the same one hold the same values."""
    plain = _standard(to_ascii_digits(text), language)
    found = _grammar(language)[0].findall(plain)
    if "-" in plain:
        found += [("-", "")] * len(_NEGATIVE.findall(plain))
    return sorted([(digits, unit and _essence(unit.lower(), language)) for digits, unit in found])


def find_numerals(text: str, language: Language) -> list[Numeral]:
    """The numbers that are written in digits."""
    written = to_ascii_digits(text)
    matches = list(_grammar(language)[0].finditer(_standard(written, language)))
    found: list[Numeral] = []
    for previous, match, following in zip([None, *matches], matches, [*matches[1:], None], strict=False):
        if match["digits"] == "00" and match.string.endswith(":", 0, match.start()):  # 9:00 is 9 o'clock
            continue
        numeral = _numeral(match, following, text, written, language)
        if previous and found and (whole := _continued(found[-1], previous, numeral, match, language)):
            found[-1] = whole
        else:
            found.append(numeral)
    return found


def _numeral(
    match: re.Match[str], following: re.Match[str] | None, text: str, written: str, language: Language
) -> Numeral:
    digits, unit, start = match["digits"], (match["unit"] or "").lower(), match.start()
    before = match.string[max(0, start - 20) : start]
    spellings = {digits}
    if re.fullmatch(_NUMERAL, copied := written[start : match.end("digits")]):
        spellings.add(copied)  # a translator may leave 1,500 or 2.125 as it is
    if before.endswith(" .") and digits.isdigit():
        spellings.add(f"0.{digits}")
    units = [unit]
    if (
        following
        and following["unit"]
        and not unit
        and re.fullmatch(_RANGE, match.string[match.end() : following.start()])
    ):
        units.append(following["unit"].lower())  # 3 to 5 million
    signs = _signs(before, language)

    def values(readings: list[Reading | None]) -> frozenset[str]:
        unsigned = {value for each in spellings for reading in readings for value in _values(each, reading)}
        return frozenset(sign + value for sign in signs for value in unsigned)

    return Numeral(
        text[start - (signs == ("-",)) : match.end()],
        values([_grammar(language)[1].get(each) for each in units]),
        before[len(before.rstrip(f"{ascii_letters}_")) :].lower(),
        min(_values(digits, None)),
        _measure(unit, language),
        values([None]),
    )


def _signs(before: str, language: Language) -> tuple[str, ...]:
    if re.search(r"(?:^|[(（=，,]|[^\d\s]\s)-$", before):
        return ("-",)
    if re.search(r"[^\0-\x7f]-$", before) or before.rstrip().lower().endswith(language.minus):
        return "", "-"  # it may also be a range, or a subtraction
    return ("",)


def _continued(
    head: Numeral, before: re.Match[str], tail: Numeral, after: re.Match[str], language: Language
) -> Numeral | None:
    """The one number that two numerals make, if they do: 3万5000, or 1억 2천만."""
    unit, gap = before["unit"] or " ", after.string[before.end() : after.start()]
    if unit[-1] not in _MYRIADS or gap not in ("", " " * language.spaced) or tail.amount.count(".") > 1:
        return None
    reading = _grammar(language)[1][unit]
    rest = float(tail.amount) if tail.measure else max(map(float, tail.values))
    if not 0 < rest < max(reading(1)) or head.amount.count(".") > 1:
        return None
    value = _key(max(map(float, head.values)) + rest)
    return Numeral(head.text + gap + tail.text, frozenset({value}), head.name, value, None)


def find_spelled_numbers(text: str, language: Language) -> list[Numeral]:
    """The numbers that are plainly written out in words."""
    found = (
        (words, max(language.read_spelled_values(words), default=0))
        for words in re.findall(language.counts, text.lower())
    )
    return [Numeral(words, frozenset({_key(value)}), "", _key(value), None) for words, value in found]


def find_implied_values(text: str, language: Language) -> list[str]:
    """Values that the text may hold in another form: number words, months, digits grouped another way."""
    values = [_key(value) for value in language.read_spelled_values(text)]
    text = to_ascii_digits(text)
    values += (_key(float(f"{whole}.{part}")) for whole, part in re.findall(_LISTED, text))
    if language.decimal == ",":  # 1,5 may be two numbers, and so may 2 300
        values += (
            _key(float(part))
            for each in _CONTINENTAL.finditer(text)
            for part in re.split("[, ]", each[0])
            if part.isdigit()
        )
    for listed in re.findall(r"(?<!\d)(?:(?:19|20)\d\d\.\d\d?|\d{1,3}(?:,\d{3})+)(?!\d)", text):
        values += (part.lstrip("0") for part in re.split("[.,]", listed))
    for spaced in re.findall(r"(?<!\d)\d{1,3}(?:[ ，]\d{3})+(?!\d)", text):
        values.append(re.sub("[ ，]", "", spaced))
    return values


@cache
def _grammar(language: Language) -> tuple[re.Pattern[str], dict[str, Reading]]:
    units = {**_SYMBOLS, **language.units}
    # In Chinese, Japanese and Korean, the next word or particle may follow a unit with no space.
    letter = "[a-z]" if not language.spaced or language.writing == "Kore" else f"[a-z]|{language.script}"
    words = "|".join(
        re.escape(unit) + (f"(?!{letter})" if re.match(letter, unit[-1]) else "")
        for unit in sorted({*units, *language.durations}, key=len, reverse=True)
    )
    return re.compile(rf"(?P<digits>{_NUMERAL})(?:[\s-]?(?P<unit>(?ai:{words})))?"), units


def to_ascii_digits(text: str) -> str:
    """The text with 0 to 9 for the digits of any script, such as ３ and ۳. All keep their place."""
    return (
        text if text.isascii() else _UNUSUAL.sub(lambda each: _SIGNS.get(each[0]) or str(int(each[0])), text)
    )


def _standard(text: str, language: Language) -> str:
    """The text with English numerals, and hyphens in a dotted date. Every character keeps its place."""
    if "19" in text or "20" in text:
        text = _DAY_FIRST.sub(r"\1-\2-", _DOTTED_DATE.sub(r"-\1-", text))
    if language.decimal == ",":
        return _CONTINENTAL.sub(lambda each: each[0].translate(_TO_POINT), text)
    if language.facts.region in ("IN", "BD", "NP"):
        text = _LAKHS.sub(lambda each: each[0].replace(",", "").zfill(len(each[0])), text)
    return _GROUPED.sub(lambda each: re.sub(r"\D", ",", each[0]), text)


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
