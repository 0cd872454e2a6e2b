"""Explaining why `old_text` did not match. A near miss is named, never applied.

Both texts lose every byte that one of the causes could account for, and are put in lower case. What is left
is the skeleton: that of `Say “Hi”, Bo` is `sayhibo`. The file's skeleton is searched once for that of
`old_text`. Only the few bytes around a hit are then compared with care, so a miss costs about as much as a
match.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from unicodedata import normalize

from steadyhand.text.encoding import line_number_at
from steadyhand.text.folding import CURLY_QUOTES, NO_BREAK_SPACES, substitute

MAX_CANDIDATES = 4
LONGEST = 20_000  # Bytes of old_text worth explaining.

_FULL_WIDTH = dict(zip("，：；！？（）", ",:;!?()", strict=True))
# Each cause of a miss, with a function that removes that difference from a text.
_CAUSES: dict[str, Callable[[str], str]] = {
    "line endings": lambda text: text.replace("\r\n", "\n"),
    "no-break spaces": lambda text: substitute(text, NO_BREAK_SPACES),
    "whitespace": lambda text: re.sub(r"[ \t\r\n]+", "", text),
    "curly quotes": lambda text: substitute(text, CURLY_QUOTES),
    "full-width punctuation": lambda text: substitute(text, _FULL_WIDTH),
    "Unicode composition": lambda text: normalize("NFC", text),
    "letter case": str.lower,
}
_PLAIN_FORMS = CURLY_QUOTES | NO_BREAK_SPACES | _FULL_WIDTH
_IGNORED = "".join([" \t\r\n", *_PLAIN_FORMS, *_PLAIN_FORMS.values()]).encode()
_LOWER = bytes(range(256)).lower()
_LINE_NUMBER_PREFIX = r"""(?mx) ^ [ ]{0,8} [0-9]{1,9} (?:
      :[0-9a-f]{4}:      # 12:a8c7:
    | \t | →             # 12 and a tab, or 12→
    | [:|] [ ]?          # 12: or 12|
)""".encode()
_PASTED_PREFIX = "a pasted line-number prefix"
_SHORTEST_OPENING = 8  # Bytes. A shorter first line could be found by chance.


def explain_near_miss(data: bytes, old: bytes) -> str | None:
    """Return a sentence or two that name the line and the cause of a likely near miss, or None."""
    if len(old) > LONGEST:
        return None
    bare = re.sub(_LINE_NUMBER_PREFIX, b"", old)
    attempts: list[tuple[bytes, list[str]]] = [(old, [])]  # Each text, and the causes that it implies.
    if bare != old:
        if bare.strip() and (at := data.find(bare)) >= 0:
            return _explain(data, at, [_PASTED_PREFIX])
        attempts.insert(0, (bare, [_PASTED_PREFIX]))
    skeleton = _to_skeleton(data)
    for text, known_causes in attempts:
        for at, window in _find_candidates(data, skeleton, text.decode()):
            causes = _find_causes(window, text.decode())
            if causes is not None and (known_causes or causes):
                return _explain(data, at, known_causes + causes)
    return _explain_first_line(data, old)


def _explain_first_line(data: bytes, old: bytes) -> str | None:
    opening = old.strip().partition(b"\n")[0].strip()
    if len(opening) < _SHORTEST_OPENING or opening == old.strip():
        return None
    at = data.find(opening)
    if at < 0:
        return None
    return (
        f"Its first line is at line {line_number_at(data, at)}, but what follows differs. "
        "Read from there and copy the text exactly."
    )


def _explain(data: bytes, at: int, causes: list[str]) -> str:
    return (
        f"Near miss at line {line_number_at(data, at)}, not applied: it differs in {' and '.join(causes)}. "
        "Copy the file's own text exactly."
    )


def _to_skeleton(data: bytes) -> bytes:
    return data.translate(_LOWER, _IGNORED)


def _find_candidates(data: bytes, skeleton: bytes, old: str) -> Iterator[tuple[int, str]]:
    """Yield the offset in `data` at which each hit in its skeleton begins, and the text around it."""
    for form in dict.fromkeys([old, normalize("NFC", old), normalize("NFD", old)]):
        wanted = _to_skeleton(form.encode())
        if not wanted:
            continue
        hit = -1
        margin = 3 * len(old)
        for _ in range(MAX_CANDIDATES):
            if (hit := skeleton.find(wanted, hit + 1)) < 0:
                break
            start = _skip_skeleton_bytes(data, 0, hit)
            end = _skip_skeleton_bytes(data, start, len(wanted) - 1) + 1
            yield start, data[max(start - margin, 0) : end + margin].decode(errors="ignore")


def _skip_skeleton_bytes(data: bytes, at: int, count: int) -> int:
    """Go from `at` past `count` bytes that the skeleton keeps, and return the offset of the next such byte.

    It takes long steps first, and then ever shorter ones.
    """
    for step in (1 << 15, 1 << 10, 1 << 5, 1):
        while at < len(data) and (size := len(_to_skeleton(data[at : at + step]))) <= count:
            at += step
            count -= size
    return at


def _find_causes(window: str, old: str) -> list[str] | None:
    """Return the fewest differences that must be overlooked to find `old`, or None if all are not enough."""
    needed = list(_CAUSES)
    if not _matches(window, old, needed):
        return None
    for cause in reversed(_CAUSES):
        fewer = [name for name in needed if name != cause]
        if _matches(window, old, fewer):
            needed = fewer
    return needed


def _matches(window: str, old: str, causes: Iterable[str]) -> bool:
    for cause in causes:
        window = _CAUSES[cause](window)
        old = _CAUSES[cause](old)
    return old in window
