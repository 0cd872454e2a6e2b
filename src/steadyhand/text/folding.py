"""The opt-in Unicode match: equal under NFC, with curly quotes and no-break spaces made plain."""

import re
from bisect import bisect_right
from unicodedata import combining, normalize

from steadyhand.errors import Refusal

CURLY_QUOTES = dict.fromkeys("‘’‚‛", "'") | dict.fromkeys("“”„‟", '"')
NO_BREAK_SPACES = dict.fromkeys("\u00a0\u2007\u202f", " ")


def substitute(text: str, plain: dict[str, str]) -> str:
    """Replace each key of `plain` in the text with its value."""
    for fancy, replacement in plain.items():  # Many times faster than str.translate outside ASCII.
        text = text.replace(fancy, replacement)
    return text


def find_folded(data: bytes, start: int, old: bytes) -> tuple[int, int] | None:
    """Return the byte span of the one match of `old` under folding, or None if there is none.

    Refuses several matches, and one that begins or ends inside a character.
    """
    text = data[start:].decode()
    if _has_long_run_of_marks(text + old.decode()):
        return None
    folded = _fold(text)
    wanted = _fold(old.decode())
    at = folded.find(wanted)
    if at < 0:
        return None
    if (again := folded.find(wanted, at + 1)) >= 0:
        first = folded.count("\n", 0, at) + 1
        second = folded.count("\n", 0, again) + 1
        raise Refusal(
            "ambiguous",
            f"no exact match, and at least 2 matches under Unicode folding, at lines {first}, {second}. "
            "Copy the text exactly, or add surrounding text to make it unique.",
        )
    begin = _unfold(text, folded, at)
    end = _unfold(text, folded, at + len(wanted))
    characters_at_edges = text[begin : begin + 1] + text[end : end + 1]
    if _fold(text[begin:end]) != wanted or any(map(combining, characters_at_edges)):
        raise Refusal(
            "no_match",
            "no exact match, and the match under Unicode folding begins or ends inside a character. "
            "Read the file again and copy the text exactly.",
        )
    return start + len(text[:begin].encode()), start + len(text[:end].encode())


def _has_long_run_of_marks(text: str) -> bool:
    """Return whether the text has 100 combining marks in a row.

    No script needs that many, and normalising takes quadratic time over them.
    """
    marks = "".join(character for character in set(text) if combining(normalize("NFD", character)[0]))
    return bool(marks and re.search(f"[{marks}]{{100}}", text))


def _fold(text: str) -> str:
    return normalize("NFC", substitute(text, CURLY_QUOTES | NO_BREAK_SPACES))


def _unfold(text: str, folded: str, index: int) -> int:
    """Return the index in `text` for one in `folded`. Folding keeps every LF, so one line is searched."""
    column = index - folded.rfind("\n", 0, index) - 1
    rest = text.split("\n", folded.count("\n", 0, index))[-1]
    line = rest.partition("\n")[0]
    # The longest start of the line that folds to no more than `column` characters.
    length = bisect_right(range(len(line) + 1), column, key=lambda size: len(_fold(line[:size]))) - 1
    return len(text) - len(rest) + length
