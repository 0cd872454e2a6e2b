"""What the alignment of a pair means for each of its two pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pairs import Pair
from twinpage.sync.verdicts import STALE, Verdict

Change = Literal["changed", "added", "removed"]


@dataclass(frozen=True, slots=True)
class Passage:
    """One group of the alignment, as one of the two pages sees it."""

    number: int
    """The same on both pages, and rising in the order of the source."""
    here: tuple[Block, ...]
    there: tuple[Block, ...]
    line: int
    """Where it starts on this page, or where it would."""
    behind: bool
    """Whether the other page has changed since."""

    @property
    def change(self) -> Change:
        return "added" if not self.here else "changed" if self.there else "removed"


def passages(pair: Pair, verdicts: Sequence[Verdict], language: Language) -> list[Passage]:
    """The passages of the page in `language`. A source falls behind only in a mirrored pair."""
    if language is pair.target_language:
        return [
            Passage(number, each.target, each.source, each.target_line, each.state in STALE)
            for number, each in enumerate(verdicts, 1)
        ]
    mirrored = pair.mode == "mirrored"
    return [
        Passage(number, each.source, each.target, each.source_line, mirrored and each.state == "edited")
        for number, each in enumerate(verdicts, 1)
    ]


def twin_anchors(page: Sequence[Passage]) -> dict[str, str]:
    """For each heading's id, the id of the heading that translates it."""
    return {
        mine.anchor: theirs.anchor
        for passage in page
        for mine, theirs in zip(_headings(passage.here), _headings(passage.there), strict=False)
    }


def originals(page: Sequence[Passage]) -> Iterator[tuple[Passage, Passage | None]]:
    """Each passage that is behind, and where to look on the other page: at it, or just before the gap."""
    last = None
    for passage in page:
        if any(block.kind is not Kind.META for block in passage.there):
            last = passage
        if passage.behind:
            yield passage, last


def blocks_in_sync(pair: Pair, verdicts: Sequence[Verdict]) -> tuple[int, int]:
    """How many source blocks are in sync, and how many there are."""
    fine = {"synced", "edited"} if pair.mode == "translated" else {"synced"}
    sizes = [(len(verdict.source), verdict.state in fine) for verdict in verdicts]
    return sum(size for size, is_fine in sizes if is_fine), sum(size for size, _ in sizes)


def _headings(blocks: tuple[Block, ...]) -> list[Block]:
    return [block for block in blocks if block.kind is Kind.HEADING]
