"""Which blocks of a file became which, from one version to the next.

Blocks that did not change are matched by fingerprint. In the gaps between them, the blocks that went are
paired with those that came: by their words, first nearby and then anywhere, and at last by their position.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from steadyhand.text.matching import keep_in_order, match_equal_values
from twinpage.markdown.blocks import Block
from twinpage.sync import weights
from twinpage.sync.content import words_in
from twinpage.sync.likeness import PROSE
from twinpage.sync.replay.edits import GroupEdit
from twinpage.sync.verdicts import fingerprints

_REACH = 10  # how many places from where it stood an edited block is looked for
_SAMPLED_BLOCKS = 20  # these show which words are common on a page

_Words = frozenset[str]


class _Spans(NamedTuple):
    """The positions of some blocks before a change, and of what they became."""

    old: range
    new: range


def find_edits(before: Sequence[Block], after: Sequence[Block]) -> list[GroupEdit]:
    """Pair each block with what became of it, changed or not. One that was added or removed is in no pair."""
    unchanged = sorted(match_equal_values(fingerprints(before), fingerprints(after)).items())
    edits = [GroupEdit((before[old],), (after[new],)) for old, new in unchanged]
    if len(unchanged) in (len(before), len(after)):
        return edits
    gaps = _find_gaps(before, after, unchanged)
    if all(len(gap.before) == len(gap.after) == 1 for gap in gaps):
        return edits + gaps
    return edits + _pair_rewritten_blocks(gaps, _WordMatcher(before))


def _find_gaps(
    before: Sequence[Block], after: Sequence[Block], unchanged: list[tuple[int, int]]
) -> list[GroupEdit]:
    """Return the blocks that went and those that came, between each two that stayed in their place."""
    kept_before = {old for old, _ in unchanged}
    kept_after = {new for _, new in unchanged}
    gaps = []
    old_start = new_start = 0
    for old_end, new_end in [*keep_in_order(unchanged), (len(before), len(after))]:
        if old_end > old_start or new_end > new_start:
            removed = [before[old] for old in range(old_start, old_end) if old not in kept_before]
            added = [after[new] for new in range(new_start, new_end) if new not in kept_after]
            gaps.append(GroupEdit(removed, added))
        old_start, new_start = old_end + 1, new_end + 1
    return gaps


def _pair_rewritten_blocks(gaps: Sequence[GroupEdit], matcher: "_WordMatcher") -> list[GroupEdit]:
    edits: list[GroupEdit] = []
    unpaired_runs: list[GroupEdit] = []
    for gap in gaps:
        paired, unpaired = matcher.pair_in_order(gap.before, gap.after)
        edits += paired
        unpaired_runs += unpaired

    removed = list(chain.from_iterable(run.before for run in unpaired_runs))
    added = list(chain.from_iterable(run.after for run in unpaired_runs))
    moves = []
    moved_ids = set()
    for old, new in matcher.find_most_alike(removed, added, weights.REWRITTEN_ELSEWHERE):
        moves.append(GroupEdit((removed[old],), (added[new],)))
        moved_ids |= {id(removed[old]), id(added[new])}

    for run in unpaired_runs:
        before = [block for block in run.before if id(block) not in moved_ids]
        after = [block for block in run.after if id(block) not in moved_ids]
        edits += _pair_by_position(before, after)
    return edits + moves


def _pair_by_position(before: Sequence[Block], after: Sequence[Block]) -> list[GroupEdit]:
    """Pair two runs block for block, if each is one block or their kinds agree."""
    have_same_kinds = [block.kind for block in before] == [block.kind for block in after]
    if have_same_kinds or len(before) == len(after) == 1:
        return [GroupEdit((old,), (new,)) for old, new in zip(before, after, strict=True)]
    return []


class _WordMatcher:
    """Compares blocks by their words, less those that many blocks of the page have."""

    def __init__(self, page: Sequence[Block]) -> None:
        self._page = page
        self._words = cache(self._find_uncommon_words)

    def pair_in_order(
        self, removed: Sequence[Block], added: Sequence[Block]
    ) -> tuple[list[GroupEdit], list[GroupEdit]]:
        """Return the blocks that are alike and in order, and the runs that are left between them."""
        spans = [_Spans(range(0), range(0))]
        for old, new in keep_in_order(self.find_most_alike(removed, added, weights.REWRITTEN)):
            spans.append(_Spans(range(old, old + 1), range(new, new + 1)))
        spans.append(_Spans(range(len(removed), len(removed)), range(len(added), len(added))))

        paired = []
        for position in range(1, len(spans) - 1):
            previous, (old_span, new_span), following = spans[position - 1 : position + 2]
            free = range(previous.new.stop, following.new.start)
            new_span = self._widen(new_span, free, added, whole=removed[old_span.start])
            if len(new_span) == 1:  # it was not split, so it may be a join
                free = range(previous.old.stop, following.old.start)
                old_span = self._widen(old_span, free, removed, whole=added[new_span.start])
            spans[position] = _Spans(old_span, new_span)
            paired.append(
                GroupEdit(removed[old_span.start : old_span.stop], added[new_span.start : new_span.stop])
            )

        unpaired = []
        for previous, following in pairwise(spans):
            before = removed[previous.old.stop : following.old.start]
            after = added[previous.new.stop : following.new.start]
            unpaired.append(GroupEdit(before, after))
        return paired, unpaired

    def find_most_alike(
        self, removed: Sequence[Block], added: Sequence[Block], least: float
    ) -> list[tuple[int, int]]:
        """Return the positions of the blocks that are most like each other, and at least this much."""
        if not (removed and added):
            return []
        added_words = [self._words(block.source) for block in added]
        candidates = []
        for old, block in enumerate(removed):
            words = self._words(block.source)
            expected = old * len(added) // len(removed)
            kinds = PROSE if block.kind in PROSE else {block.kind}
            for new in range(max(0, expected - _REACH), min(len(added), expected + _REACH)):
                if added[new].kind in kinds:
                    likeness = _dice(words, added_words[new]) + _score_code(block, added[new])
                    if likeness >= least:
                        candidates.append((-likeness, abs(new - expected), old, new))
        matches: dict[int, int] = {}
        taken = set()
        for _, _, old, new in sorted(candidates):  # the most alike first, and then the nearest
            if old not in matches and new not in taken:
                matches[old] = new
                taken.add(new)
        return sorted(matches.items())

    def _widen(self, span: range, free: range, blocks: Sequence[Block], whole: Block) -> range:
        """Take in the free neighbours that hold more of the words of `whole`, which was split or joined."""
        if whole.kind not in PROSE:
            return span
        wanted = self._words(whole.source)
        held = set(self._words(blocks[span.start].source))

        def take_in(position: int) -> bool:
            if position not in free or blocks[position].kind not in PROSE:
                return False
            new_words = self._words(blocks[position].source) - held
            if not new_words or len(new_words & wanted) < weights.SPLIT_PART * len(new_words):
                return False
            held.update(new_words)
            return True

        start, stop = span.start, span.stop
        while take_in(start - 1):
            start -= 1
        while take_in(stop):
            stop += 1
        return range(start, stop)

    def _find_uncommon_words(self, markdown: str) -> _Words:
        return frozenset(words_in(markdown)) - self._common_words

    @cached_property
    def _common_words(self) -> _Words:
        sample = self._page[:: len(self._page) // _SAMPLED_BLOCKS + 1]
        holders = Counter(chain.from_iterable(set(words_in(block.source)) for block in sample))
        most_holders = max(weights.COMMON_WORD_BLOCKS, len(sample) / weights.COMMON_WORD_ONE_IN)
        return frozenset(word for word, count in holders.items() if count > most_holders)


def _score_code(old: Block, new: Block) -> float:
    """Return what their inline code adds to the likeness of two blocks."""
    if not (old.code and new.code):
        return 0
    if old.code == new.code:
        return weights.SAME_CODE
    return weights.OTHER_CODE if set(old.code).isdisjoint(new.code) else 0


def _dice(old: _Words, new: _Words) -> float:
    """Return the Dice coefficient: 1 for the same words, and 0 for none in common."""
    return 2 * len(old & new) / (len(old) + len(new)) if old or new else 0
