"""The CommonMark parser, which gives a page as a stream of events."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyromark

from twinpage.markdown.dialects.math import PLAIN_DOLLAR

Event = tuple[Any, Any]
"""One of pyromark's events and its span, such as `({"Text": "Hello"}, {"start": 0, "end": 5})`.

An event without content is a bare string, such as "SoftBreak". Narrowing their declared types would be slow.
"""
Parser = Callable[[bytes, Iterable[int]], Iterator[Event]]
"""Takes a text, and the offsets of the dollar signs in it that start no formula."""

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)

_MARKDOWN = pyromark.Markdown(options=OPTIONS)


def parse_events(data: bytes, plain_dollars: Iterable[int] = ()) -> Iterator[Event]:
    """Return the parser's events for a text. The dollar signs at these offsets start no formula."""
    text = bytearray(data)
    for offset in plain_dollars:
        text[offset] = ord(PLAIN_DOLLAR)
    return _MARKDOWN.events_with_range(text.decode(), merge_text=True)
