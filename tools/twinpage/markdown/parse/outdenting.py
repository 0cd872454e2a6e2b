"""Take away the indentation that CommonMark would read as code, for pages in which it means nothing.

In MDX, the body of a component may be indented by any amount. The parser gets the page without that
indentation, and the spans of its events are then moved back to where they are in the page as written.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from twinpage.markdown.elements.lines import fence_after
from twinpage.markdown.parse.events import Event
from twinpage.runtime.regex import lazy_regex

_BULLET = rb"(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?=\S)| |$)"
_BEFORE_A_FOOTNOTE = rb"(?=\[\^[^\]]++\]:)"
_ITEM_MARKER = lazy_regex(_BULLET + b"|" + _BEFORE_A_FOOTNOTE)
_FOOTNOTE_INDENT = 4


class Outdented(NamedTuple):
    """A page without its surplus indentation."""

    data: bytes
    cuts: list[int]
    """Where in `data` something was taken out."""
    removed: list[int]
    """How many bytes were taken out before each cut, and then in all."""

    def offset_of(self, original: int) -> int:
        """Return where an offset of the page as written lies in `data`."""

        def original_end(cut: int) -> int:
            return self.cuts[cut] + self.removed[cut + 1]

        cuts_before = bisect_right(range(len(self.cuts)), original, key=original_end)
        return original - self.removed[cuts_before]

    def restore_spans(self, events: Iterable[Event]) -> Iterator[Event]:
        """Yield the events of `data` with the spans that they have in the page as written."""
        for event, span in events:
            start = span["start"] + self.removed[bisect_right(self.cuts, span["start"])]
            end = span["end"] + self.removed[bisect_left(self.cuts, span["end"])]
            yield event, {"start": start, "end": end}


def outdent_page(data: bytes, version: int) -> Outdented:
    """Bring each line to the margin of the list item that it is in. A fence's lines move with the fence."""
    tracker = _MarginTracker(version)
    lines = []
    cuts = []
    removed = [0]
    offset = 0
    for line in data.split(b"\n"):
        surplus = tracker.surplus_bytes(line)
        if surplus:
            cuts.append(offset)
            removed.append(removed[-1] + surplus)
        lines.append(line[surplus:])
        offset += len(line) - surplus + 1
    return Outdented(b"\n".join(lines), cuts, removed)


class _ItemColumns(NamedTuple):
    """The column at which the text of a list item starts, as it is written and as it will be."""

    written: int
    outdented: int


class _MarginTracker:
    """Follows the list items and fences that are open as the lines of a page go by."""

    def __init__(self, version: int) -> None:
        self._version = version
        self._items = [_ItemColumns(0, 0)]  # the first stands for the page itself
        self._fence = ""
        self._surplus = 0  # in columns; the lines of a fence share that of its opening line
        self._after_gap = True  # whether the line above leaves no paragraph open

    def surplus_bytes(self, line: bytes) -> int:
        """Take in the next line, and return how many bytes to cut from its start."""
        text = line.lstrip(b" \t")
        indentation = line[: len(line) - len(text)]
        was_in_code = bool(self._fence)
        marker = None if was_in_code else _ITEM_MARKER.match(text)
        content = text[marker.end() :] if marker else text
        if content.startswith((b"```", b"~~~")):
            self._fence = fence_after(self._fence, content.decode().rstrip())
        is_heading = text.startswith(b"#")
        if text and not was_in_code:
            column = _columns(indentation)
            # Without one of these, a line that is indented too little continues the paragraph.
            if self._after_gap or marker or self._fence or is_heading:
                while column < self._items[-1].written:
                    self._items.pop()
            margin = self._measure_surplus(indentation, column)
            if marker:
                width = marker.end() or _FOOTNOTE_INDENT
                self._items.append(_ItemColumns(column + width, margin + width))
        self._after_gap = not text or was_in_code or is_heading
        return self._bytes_in(indentation, self._surplus) if self._surplus else 0

    def _measure_surplus(self, indentation: bytes, column: int) -> int:
        """Note how many columns the line has too many, and return how many stay."""
        self._surplus = max(column - self._items[-1].outdented, 0)
        margin = column - self._surplus
        if self._version <= 2 or b"\t" not in indentation:
            return margin
        # A tab stays whole, so more than the margin may stay.
        cut = len(indentation)
        while _columns(indentation[cut:]) < margin:
            cut -= 1
        self._surplus = _columns(indentation[:cut])
        return _columns(indentation[cut:])

    def _bytes_in(self, indentation: bytes, columns: int) -> int:
        """Return how many bytes of the indentation lie in its first columns."""
        if b"\t" not in indentation:
            return min(columns, len(indentation))
        if self._version <= 2:  # that version took all of the indentation for tabs
            return min(columns // 4, len(indentation))
        return bisect_right(
            range(len(indentation)), columns, key=lambda last: _columns(indentation[: last + 1])
        )


def _columns(indentation: bytes) -> int:
    return len(indentation.expandtabs(4))
