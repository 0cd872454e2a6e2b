"""Read bold text as Chinese, Japanese and Korean write it.

CommonMark wants a space after `**注意：**`, and they have none to give. So a letter stands between the stars
and the punctuation while the text is parsed.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from twinpage.markdown.fingerprint import KANA, WIDE
from twinpage.markdown.parse.inline import Event, events_of
from twinpage.runtime.regex import lazy_regex

_LETTER = "\ue0ff"
_WIDTH = len(_LETTER.encode())
_BOLD = lazy_regex(
    rb"`[^`\n]*`|(?<![*\\])\*\*(?![\s*])((?:[^*\n`]|`[^`\n]*`|\n(?!\s*\n))+)(?<![\s\\])\*\*(?!\*)"
)
_UNSPACED = lazy_regex(f"[{WIDE}{KANA}\uac00-\ud7af]")


def events_with_bold(data: bytes, dollars: Iterable[int] = ()) -> Iterator[Event]:
    """Yield the parser's events, with the ranges that they have in `data`."""
    places: list[int] = []
    for found in _BOLD.finditer(data) if b"**" in data and not data.isascii() else ():
        around = data[max(found.start() - _WIDTH, 0) : found.end() + _WIDTH]
        if found[1] and _UNSPACED.search(around.decode(errors="ignore")):
            places += found.span(1)
    if not places:
        yield from events_of(data, dollars)
        return
    padded = _LETTER.encode().join(data[start:end] for start, end in pairwise([0, *places, len(data)]))
    letters = [place + _WIDTH * before for before, place in enumerate(places)]
    for what, span in events_of(padded, [each + _WIDTH * bisect_right(places, each) for each in dollars]):
        start, end = (span[side] - _WIDTH * bisect_left(letters, span[side]) for side in ("start", "end"))
        yield _without_letters(what), {"start": start, "end": end}


def _without_letters(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_letters(each) for key, each in value.items()}
    return value.replace(_LETTER, "") if isinstance(value, str) else value
