"""Tell whether a gap can be trusted.

In a translation that is far behind or freely put, the aligner often names the wrong block. A gap is doubtful
if the other page has similar blocks nearby that are not firmly paired with anything else.
"""

from bisect import bisect_left
from functools import cached_property

from twinpage.check.case import Case
from twinpage.check.rules.structure.gaps import Gap
from twinpage.check.rules.structure.joins import SURE_ROOM
from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.sync.likeness import PROSE, look_alike, prose_size

_MOST_BLOCKS = 12  # that are compared: of a gap, and of the other page before it and after it
_SHORT_GAP = 2  # a free translation may have worked this many blocks of prose into others


class GapDoubts:
    """Judges the gaps of one pair that only one side has."""

    def __init__(self, case: Case) -> None:
        self._case = case

    def is_doubtful(self, gap: Gap) -> bool:
        """Say whether the side that lacks the gap's blocks may well say the same nearby."""
        blocks = gap.blocks[:_MOST_BLOCKS]
        is_loose = self._case.is_loose
        if (
            is_loose
            and len(blocks) <= _SHORT_GAP
            and not any(self._is_surely_absent(block, gap) for block in blocks)
        ):
            return True
        candidates = self._find_unpaired_nearby(gap)
        if is_loose and len(blocks) > _SHORT_GAP and self._may_be_merged(blocks, candidates):
            return True
        with_lookalike = 0
        for block in blocks:
            if any(self._may_be_counterparts(block, candidate, gap) for candidate in candidates):
                with_lookalike += 1
        return with_lookalike >= len(blocks) / 2

    def _is_surely_absent(self, block: Block, gap: Gap) -> bool:
        """Say whether the block holds something that the other page has less often, or not at all."""
        own_page, other_page = self._case.source.text, self._case.target.text
        if gap.target:
            own_page, other_page = other_page, own_page
        if block.kind in (Kind.HEADING, Kind.TITLE):
            return False  # the other side may make it a list item, or bold text
        if block.kind in PROSE:
            code_and_links = [*block.code, *(link.url for link in block.links)]
            return any(text not in other_page for text in code_and_links)
        longest_line = max(block.source.split("\n"), key=len).strip()
        return own_page.count(longest_line) > other_page.count(longest_line)

    def _may_be_merged(self, blocks: list[Block], candidates: list[Block]) -> bool:
        """Say whether one candidate is prose that is long enough to hold all of these blocks."""
        languages = self._case.pair.languages
        if any(block.kind not in PROSE for block in blocks):
            return False
        needed = sum(prose_size(block, languages) for block in blocks) * SURE_ROOM
        return any(block.kind in PROSE and prose_size(block, languages) > needed for block in candidates)

    def _may_be_counterparts(self, block: Block, candidate: Block, gap: Gap) -> bool:
        source, target = (block, candidate) if gap.source else (candidate, block)
        # A free translation may turn a paragraph into an item or a heading.
        if {source.kind, target.kind} <= {*PROSE, Kind.HEADING}:
            target = target._replace(kind=source.kind)
        return look_alike(source, target, self._case.pair.languages)

    def _find_unpaired_nearby(self, gap: Gap) -> list[Block]:
        """Return the other page's blocks around the gap that have no firm counterpart."""
        other_page = self._case.target if gap.source else self._case.source
        position = 0
        if gap.before:
            previous = gap.as_neighbour(gap.before).other[-1]
            position = bisect_left(other_page.blocks, previous.start, key=lambda block: block.start) + 1
        nearby = other_page.blocks[max(0, position - _MOST_BLOCKS) : position + _MOST_BLOCKS]
        unpaired = [block for block in nearby if id(block) not in self._firmly_paired]
        return [block for block in unpaired if block.mark != LOCAL]

    @cached_property
    def _firmly_paired(self) -> set[int]:
        """The ids of the blocks whose counterpart is of their kind, or, in a loose pair, looks like them."""
        ids: set[int] = set()
        for group in self._case.matched:
            source, target = group.source[0], group.target[0]
            if self._case.is_loose:
                is_firm = look_alike(source, target, self._case.pair.languages)
            else:
                is_firm = source.kind is target.kind
            if is_firm:
                ids.update(map(id, group.source + group.target))
        return ids
