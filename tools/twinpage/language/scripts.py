"""Writing systems, by their ISO 15924 codes."""

import re
from functools import cache, lru_cache

LATIN = "A-Za-zÀ-ÖØ-öø-ʯḀ-ỿ"
HAN = "\u3400-\u9fff"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc-\u30fe\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"

_LETTERS = {
    "Latn": LATIN,
    **dict.fromkeys(("Hani", "Hans", "Hant"), HAN),
    "Jpan": KANA + HAN,
    **dict.fromkeys(("Kore", "Hang"), HANGUL),
    "Grek": "\u0386-\u03ff\u1f00-\u1fff",
    "Cyrl": "\u0400-\u052f",
    "Armn": "\u0531-\u0587",
    "Hebr": "\u05d0-\u05f2",
    "Arab": "\u0620-\u065f\u066e-\u06d3\u0750-\u077f",
    "Deva": "\u0900-\u0963",
    "Beng": "\u0980-\u09e3",
    "Guru": "\u0a00-\u0a7f",
    "Gujr": "\u0a80-\u0aff",
    "Taml": "\u0b80-\u0bff",
    "Telu": "\u0c00-\u0c7f",
    "Knda": "\u0c80-\u0cff",
    "Mlym": "\u0d00-\u0d7f",
    "Sinh": "\u0d80-\u0dff",
    "Thai": "\u0e01-\u0e4e",
    "Laoo": "\u0e81-\u0ecd",
    "Tibt": "\u0f40-\u0fbc",
    "Mymr": "\u1000-\u103f",
    "Geor": "\u10a0-\u10ff",
    "Ethi": "\u1200-\u135a",
    "Khmr": "\u1780-\u17d3",
}
"""The letters of each script, as ranges for a character class."""
_ANY_OTHER = "\u0370-\u1dff\u2c00-\u2dff\ua000-\uabff\U00010000-\U0001efff"
"""Stands for the letters of a script that is not listed."""
HAN_SIZE = 3.55
_SIZES = {
    HAN + "\u3001-\u303f\uff01-\uff1f": HAN_SIZE,
    KANA: 1.75,
    HANGUL: 2.3,
    _LETTERS["Ethi"]: 1.7,
    _LETTERS["Hebr"]: 1.3,
}
"""How many characters of English say as much as one of these. Ethiopic and Hebrew are estimates."""
_EXTRA_SIZE_BY_GROUP: dict[int | None, float] = dict(enumerate((size - 1 for size in _SIZES.values()), 1))
"""What a character adds to the 1 that `len` counts, by its group in `_compile_dense_runs`."""

UNKNOWN = "Zzzz"
UNSPACED = frozenset({"Hans", "Hant", "Hani", "Jpan", "Thai", "Laoo", "Tibt", "Mymr", "Khmr"})
"""The scripts that put no space between words."""
HAN_USERS = frozenset({"Hans", "Hant", "Hani", "Jpan"})
"""The scripts that have Han characters."""
RIGHT_TO_LEFT = frozenset({"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"})


def letter_pattern(script: str) -> str:
    """Return a regular expression for one letter of the script."""
    return f"[{_LETTERS.get(script, _ANY_OTHER)}]"


@lru_cache(4096)  # a block is measured each time that it is aligned
def size(text: str) -> float:
    """Estimate how many characters of English say as much as a text in any script, or in several."""
    if text.isascii():
        return len(text)
    extra: float = 0
    for run in _compile_dense_runs().finditer(text):
        extra += len(run[0]) * _EXTRA_SIZE_BY_GROUP[run.lastindex]
    return len(text) + extra


@cache
def _compile_dense_runs() -> re.Pattern[str]:
    """Compile a pattern with one group for each entry of `_SIZES`."""
    return re.compile("|".join(f"([{letters}]+)" for letters in _SIZES))


def script_of(character: str) -> str:
    """Return the script of a letter: `Hani` for a Han character, `Jpan` for kana, UNKNOWN if not listed."""
    for first, last, script in _list_ranges():
        if first <= character <= last:
            return script
    return UNKNOWN


@cache
def _list_ranges() -> list[tuple[str, str, str]]:
    """List the first letter, the last letter and the script of each range in `_LETTERS`."""
    ranges = []
    for script, letters in _LETTERS.items():
        for start in range(0, len(letters), len("a-z")):
            ranges.append((letters[start], letters[start + 2], script))
    return ranges
