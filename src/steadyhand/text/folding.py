"""The opt-in Unicode match: equal under NFC, with curly quotes and no-break spaces made plain."""

import re
from bisect import bisect_right
from unicodedata import combining, normalize

from steadyhand.errors import Refusal

CURLY_QUOTES = dict.fromkeys("‘’‚‛", "'") | dict.fromkeys("“”„‟", '"')
NO_BREAK_SPACES = dict.fromkeys("\u00a0\u2007\u202f", " ")


def substitute(text: str, plain: dict[str, str]) -> str:
    for fancy, replacement in plain.items():  # Many times faster than str.translate outside ASCII.
        text = text.replace(fancy, replacement)
    return text


def find_folded(data: bytes, start: int, old: bytes) -> tuple[int, int] | None:
    """The byte span of the one folded match. Refuses several, and one that splits a character."""
    text = data[start:].decode()
    if _has_heap_of_marks(text + old.decode()):
        return None
    folded, wanted = _fold(text), _fold(old.decode())
    at = folded.find(wanted)
    if at < 0:
        return None
    if (again := folded.find(wanted, at + 1)) >= 0:
        first, second = (folded.count("\n", 0, index) + 1 for index in (at, again))
        raise Refusal(
            "ambiguous",
            f"no exact match, and at least 2 matches under Unicode folding, at lines {first}, {second}. "
            "Copy the text exactly, or add surrounding text to make it unique.",
        )
    begin, end = (_unfold(text, folded, index) for index in (at, at + len(wanted)))
    if _fold(text[begin:end]) != wanted or any(map(combining, text[begin : begin + 1] + text[end : end + 1])):
        raise Refusal(
            "no_match",
            "no exact match, and the match under Unicode folding begins or ends inside a character. "
            "Read the file again and copy the text exactly.",
        )
    return start + len(text[:begin].encode()), start + len(text[:end].encode())


def _has_heap_of_marks(text: str) -> bool:
    """Normalising takes quadratic time over a run of combining marks, and no script needs 100 in a row."""
    marks = "".join(character for character in set(text) if combining(normalize("NFD", character)[0]))
    return bool(marks and re.search(f"[{marks}]{{100}}", text))


def _fold(text: str) -> str:
    return normalize("NFC", substitute(text, CURLY_QUOTES | NO_BREAK_SPACES))


def _unfold(text: str, folded: str, index: int) -> int:
    """The place in `text` for one in `folded`. Folding keeps every LF, so only one line is searched."""
    column = index - folded.rfind("\n", 0, index) - 1
    rest = text.split("\n", folded.count("\n", 0, index))[-1]
    line = rest.partition("\n")[0]
    length = bisect_right(range(len(line) + 1), column, key=lambda size: len(_fold(line[:size]))) - 1
    return len(text) - len(rest) + length
