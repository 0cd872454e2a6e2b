"""Match each line that opens a box, such as `::: tip`, with the line that closes it."""

from twinpage.markdown.extensions.constructs import Construct
from twinpage.markdown.limits import MAX_NESTING
from twinpage.markdown.parse.page import PageText
from twinpage.markdown.parse.structure import PageStructure


class BoxMatcher:
    """Keeps the boxes that are open during a walk, and notes the span of each when it closes."""

    def __init__(self, page: PageText, structure: PageStructure) -> None:
        self._page = page
        self._structure = structure
        self._open: list[Construct] = []

    def open(self, opener: Construct, quote_end: int) -> None:
        """Open the box that starts with this line. An alert ends with its quote, at `quote_end`."""
        if self._page.data.startswith(b"[!", opener.start):
            self._structure.boxes.append((opener.end + 1, quote_end))
        elif opener.sign and (opener.box or self._page.version <= 2):
            self._open.append(opener)

    def close(self, closer: Construct) -> None:
        """Close the box that this line ends, and any that are still open inside it."""
        if closer.is_tag or not self._open:
            return
        outermost = self._index_closed_by(closer.sign)
        for opener in self._open[outermost:]:
            self._structure.boxes.append((opener.end + 1, closer.start))
            self._structure.box_ends[opener.start] = closer.start
        del self._open[outermost:]

    def _index_closed_by(self, sign: bytes) -> int:
        """Find the innermost box with this very sign, or else with a sign of the same character.

        If there is none, the index lies past the last box, so that nothing is closed.
        """
        if self._page.version <= 2:
            return len(self._open) - 1
        from_inside = range(len(self._open))[-MAX_NESTING:][::-1]
        for index in from_inside:
            if self._open[index].sign == sign:
                return index
        for index in from_inside:
            if self._open[index].sign[0] == sign[0]:
                return index
        return len(self._open)
