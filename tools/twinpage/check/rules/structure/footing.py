"""How far a gap can be trusted. In a page that is far behind or freely put, the aligner may be wrong."""

from bisect import bisect_left
from functools import cached_property

from twinpage.check.case import Case
from twinpage.check.rules.structure.gaps import SPLIT_ROOM, Gap
from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.sync.likeness import PROSE, look_alike, prose_size

_TRIED = 12  # blocks of a gap, and of the other side on either hand of it
_SHORT = 2  # blocks of prose that a free translation may have worked into others


class Footing:
    def __init__(self, case: Case) -> None:
        self._case = case

    def is_doubtful(self, gap: Gap) -> bool:
        """Whether the side that lacks the gap's blocks may well say the same nearby."""
        own = (gap.source or gap.target)[:_TRIED]
        if self._case.is_loose and not self._has_proof(gap, own):
            return True
        spare = self._spare_near(gap)
        if self._case.is_loose and self._may_be_gathered(own, spare):
            return True
        claimed = sum(any(self._may_be_twins(gap, block, other) for other in spare) for block in own)
        return claimed * 2 >= len(own)

    def _may_be_gathered(self, own: list[Block], spare: list[Block]) -> bool:
        """Whether the other side has one long block of prose that may hold all of these."""
        languages = self._case.pair.languages
        if len(own) <= _SHORT or any(block.kind not in PROSE for block in own):
            return False
        needed = sum(prose_size(block, languages) for block in own) * SPLIT_ROOM
        return any(block.kind in PROSE and prose_size(block, languages) > needed for block in spare)

    def _has_proof(self, gap: Gap, own: list[Block]) -> bool:
        """Whether the gap is long, or holds something that the other page has less often, or not at all."""
        if len(own) > _SHORT:
            return True
        ours, theirs = self._case.source.text, self._case.target.text
        if gap.target:
            ours, theirs = theirs, ours
        for block in own:
            if block.kind in (Kind.HEADING, Kind.TITLE):
                continue  # the other side may make it a list item, or bold text
            if block.kind in PROSE:
                marks = [*block.code, *(link.url for link in block.links)]
                if any(mark not in theirs for mark in marks):
                    return True
            elif ours.count(line := max(block.source.split("\n"), key=len).strip()) > theirs.count(line):
                return True
        return False

    def _may_be_twins(self, gap: Gap, own: Block, other: Block) -> bool:
        source, target = (own, other) if gap.source else (other, own)
        if source.kind is not target.kind and {source.kind, target.kind} <= {*PROSE, Kind.HEADING}:
            target = target._replace(kind=source.kind)
        return look_alike(source, target, self._case.pair.languages)

    def _spare_near(self, gap: Gap) -> list[Block]:
        """The other side's blocks around the gap that have no firm counterpart."""
        blocks = (self._case.target if gap.source else self._case.source).blocks
        before = gap.before and (gap.before.target if gap.source else gap.before.source)
        position = bisect_left(blocks, before[-1].start, key=lambda block: block.start) + 1 if before else 0
        near = blocks[max(0, position - _TRIED) : position + _TRIED]
        return [block for block in near if block.mark != LOCAL and id(block) not in self._firm]

    @cached_property
    def _firm(self) -> set[int]:
        """In a loosely matched page, a pairing is firm only if its two sides also look alike."""
        firm: set[int] = set()
        languages = self._case.pair.languages
        for group in self._case.matched:
            one, other = group.source[0], group.target[0]
            if look_alike(one, other, languages) if self._case.is_loose else one.kind is other.kind:
                firm.update(map(id, group.source + group.target))
        return firm
