"""The aligned groups of a pair, as one of its pages shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.project.pairs import Pair
from twinpage.sync.verdicts import STALE, Verdict


@dataclass(frozen=True, slots=True)
class StaleGroup:
    """Blocks of a page that are behind their twins on the other page of the pair."""

    blocks: tuple[Block, ...]
    twin_blocks: tuple[Block, ...]
    line: int
    """Where the group starts on this page, or where it would."""
    twin_line: int | None
    """Where to look on the other page: at the twin blocks, or just before the gap that they left."""

    @property
    def change(self) -> Literal["changed", "added", "removed"]:
        """What happened on the other page."""
        if not self.blocks:
            return "added"
        return "changed" if self.twin_blocks else "removed"


class Alignment(NamedTuple):
    """A pair, with the verdict on each group of its blocks."""

    pair: Pair
    verdicts: Sequence[Verdict]

    def get_other_language(self, language: Language) -> Language:
        """Return the language of the pair's other page."""
        if language is self.pair.target_language:
            return self.pair.source_language
        return self.pair.target_language

    def find_stale_groups(self, language: Language) -> Iterator[StaleGroup]:
        """Yield the groups in which the page in `language` is behind the other page."""
        is_target = language is self.pair.target_language
        twin_line = None
        for verdict in self.verdicts:
            twin_blocks = verdict.source if is_target else verdict.target
            if twin_lines := list_shown_lines(twin_blocks):
                twin_line = twin_lines[0]
            if is_target:
                if verdict.state in STALE:
                    yield StaleGroup(verdict.target, twin_blocks, verdict.target_line, twin_line)
            elif self.pair.mode.either_leads and verdict.state == "edited":  # a source can be behind too
                yield StaleGroup(verdict.source, twin_blocks, verdict.source_line, twin_line)


def list_shown_lines(blocks: Sequence[Block]) -> list[int]:
    """Return the line of each block that the page shows, which is every block but front matter."""
    return [block.line for block in blocks if block.kind is not Kind.META]
