"""Relate the blocks that an older twinpage read in a file to those that are read in it today.

The text is the same in both readings, so blocks are related by the bytes that they share. Each of today's
blocks is the *successor* of one old block that it overlaps, and takes its verdict. One that overlaps none is
*unseen*. `migration.py` has an example.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from twinpage.markdown.blocks import Block
from twinpage.sync.matched_file import find_recorded_places
from twinpage.sync.record import Record
from twinpage.sync.verdicts import Blocks, Fingerprints, fingerprints

BEFORE_ALL_ENTRIES = -1


@dataclass(frozen=True)
class RereadFile:
    """One file in both readings, with its half of the record. Entries go by their number."""

    record: Record
    side: int
    """`SOURCE` or `TARGET`."""
    old: Blocks
    """The blocks as the record's version read them."""
    today: Blocks

    @cached_property
    def entry_of(self) -> dict[Block, int]:
        """The entry of each old block that the record holds."""
        return {block: number for (number, _), block in self._block_at.items()}

    @cached_property
    def unseen(self) -> list[Block]:
        """Today's blocks in places where the old reading saw nothing."""
        return [block for block, old_blocks in self._overlaps if not old_blocks]

    def find_continuations(self) -> set[int]:
        """Return the entries that share one of today's blocks with the entry before them."""
        continuations: set[int] = set()
        for _, old_blocks in self._overlaps:
            numbers = {self.entry_of[old] for old in old_blocks if old in self.entry_of}
            continuations.update(number for number in numbers if number - 1 in numbers)
        return continuations

    def is_whole(self, number: int) -> bool:
        """Say whether the file still has all the blocks of an entry."""
        return len(self.old_blocks_of(number)) == len(self.record[number].seen[self.side])

    def old_blocks_of(self, number: int) -> list[Block]:
        """Return those blocks of an entry that the file still has, in the old reading."""
        places = [(number, index) for index in range(len(self.record[number].seen[self.side]))]
        return [self._block_at[place] for place in places if place in self._block_at]

    def successors_of(self, old_blocks: Iterable[Block]) -> Blocks:
        """Return the blocks that stand today in the place of these."""
        successors: list[Block] = []
        for old in old_blocks:
            successors += self._successors[old.start]
        return tuple(successors)

    def rewrite_side(self, number: int) -> Fingerprints:
        """Return this side of an entry in today's fingerprints. A block that is gone keeps its old one."""
        rewritten: list[str] = []
        for index, fingerprint in enumerate(self.record[number].seen[self.side]):
            if old := self._block_at.get((number, index)):
                rewritten += fingerprints(self.successors_of([old]))
            else:
                rewritten.append(fingerprint)
        return tuple(rewritten)

    def find_entry_before(self, block: Block) -> int:
        """Return the entry of the last recorded block that stands before this one."""
        blocks_before = bisect_left(self._starts_and_entries, (block.start, BEFORE_ALL_ENTRIES))
        if not blocks_before:
            return BEFORE_ALL_ENTRIES
        _, number = self._starts_and_entries[blocks_before - 1]
        return number

    @cached_property
    def _block_at(self) -> dict[tuple[int, int], Block]:
        """The old blocks that the record holds, by their entry and their index in it."""
        places = find_recorded_places(self.record, self.side, self.old)
        return {place: self.old[position] for position, place in places.items()}

    @cached_property
    def _starts_and_entries(self) -> list[tuple[int, int]]:
        return sorted((block.start, number) for block, number in self.entry_of.items())

    @cached_property
    def _overlaps(self) -> list[tuple[Block, Blocks]]:
        """Each of today's blocks, with the old ones that share bytes of the file with it."""
        starts = [block.start for block in self.old]
        ends = [block.end for block in self.old]
        overlaps = []
        for block in self.today:
            overlaps.append(
                (block, self.old[bisect_left(ends, block.start) : bisect_right(starts, block.end)])
            )
        return overlaps

    @cached_property
    def _successors(self) -> defaultdict[int, list[Block]]:
        """Today's blocks, by the start of the old block whose verdict they take."""
        successors = defaultdict(list)
        for block, old_blocks in self._overlaps:
            if old_blocks:
                # A block made of several old ones is stale if any of them is, so prefer an unrecorded one.
                unrecorded = [old for old in old_blocks if old not in self.entry_of]
                successors[(unrecorded or old_blocks)[0].start].append(block)
        return successors
