"""Read bold text as Chinese, Japanese and Korean write it.

CommonMark wants a space after `**注意：**`, and they have none to give. So a letter stands between the stars
and the punctuation while the text is parsed.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from twinpage.markdown.fingerprint import KANA, WIDE
from twinpage.markdown.parse.events import Event, parse_events
from twinpage.markdown.tree.nodes import replace_in_value
from twinpage.runtime.regex import lazy_regex

_FILLER = "\ue0ff"  # a character for private use, which the parser takes for a letter
_FILLER_BYTES = len(_FILLER.encode())
_BOLD_OR_CODE = lazy_regex(
    rb"""
    `[^`\n]*`                                              # a code span, which is skipped
  | (?<![*\\]) \*\* (?![\s*])
    (?P<text> (?: [^*\n`] | `[^`\n]*` | \n(?!\s*\n) )+ )   # within one paragraph
    (?<![\s\\]) \*\* (?!\*)
    """,
    re.VERBOSE,
)
_UNSPACED_SCRIPT = lazy_regex(f"[{WIDE}{KANA}\uac00-\ud7af]")


def events_with_bold(data: bytes, plain_dollars: Iterable[int] = ()) -> Iterator[Event]:
    """Yield the parser's events, with the spans that they have in `data`."""
    places = _places_for_fillers(data)
    if not places:
        yield from parse_events(data, plain_dollars)
        return
    pieces = [data[start:end] for start, end in pairwise([0, *places, len(data)])]
    filled = _FILLER.encode().join(pieces)
    fillers = [place + _FILLER_BYTES * count for count, place in enumerate(places)]
    moved_dollars = [offset + _FILLER_BYTES * bisect_right(places, offset) for offset in plain_dollars]
    for event, span in parse_events(filled, moved_dollars):
        start = span["start"] - _FILLER_BYTES * bisect_left(fillers, span["start"])
        end = span["end"] - _FILLER_BYTES * bisect_left(fillers, span["end"])
        yield replace_in_value(event, _FILLER, ""), {"start": start, "end": end}


def _places_for_fillers(data: bytes) -> list[int]:
    """Return both ends of each bold text that holds or touches a script without spaces."""
    if b"**" not in data or data.isascii():
        return []
    places: list[int] = []
    for match in _BOLD_OR_CODE.finditer(data):
        with_neighbours = data[max(match.start() - _FILLER_BYTES, 0) : match.end() + _FILLER_BYTES]
        if match["text"] and _UNSPACED_SCRIPT.search(with_neighbours.decode(errors="ignore")):
            places += match.span("text")
    return places
