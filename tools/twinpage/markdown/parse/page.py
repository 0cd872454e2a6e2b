"""A page that is ready to be parsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from twinpage.markdown.extensions.constructs import Dialect
from twinpage.markdown.fingerprint import Hash
from twinpage.markdown.parse.events import Event, Parser, parse_events
from twinpage.markdown.parse.masking import MaskedPage
from twinpage.markdown.parse.outdenting import outdent_page


@dataclass(frozen=True, slots=True)
class PageText:
    """A page's text and how to read it, which stay the same however often it is parsed."""

    data: bytes
    """The page as it is written."""
    masked: MaskedPage
    dialects: Sequence[Dialect]
    hash: Hash
    version: int
    """The version of the record that the page is read for."""
    ignores_indentation: bool
    """Whether indentation makes no code, as in MDX."""

    def parse(
        self, hidden: bytes, plain_dollars: list[int], parser: Parser = parse_events
    ) -> Iterator[Event]:
        """Return the events of `hidden`, which is this page with its constructs hidden."""
        if not self.ignores_indentation:
            return parser(hidden, plain_dollars)
        outdented = outdent_page(hidden, self.version)
        events = parser(outdented.data, map(outdented.offset_of, plain_dollars))
        return outdented.restore_spans(events)
