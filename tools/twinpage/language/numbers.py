"""Find the numerals in prose, and the values that each may stand for.

A translation may write a number another way, so a numeral has a set of values: "2 minutes" is {2, 120}, and
"1.2 亿" is {120000000}. Two numerals agree if their sets meet. Values are strings, because a version such as
3.10 or 1.2.3 is not a float.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_letters
from typing import NamedTuple

from twinpage.language.digits import DECIMAL_COMMA_NUMERAL, to_ascii_digits, to_english_notation
from twinpage.language.model import Language
from twinpage.language.units import Reading, or_times
from twinpage.runtime.regex import lazy_regex

_UNIT_SYMBOLS: dict[str, Reading] = {
    "%": or_times(0.01),
    "k": or_times(10**3, 2**10),
    "m": or_times(10**6, 2**20),
    "b": or_times(10**9),
    "t": or_times(10**12),
    **dict.fromkeys(("kb", "mb", "gb", "tb"), or_times(1000, 1024)),
    "ms": or_times(0.001),
}
"""The units that every language writes alike."""
_SIZE_PREFIXES = {symbol: symbol[0] for symbol in ("k", "m", "b", "t", "kb", "mb", "gb", "tb")}
_MYRIADS = "百千万萬亿億兆백천만억조"
"""A smaller numeral right after one of these is part of the same number: 1億2000万."""
_FLOAT_DIGITS = 15  # as many as a float holds exactly
_CONTEXT_LENGTH = 20  # characters before a numeral that are searched for its sign and name

# One digit comes first and alone, which lets a search skip everything else.
_NUMERAL = (
    r"[0-9](?:"
    r"[0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?"  # 1,500.25
    r"|[0-9]*(?:\.[0-9]+)*(?:[eE][-+]?[0-9]{1,2}\b)?"  # 1500, 1.2.3 or 1e-5
    r")"
)
_NEGATIVE = lazy_regex(r"-(?<![!-~]-)[0-9]")  # -5, but not UTF-8
_CERTAIN_MINUS = r"(?:^|[(（=，,]|[^\d\s]\s)-$"  # "(-", "x = -"
_POSSIBLE_MINUS = r"[^\0-\x7f]-$"  # "为-", which may also be a range or a subtraction
_RANGE_WORD = r"\s?(?:[-–—~～〜到至]|to|or|and|或|から)\s?|\s[^\W\d]{1,3}\s"
_COMMA_FRACTION = r"(?<![\d.,])(\d{1,9}),(\d{1,2})(?![.,]?\d)"  # 1,5
_POSSIBLE_LIST = r"(?<!\d)(?:(?:19|20)\d\d\.\d\d?|\d{1,3}(?:,\d{3})+)(?!\d)"  # 2024.05 or 100,200
_LOOSELY_GROUPED = r"(?<!\d)\d{1,3}(?:[ ，]\d{3})+(?!\d)"  # 10 000


class Numeral(NamedTuple):
    """A number as a text writes it."""

    text: str
    """As written, with its unit if that bears on the value."""
    values: frozenset[str]
    name: str
    """The letters that it is attached to, as in `v2` or `UTF8`: part of a name rather than an amount."""
    amount: str
    """Its digits alone."""
    measure: tuple[str, str] | None
    """What its unit measures, and that unit as every language spells it: `("time", "min")`."""
    bare: frozenset[str] = frozenset()
    """Its values if its unit is not converted."""


class _Grammar(NamedTuple):
    """How one language writes numerals."""

    pattern: re.Pattern[str]
    """Has the groups `digits` and `unit`."""
    readings: dict[str, Reading]


def summarize_numerals(text: str, language: Language) -> list[tuple[str, str]]:
    """List the digits and unit of each numeral, sorted. Texts with equal lists hold the same values.

    This is much quicker than `find_numerals`, and settles most pairs of texts.
    """
    standard = to_english_notation(to_ascii_digits(text), language)
    summary = []
    for digits, unit in _build_grammar(language).pattern.findall(standard):
        summary.append((digits, _summarize_unit(unit.lower(), language) if unit else ""))
    if "-" in standard:
        summary += [("-", "")] * len(_NEGATIVE.findall(standard))
    return sorted(summary)


def find_numerals(text: str, language: Language) -> list[Numeral]:
    """Find the numbers that are written in digits."""
    ascii_text = to_ascii_digits(text)
    standard = to_english_notation(ascii_text, language)
    matches = list(_build_grammar(language).pattern.finditer(standard))
    numerals: list[Numeral] = []
    for index, match in enumerate(matches):
        if match["digits"] == "00" and standard.endswith(":", 0, match.start()):  # 9:00 is 9 o'clock
            continue
        following = matches[index + 1] if index + 1 < len(matches) else None
        numeral = _read_numeral(match, following, text, ascii_text, language)
        if numerals and (joined := _join_myriads(numerals[-1], matches[index - 1], numeral, match, language)):
            numerals[-1] = joined
        else:
            numerals.append(numeral)
    return numerals


def find_spelled_numbers(text: str, language: Language) -> list[Numeral]:
    """Find the numbers that are plainly written out in words."""
    numerals = []
    for words in re.findall(language.counts, text.lower()):
        value = _format_value(max(language.read_spelled_values(words), default=0))
        numerals.append(Numeral(words, frozenset({value}), name="", amount=value, measure=None))
    return numerals


def find_implied_values(text: str, language: Language) -> list[str]:
    """Find the values that a text may hold in another form: words, months, digits grouped another way."""
    values = [_format_value(value) for value in language.read_spelled_values(text)]
    text = to_ascii_digits(text)
    for whole, fraction in re.findall(_COMMA_FRACTION, text):
        values.append(_format_value(float(f"{whole}.{fraction}")))
    if language.decimal == ",":  # 1,5 may be two numbers, and so may 2 300
        for match in DECIMAL_COMMA_NUMERAL.finditer(text):
            parts = re.split("[, ]", match[0])
            values += [_format_value(float(part)) for part in parts if part.isdigit()]
    for digits in re.findall(_POSSIBLE_LIST, text):
        values += [part.lstrip("0") for part in re.split("[.,]", digits)]
    for digits in re.findall(_LOOSELY_GROUPED, text):
        values.append(re.sub("[ ，]", "", digits))
    return values


@cache
def _build_grammar(language: Language) -> _Grammar:
    readings = {**_UNIT_SYMBOLS, **language.units}
    # In Chinese, Japanese and Korean, the next word or particle may follow a unit with no space.
    is_run_together = not language.spaced or language.script_code == "Kore"
    letter = "[a-z]" if is_run_together else f"[a-z]|{language.letter_pattern}"
    unit_patterns = []
    for unit in sorted({*readings, *language.durations}, key=len, reverse=True):
        word_end = f"(?!{letter})" if re.match(letter, unit[-1]) else ""
        unit_patterns.append(re.escape(unit) + word_end)
    any_unit = "|".join(unit_patterns)
    return _Grammar(re.compile(rf"(?P<digits>{_NUMERAL})(?:[\s-]?(?P<unit>(?ai:{any_unit})))?"), readings)


def _read_numeral(
    match: re.Match[str], following: re.Match[str] | None, text: str, ascii_text: str, language: Language
) -> Numeral:
    """Build the numeral of a match, which was found in the text in English notation.

    `text` is as it was written, and `ascii_text` has ASCII digits but still its author's separators. A
    character has the same position in all three.
    """
    digits = match["digits"]
    unit = (match["unit"] or "").lower()
    start = match.start()
    before = match.string[max(0, start - _CONTEXT_LENGTH) : start]

    spellings = {digits}
    as_written = ascii_text[start : match.end("digits")]
    if re.fullmatch(_NUMERAL, as_written):
        spellings.add(as_written)  # a translator may leave 1,500 or 2.125 as it is
    if before.endswith(" .") and digits.isdigit():
        spellings.add(f"0.{digits}")

    known_readings = _build_grammar(language).readings
    readings = [known_readings.get(unit)]
    if following and following["unit"] and not unit:
        between = match.string[match.end() : following.start()]
        if re.fullmatch(_RANGE_WORD, between):  # in "3 to 5 million", the 3 may be millions too
            readings.append(known_readings.get(following["unit"].lower()))

    signs = _find_signs(before, language)
    if signs == ("-",):
        start -= 1  # the text shows its minus sign
    return Numeral(
        text=text[start : match.end()],
        values=_combine_values(signs, spellings, readings),
        name=before[len(before.rstrip(f"{ascii_letters}_")) :].lower(),
        amount=min(_read_values(digits, None)),
        measure=_find_measure(unit, language),
        bare=_combine_values(signs, spellings, [None]),
    )


def _find_signs(before: str, language: Language) -> tuple[str, ...]:
    """Return the signs that a numeral may have after this text: "", "-", or both."""
    if re.search(_CERTAIN_MINUS, before):
        return ("-",)
    if re.search(_POSSIBLE_MINUS, before) or before.rstrip().lower().endswith(language.minus):
        return "", "-"
    return ("",)


def _combine_values(
    signs: Sequence[str], spellings: set[str], readings: Sequence[Reading | None]
) -> frozenset[str]:
    """Return the values of every spelling in every reading, with every sign."""
    values = set()
    for digits in spellings:
        for reading in readings:
            for value in _read_values(digits, reading):
                for sign in signs:
                    values.add(sign + value)
    return frozenset(values)


def _read_values(digits: str, reading: Reading | None) -> Iterator[str]:
    digits = digits.replace(",", "")
    whole, _, fraction = digits.partition(".")
    if "." in fraction or len(digits) > _FLOAT_DIGITS:  # a version such as 1.2.0, or an id
        yield from {digits, digits.removesuffix(".0")}
    elif reading:
        yield from map(_format_value, reading(float(digits)))
    elif whole != "0" and fraction.endswith("0") and fraction.strip("0"):
        yield digits  # Python 3.10 is not 3.1
    else:
        yield _format_value(float(digits))


def _join_myriads(
    head: Numeral, head_match: re.Match[str], tail: Numeral, tail_match: re.Match[str], language: Language
) -> Numeral | None:
    """Return the one number that two numerals make, as 3万5000 and 1억 2천만 do, or else None."""
    unit = head_match["unit"]
    if not unit or unit[-1] not in _MYRIADS:
        return None
    gap = tail_match.string[head_match.end() : tail_match.start()]
    are_adjacent = gap == "" or (gap == " " and language.spaced)
    has_version = head.amount.count(".") > 1 or tail.amount.count(".") > 1
    if not are_adjacent or has_version:
        return None
    myriad = max(_build_grammar(language).readings[unit](1))
    rest = float(tail.amount) if tail.measure else max(map(float, tail.values))
    if not 0 < rest < myriad:
        return None
    value = _format_value(max(map(float, head.values)) + rest)
    return Numeral(head.text + gap + tail.text, frozenset({value}), head.name, amount=value, measure=None)


def _find_measure(unit: str, language: Language) -> tuple[str, str] | None:
    if unit in _SIZE_PREFIXES:
        return "size", _SIZE_PREFIXES[unit]
    if unit in language.durations or unit == "ms":
        return "time", language.durations.get(unit, unit)
    return None


@cache
def _summarize_unit(unit: str, language: Language) -> str:
    """Spell a unit for a summary. It is "" if a translation may leave the unit out or put it another way."""
    if measure := _find_measure(unit, language):
        _, symbol = measure
        return symbol
    sample = 7  # any number shows whether a reading keeps the value among its results
    may_keep_value = sample in _build_grammar(language).readings[unit](sample)
    return "" if may_keep_value else unit


def _format_value(value: float) -> str:
    return f"{value:.15g}"
