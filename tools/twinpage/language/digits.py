"""Rewrite the digits and separators of any language as English writes them: ۱٬۵۰۰ and 1.500 become 1,500.

Every character keeps its place, so a position in the result is also a position in the original text.
"""

import re

from twinpage.language.model import Language
from twinpage.runtime.regex import lazy_regex

_SIGNS = {"．": ".", "％": "%", "٪": "%", "−": "-", "٫": ".", "٬": ",", "\u202f": "\xa0", "\u2009": "\xa0"}
_OTHER_SIGN_OR_DIGIT = lazy_regex(rf"[{''.join(_SIGNS)}]|[^\D0-9]")

# The first digit of a numeral. The digit comes before the lookbehind, so a search skips other text quickly.
_FIRST_DIGIT = r"[0-9](?<![0-9.,][0-9])"
_SPACE_GROUPED = lazy_regex(_FIRST_DIGIT + r"[0-9]{0,2}(?:[\xa0'’][0-9]{3})+(?![0-9])")  # 1'500
_LAKH_GROUPED = lazy_regex(_FIRST_DIGIT + r"[0-9]?(?:,[0-9]{2})+,[0-9]{3}(?!,?[0-9])")  # 12,50,000
_LAKH_REGIONS = ("IN", "BD", "NP")
DECIMAL_COMMA_NUMERAL = lazy_regex(
    _FIRST_DIGIT
    + r"""
    (?: (?<!0) [0-9]{0,2} ([. \xa0]) [0-9]{3} (?:\1[0-9]{3})* (?:,[0-9]+)?  # 1.500 or 1 500,25
      | [0-9]* , [0-9]+                                                     # 1,5
    ) (?![.,]?[0-9])
    """,
    re.VERBOSE,
)
_TO_DECIMAL_POINT = str.maketrans(",. \xa0", ".,,,")

_YEAR_FIRST_DATE = lazy_regex(r"\.(?<=(?<![\d.])(?:19|20)\d\d\.)(\d\d?)\.(?=\d\d?(?!\.?\d))")  # 2024.12.31
_DAY_FIRST_DATE = lazy_regex(r"(?<![\d.])([0-3]?\d)\.([01]?\d)\.(?=(?:19|20)\d\d(?!\.?\d))")  # 31.12.2024


def to_ascii_digits(text: str) -> str:
    """Replace the digits of any script, such as ３ and ۳, and the signs that go with them."""
    if text.isascii():
        return text
    return _OTHER_SIGN_OR_DIGIT.sub(_to_ascii, text)


def to_english_notation(text: str, language: Language) -> str:
    """Give the numerals English separators. The text must have ASCII digits already.

    A dotted date gets hyphens, so that it reads as three numbers and not as a version.
    """
    if "19" in text or "20" in text:
        text = _YEAR_FIRST_DATE.sub(r"-\1-", text)
        text = _DAY_FIRST_DATE.sub(r"\1-\2-", text)
    if language.decimal == ",":
        return DECIMAL_COMMA_NUMERAL.sub(lambda match: match[0].translate(_TO_DECIMAL_POINT), text)
    if language.facts.region in _LAKH_REGIONS:
        # Leading zeros take the place of the commas.
        text = _LAKH_GROUPED.sub(lambda match: match[0].replace(",", "").zfill(len(match[0])), text)
    if "\xa0" in text or "'" in text or "’" in text:
        text = _SPACE_GROUPED.sub(lambda match: re.sub(r"\D", ",", match[0]), text)
    return text


def _to_ascii(match: re.Match[str]) -> str:
    return _SIGNS.get(match[0]) or str(int(match[0]))
