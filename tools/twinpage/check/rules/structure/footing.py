"""How far a gap can be trusted. In a page that is far behind, the aligner may name the wrong block."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from twinpage.check.case import Case
from twinpage.check.rules.structure.gaps import Gap
from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.sync import weights
from twinpage.sync.likeness import PROSE, look_alike

_NEAR = 2  # groups before and after a gap
_TRIED = 12  # blocks of a gap, and of the other side on either hand of it


class Footing:
    def __init__(self, case: Case, gaps: Sequence[Gap]) -> None:
        self._case = case
        self._is_loose = len(gaps) >= weights.DOUBTFUL_GAPS

    def is_doubtful(self, gap: Gap) -> bool:
        """Whether the side that lacks the gap's blocks has others nearby that may well be them."""
        own = (gap.source or gap.target)[:_TRIED]
        if self._is_loose and len(own) <= 2 and (_only_leads_in(own) or self._is_rewritten_around(own)):
            return True
        spare = self._spare_near(gap)
        claimed = sum(any(self._may_be_twins(gap, block, other) for other in spare) for block in own)
        return claimed * 2 >= len(own)

    def _is_rewritten_around(self, own: list[Block]) -> bool:
        """Whether the gap is prose, and prose nearby is cut up another way. Any of that may say the same."""
        if any(block.kind not in PROSE for block in own):
            return False
        groups, position = self._case.groups, self._positions[id(own[0])]
        near = groups[max(0, position - _NEAR) : position + len(own) + _NEAR]
        for group in near:
            blocks = group.source + group.target
            is_recut = not group.sure or len(group.source) != len(group.target)
            is_restyled = len({block.kind for block in blocks}) > 1
            if (is_recut or is_restyled) and blocks[0].kind in PROSE and blocks[0] not in own:
                return True
        return False

    @cached_property
    def _positions(self) -> dict[int, int]:
        """Of each block's group."""
        groups = enumerate(self._case.groups)
        return {id(block): position for position, group in groups for block in group.source + group.target}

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
        """In a page with several gaps, a pairing is firm only if its two sides also look alike."""
        firm: set[int] = set()
        languages = self._case.pair.languages
        for group in self._case.matched:
            one, other = group.source[0], group.target[0]
            if look_alike(one, other, languages) if self._is_loose else one.kind is other.kind:
                firm.update(map(id, group.source + group.target))
        return firm


def _only_leads_in(blocks: list[Block]) -> bool:
    """Whether the blocks are a line such as "For example:", which a free translation does without."""
    block, *others = blocks
    is_plain = block.kind in PROSE and not (others or block.code or block.links)
    return is_plain and block.text.rstrip().endswith((":", "："))
