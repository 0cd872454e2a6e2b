"""Find the gaps of a pair: the runs of blocks that have no sure counterpart."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from twinpage.markdown.blocks import LOCAL, Block, Document, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.aligner.scoring import runs_look_alike
from twinpage.sync.likeness import Languages

_MOST_GAPS = 30  # that are searched for moves; they are compared each with each
_BLANK = lazy_regex(r"(?:&#160;|&nbsp;|<br ?/?>|[\s|])+")


class Neighbour(NamedTuple):
    """A group beside a gap that only one side has."""

    own: Sequence[Block]
    """Its blocks on the side that has the gap's blocks."""
    other: Sequence[Block]
    """Its blocks on the side that lacks them."""


class Gap(NamedTuple):
    """A run of blocks with no sure counterpart. Usually one of its two sides is empty."""

    source: list[Block]
    target: list[Block]
    sure: bool
    """If not, the aligner could not tell which blocks go together here."""
    before: Group | None
    """The nearest earlier group that has both sides."""
    after: Group | None
    """The next group, if its two sides are surely counterparts."""

    @property
    def blocks(self) -> list[Block]:
        return self.source + self.target

    @property
    def neighbours(self) -> list[Neighbour]:
        return [self.as_neighbour(group) for group in (self.before, self.after) if group]

    def as_neighbour(self, group: Group) -> Neighbour:
        """Return a group with the side that has this gap's blocks first."""
        if self.source:
            return Neighbour(own=group.source, other=group.target)
        return Neighbour(own=group.target, other=group.source)


def find_gaps(groups: Sequence[Group]) -> list[Gap]:
    """Return the gaps that hold anything for a reader to miss."""
    gaps = []
    before = None
    position = 0
    for (is_sure, is_matched), run in groupby(groups, key=lambda group: (group.sure, _is_matched(group))):
        source: list[Block] = []
        target: list[Block] = []
        last_with_both_sides = before
        for group in run:
            position += 1
            if group.source and group.target:
                last_with_both_sides = group
            if not is_matched:
                source += filter(_is_visible, group.source)
                target += filter(_is_visible, group.target)
        if source or target:
            after = next(filter(_is_matched, groups[position : position + 1]), None)
            gaps.append(Gap(source, target, is_sure, before, after))
        before = last_with_both_sides
    return gaps


def find_moves(gaps: Sequence[Gap], languages: Languages) -> list[tuple[Gap, Gap]]:
    """Return each gap of the source's blocks together with a gap of the target's that holds the same."""
    sure_gaps = [gap for gap in gaps[:_MOST_GAPS] if gap.sure]
    lost_gaps = [gap for gap in sure_gaps if not gap.target]
    added_gaps = [gap for gap in sure_gaps if not gap.source]
    moves = []
    for lost in lost_gaps:
        for added in added_gaps:
            if runs_look_alike(lost.source, added.target, languages):
                added_gaps.remove(added)
                moves.append((lost, added))
                break
    return moves


def find_first_lines(gap: Gap, source: Document, target: Document) -> tuple[int, int]:
    """Return the line where the gap starts in each file. On an empty side, a block would stand there."""
    source_end = gap.before.source[-1].end_line if gap.before else 0
    target_end = gap.before.target[-1].end_line if gap.before else 0
    if not gap.target:
        line = gap.source[0].line
        return line, _find_vacant_line(target, after=target_end, distance=line - source_end)
    if not gap.source:
        line = gap.target[0].line
        return _find_vacant_line(source, after=source_end, distance=line - target_end), line
    return gap.source[0].line, gap.target[0].line


def is_sibling(item: Block, group: Group | None) -> bool:
    """Say whether the group is another item of the same list, and an item on both sides."""
    if group is None:
        return False
    blocks = group.source + group.target
    are_items = all(block.kind is Kind.ITEM for block in blocks)
    return are_items and any(block.container == item.container for block in blocks)


def _is_matched(group: Group) -> bool:
    return group.sure and bool(group.source and group.target)


def _is_visible(block: Block) -> bool:
    """Say whether a reader could miss the block. Nobody misses a comment, a `<br>` or a blank row."""
    if block.mark == LOCAL:
        return False
    if block.kind is Kind.META:
        return False  # front matter has no order, so its keys are compared apart
    if block.kind is Kind.HTML:
        has_content = block.text.strip() or block.links or block.code or block.syntax
        return block.label != "comment" and bool(has_content)
    return not _BLANK.fullmatch(block.source)


def _find_vacant_line(document: Document, after: int, distance: int) -> int:
    """Return the line at this distance after another, but between the front matter and the next block."""
    front_matter = list(takewhile(lambda block: block.kind is Kind.META, document.blocks))
    if front_matter:
        after = max(after, front_matter[-1].end_line + 1)
    line = after + max(1, distance)
    next_index = bisect_right(document.blocks, after, key=lambda block: block.line)
    if next_index < len(document.blocks):
        return min(line, document.blocks[next_index].line)
    return line
