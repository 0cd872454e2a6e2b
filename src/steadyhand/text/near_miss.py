"""Explaining why `old_text` did not match. A near miss is named, never applied.

Both texts lose every byte that one of the causes could account for, and what is left is searched once.
Only the few bytes around a hit are then compared with care, so a miss costs about as much as a match.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from unicodedata import normalize

from steadyhand.text.encoding import line_number_at
from steadyhand.text.folding import CURLY_QUOTES, NO_BREAK_SPACES, substitute

MAX_CANDIDATES = 4
LONGEST = 20_000  # Bytes of old_text worth explaining.

_FULL_WIDTH = dict(zip("，：；！？（）", ",:;!?()", strict=True))
_CAUSES: dict[str, Callable[[str], str]] = {
    "line endings": lambda text: text.replace("\r\n", "\n"),
    "no-break spaces": lambda text: substitute(text, NO_BREAK_SPACES),
    "whitespace": lambda text: re.sub(r"[ \t\r\n]+", "", text),
    "curly quotes": lambda text: substitute(text, CURLY_QUOTES),
    "full-width punctuation": lambda text: substitute(text, _FULL_WIDTH),
    "Unicode composition": lambda text: normalize("NFC", text),
    "letter case": str.lower,
}
_PAIRS = CURLY_QUOTES | NO_BREAK_SPACES | _FULL_WIDTH
_IGNORED = "".join([" \t\r\n", *_PAIRS, *_PAIRS.values()]).encode()
_LOWER = bytes(range(256)).lower()
_PREFIX = r"(?m)^ {0,8}[0-9]{1,9}(?::[0-9a-f]{4}:|\t|→|[:|] ?)".encode()


def explain_near_miss(data: bytes, old: bytes) -> str | None:
    """A sentence or two naming the line and the cause, if there is a likely one."""
    if len(old) > LONGEST:
        return None
    bare = re.sub(_PREFIX, b"", old)
    if bare != old and bare.strip() and (at := data.find(bare)) >= 0:
        return _explain(data, at, ["a pasted line-number prefix"])
    skeleton = _skeleton(data)
    for text, known in {bare: ["a pasted line-number prefix"], old: []}.items():
        for at, window in _candidates(data, skeleton, text.decode()):
            causes = _causes(window, text.decode())
            if causes is not None and known + causes:
                return _explain(data, at, known + causes)
    opening = old.strip().partition(b"\n")[0].strip()
    if len(opening) >= 8 and opening != old.strip() and (at := data.find(opening)) >= 0:
        return (
            f"Its first line is at line {line_number_at(data, at)}, but what follows differs. "
            "Read from there and copy the text exactly."
        )
    return None


def _explain(data: bytes, at: int, causes: list[str]) -> str:
    return (
        f"Near miss at line {line_number_at(data, at)}, not applied: it differs in {' and '.join(causes)}. "
        "Copy the file's own text exactly."
    )


def _skeleton(data: bytes) -> bytes:
    return data.translate(_LOWER, _IGNORED)


def _candidates(data: bytes, skeleton: bytes, old: str) -> Iterator[tuple[int, str]]:
    """Where each hit begins in `data`, and the text around it."""
    for form in dict.fromkeys([old, normalize("NFC", old), normalize("NFD", old)]):
        wanted = _skeleton(form.encode())
        hit, margin = -1, 3 * len(old)
        for _ in range(MAX_CANDIDATES if wanted else 0):
            if (hit := skeleton.find(wanted, hit + 1)) < 0:
                break
            start = _advance(data, 0, hit)
            end = _advance(data, start, len(wanted) - 1) + 1
            yield start, data[max(start - margin, 0) : end + margin].decode(errors="ignore")


def _advance(data: bytes, at: int, kept: int) -> int:
    """The offset of the skeleton byte that has `kept` others between `at` and itself."""
    for step in (1 << 15, 1 << 10, 1 << 5, 1):
        while at < len(data) and (size := len(_skeleton(data[at : at + step]))) <= kept:
            at, kept = at + step, kept - size
    return at


def _causes(window: str, old: str) -> list[str] | None:
    """The fewest differences that must be overlooked to find `old`, or None if that is not enough."""
    needed = list(_CAUSES)
    if not _matches(window, old, needed):
        return None
    for cause in reversed(_CAUSES):
        fewer = [other for other in needed if other != cause]
        if _matches(window, old, fewer):
            needed = fewer
    return needed


def _matches(window: str, old: str, causes: Iterable[str]) -> bool:
    for cause in causes:
        window, old = _CAUSES[cause](window), _CAUSES[cause](old)
    return old in window
