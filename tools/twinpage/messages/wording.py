"""Text for messages: safe to print, counted and listed in English, and lined up under Chinese."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from twinpage.runtime.regex import lazy_regex

# Escape sequences and direction overrides could make a terminal show what a file does not say.
_UNSAFE = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace each character that could steer a terminal. Line breaks stay."""
    return _UNSAFE.sub("\ufffd", text).replace("\t", " ")


def one_line(text: str) -> str:
    """Make the text printable, and put spaces in the place of its line breaks."""
    return printable(text).replace("\n", " ")


def width(text: str) -> int:
    """Return how many terminal columns the text takes."""
    return sum(map(_columns, text))


def clip(text: str, columns: int) -> str:
    """Return the start of the text that fits in `columns`, ending in `…` when something was cut."""
    if width(text[: columns + 1]) <= columns and len(text) <= columns:
        return text
    used = 0
    for index, character in enumerate(text):
        used += _columns(character)
        if used >= columns:
            return f"{text[:index]}…"
    return text


def count(number: int, noun: str) -> str:
    """Write a number with its noun: "1 block", "1,200 blocks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(names: Iterable[str]) -> str:
    """Say how often each name occurs, the commonest first: "3 stale, 1 link"."""
    return ", ".join(f"{number:,} {name}" for name, number in Counter(names).most_common())


def listing(names: Sequence[str], most: int = 5) -> str:
    """List the first few names, and count the rest: "a, b and 3 more"."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
