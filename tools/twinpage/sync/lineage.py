"""Which blocks of a file became which, from one version to the next."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, pairwise

from steadyhand.text.matching import find_longest_increasing, match_equal_values
from twinpage.markdown.blocks import Block
from twinpage.sync.content import words_in
from twinpage.sync.edits import GroupEdit
from twinpage.sync.likeness import PROSE
from twinpage.sync.verdicts import fingerprints

_ALIKE = 0.4  # how alike two blocks are, if one was made from the other
_ALIKE_ELSEWHERE = 0.6  # the same, if it has moved as well
_SAME_CODE, _OTHER_CODE = 0.5, -0.2  # what their inline code adds to that
_PART = 0.8  # the share of a block's words that come from the one that it was split from
_REACH = 10  # how many places from where it stood an edited block is looked for
_SAMPLE = 20  # blocks that show which words are common on a page

_Words = frozenset[str]


def edits_between(before: Sequence[Block], after: Sequence[Block]) -> list[GroupEdit]:
    """Pair each block with what became of it, changed or not. One that was added or removed is in no pair."""
    same = sorted(match_equal_values(fingerprints(before), fingerprints(after)).items())
    edits = [GroupEdit((before[old],), (after[new],)) for old, new in same]
    if len(same) in (len(before), len(after)):
        return edits
    kept_before, kept_after = {old for old, _ in same}, {new for _, new in same}
    gaps = []
    for (top, left), (bottom, right) in pairwise([(-1, -1), *_in_order(same), (len(before), len(after))]):
        if bottom > top + 1 or right > left + 1:
            gone = [before[old] for old in range(top + 1, bottom) if old not in kept_before]
            come = [after[new] for new in range(left + 1, right) if new not in kept_after]
            gaps.append(GroupEdit(gone, come))
    if all(len(gap.before) == len(gap.after) == 1 for gap in gaps):
        return edits + gaps
    return edits + _rewrites(gaps, _WordMatcher(before))


def _rewrites(gaps: Sequence[GroupEdit], page: "_WordMatcher") -> list[GroupEdit]:
    """Pair the blocks that went with those that came: by their words, near and far, or by position."""
    edits, rest = [], []
    for gap in gaps:
        alike, runs = page.pair_by_words(gap.before, gap.after)
        edits += alike
        rest += runs
    gone, come = [b for run in rest for b in run.before], [b for run in rest for b in run.after]
    moved = [GroupEdit((gone[old],), (come[new],)) for old, new in page.alike(gone, come, _ALIKE_ELSEWHERE)]
    taken = {id(block) for edit in moved for block in (*edit.before, *edit.after)}
    for run in rest:
        here, there = ([block for block in side if id(block) not in taken] for side in run)
        if len(here) == len(there) == 1 or [b.kind for b in here] == [b.kind for b in there]:
            edits += [GroupEdit((one,), (other,)) for one, other in zip(here, there, strict=True)]
    return edits + moved


def _in_order(matches: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    return [matches[position] for position in find_longest_increasing([new for _, new in matches])]


class _WordMatcher:
    """Compares blocks by their words, less those that many blocks of the page have."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._words = cache(self._uncommon_words)

    def pair_by_words(
        self, gone: Sequence[Block], come: Sequence[Block]
    ) -> tuple[list[GroupEdit], list[GroupEdit]]:
        """Return the blocks that are alike and in order, and the runs that are left between them."""
        matches = _in_order(self.alike(gone, come, _ALIKE))
        spans = [(range(old, old + 1), range(new, new + 1)) for old, new in matches]
        spans = [(range(0), range(0)), *spans, (range(len(gone), len(gone)), range(len(come), len(come)))]
        for position in range(1, len(spans) - 1):
            previous, (old, new), following = spans[position - 1 : position + 2]
            new = self._widened(new, range(previous[1].stop, following[1].start), come, gone[old.start])
            if len(new) == 1:
                old = self._widened(old, range(previous[0].stop, following[0].start), gone, come[new.start])
            spans[position] = old, new
        alike = [
            GroupEdit(gone[old.start : old.stop], come[new.start : new.stop]) for old, new in spans[1:-1]
        ]
        runs = []
        for (old, new), (next_old, next_new) in pairwise(spans):
            runs.append(GroupEdit(gone[old.stop : next_old.start], come[new.stop : next_new.start]))
        return alike, runs

    def alike(self, gone: Sequence[Block], come: Sequence[Block], least: float) -> list[tuple[int, int]]:
        """Return the positions of the blocks that are most like each other, and at least this much."""
        if not (gone and come):
            return []
        new_words = [self._words(block.source) for block in come]
        offers = []
        for old, block in enumerate(gone):
            words, middle = self._words(block.source), old * len(come) // len(gone)
            kinds = PROSE if block.kind in PROSE else {block.kind}
            for new in range(max(0, middle - _REACH), min(len(come), middle + _REACH)):
                if come[new].kind in kinds:
                    likeness = _shared(words, new_words[new]) + _by_code(block, come[new])
                    if likeness >= least:
                        offers.append((-likeness, abs(new - middle), old, new))
        heirs: dict[int, int] = {}
        taken = set()
        for _, _, old, new in sorted(offers):
            if old not in heirs and new not in taken:
                heirs[old] = new
                taken.add(new)
        return sorted(heirs.items())

    def _widened(self, span: range, free: range, blocks: Sequence[Block], whole: Block) -> range:
        """Take in the free neighbours that hold more of the words of `whole`, which was split or joined."""
        held, wanted = self._words(blocks[span.start].source), self._words(whole.source)
        for goes_back in (True, False):
            while (neighbour := span.start - 1 if goes_back else span.stop) in free:
                news = self._words(blocks[neighbour].source) - held
                is_prose = {blocks[neighbour].kind, whole.kind} <= PROSE
                if not (is_prose and news and len(news & wanted) >= _PART * len(news)):
                    break
                span, held = range(min(span.start, neighbour), max(span.stop, neighbour + 1)), held | news
        return span

    def _uncommon_words(self, markdown: str) -> _Words:
        return frozenset(words_in(markdown)) - self._common

    @cached_property
    def _common(self) -> _Words:
        sample = self._blocks[:: len(self._blocks) // _SAMPLE + 1]
        holders = Counter(chain.from_iterable(set(words_in(block.source)) for block in sample))
        return frozenset(word for word, count in holders.items() if count > max(3, len(sample) / 3))


def _by_code(one: Block, other: Block) -> float:
    if not (one.code and other.code):
        return 0
    if one.code == other.code:
        return _SAME_CODE
    return _OTHER_CODE if set(one.code).isdisjoint(other.code) else 0


def _shared(one: _Words, other: _Words) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
