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
_ANY_OTHER = "\u0370-\u1dff\u2c00-\u2dff\ua000-\uabff\U00010000-\U0001efff"
_SIZES = {
    HAN + "\u3001-\u303f\uff01-\uff1f": 3.55,
    KANA: 1.75,
    HANGUL: 2.3,
    _LETTERS["Ethi"]: 1.7,
    _LETTERS["Hebr"]: 1.3,
}
"""How many characters of English say as much as one of these. Ethiopic and Hebrew are estimates."""

UNSPACED = frozenset({"Hans", "Hant", "Hani", "Jpan", "Thai", "Laoo", "Tibt", "Mymr", "Khmr"})
"""The scripts that put no space between words."""
HAN_USERS = frozenset({"Hans", "Hant", "Hani", "Jpan"})
RIGHT_TO_LEFT = frozenset({"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"})


def letter(script: str) -> str:
    """A regular expression for one letter of the script."""
    return f"[{_LETTERS.get(script, _ANY_OTHER)}]"


@lru_cache(4096)  # a block is measured each time that it is aligned
def size(text: str) -> float:
    """How many characters of English say as much as a text in any script, or in several."""
    if text.isascii():
        return len(text)
    pattern, extra = _dense()
    return len(text) + sum([len(run[0]) * extra[run.lastindex or 0] for run in pattern.finditer(text)])


@cache
def _dense() -> tuple[re.Pattern[str], list[float]]:
    pattern = re.compile("|".join(f"([{letters}]+)" for letters in _SIZES))
    return pattern, [0, *(size - 1 for size in _SIZES.values())]


def script_of(char: str) -> str:
    """The script of a letter: `Hani` for a Han character, `Jpan` for kana, and `Zzzz` if it is not listed."""
    return next((script for first, last, script in _ranges() if first <= char <= last), "Zzzz")


@cache
def _ranges() -> list[tuple[str, str, str]]:
    return [
        (first, last, script)
        for script, letters in _LETTERS.items()
        for first, last in zip(letters[::3], letters[2::3], strict=True)
    ]
