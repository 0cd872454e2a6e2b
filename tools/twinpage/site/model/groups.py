"""The aligned groups of a pair, as one of its pages shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pairs import Pair
from twinpage.sync.verdicts import STALE, Verdict


@dataclass(frozen=True, slots=True)
class PageGroup:
    """One group of the alignment, as one of the two pages sees it."""

    here: tuple[Block, ...]
    there: tuple[Block, ...]
    line: int
    """Where it starts on this page, or where it would."""
    behind: bool
    """Whether the other page has changed since."""

    @property
    def change(self) -> Literal["changed", "added", "removed"]:
        return "added" if not self.here else "changed" if self.there else "removed"


class Alignment(NamedTuple):
    pair: Pair
    verdicts: Sequence[Verdict]

    def other(self, language: Language) -> Language:
        return (
            self.pair.source_language if language is self.pair.target_language else self.pair.target_language
        )

    def groups(self, language: Language) -> list[PageGroup]:
        """The groups of the page in `language`. A source falls behind only in a mirrored pair."""
        if language is self.pair.target_language:
            return [
                PageGroup(each.target, each.source, each.target_line, each.state in STALE)
                for each in self.verdicts
            ]
        mirrored = self.pair.mode.either_leads
        return [
            PageGroup(each.source, each.target, each.source_line, mirrored and each.state == "edited")
            for each in self.verdicts
        ]


def originals(page: Sequence[PageGroup]) -> Iterator[tuple[PageGroup, int | None]]:
    """Each group that is behind, and where to look on the other page: at it, or just before the gap."""
    line = None
    for group in page:
        line = next(iter(shown_lines(group.there)), line)
        if group.behind:
            yield group, line


def shown_lines(blocks: Sequence[Block]) -> list[int]:
    """A page knows each of its blocks by its line. Front matter is not on the page."""
    return [block.line for block in blocks if block.kind is not Kind.META]
