"""Find the blocks of one file that its half of a record holds. Entries go by their number in the record."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from steadyhand.text.matching import match_equal_values
from twinpage.markdown.blocks import Block
from twinpage.sync.record import Record
from twinpage.sync.verdicts import TARGET, Blocks, Fingerprints, fingerprints


@dataclass(frozen=True)
class MatchedFile:
    """One file, matched to its half of the record."""

    blocks: Blocks
    recorded: list[Fingerprints]
    """For each entry, the blocks that it saw on this side."""
    positions: list[list[int]]
    """For each entry, where those of them stand that are still there."""
    _owners: dict[int, int]

    @classmethod
    def match(cls, record: Record, side: int, blocks: Blocks) -> "MatchedFile":
        """Match the blocks of the `SOURCE` or the `TARGET` to the record."""
        positions: list[list[int]] = [[] for _ in record]
        owners = {}
        for position, (number, _) in sorted(find_recorded_places(record, side, blocks).items()):
            positions[number].append(position)
            owners[id(blocks[position])] = number
        return cls(blocks, [entry.seen[side] for entry in record], positions, owners)

    def owner(self, block: Block) -> int | None:
        """Return the entry that holds a block, if any does."""
        return self._owners.get(id(block))

    def whole_owner(self, block: Block) -> int | None:
        """Return the entry that holds a block, if this file still has all of that entry's blocks."""
        number = self.owner(block)
        return number if number is not None and self.is_whole(number) else None

    def is_whole(self, number: int) -> bool:
        """Say whether the file still has all the blocks of an entry."""
        return len(self.positions[number]) == len(self.recorded[number])

    @cached_property
    def is_shuffled(self) -> bool:
        """Whether the entries' blocks no longer stand in the order of the record."""
        starts = [positions[0] for positions in self.positions if positions]
        return any(start > following for start, following in pairwise(starts))

    def blocks_of(self, number: int) -> Blocks:
        """Return those blocks of an entry that are still there."""
        return tuple([self.blocks[position] for position in self.positions[number]])

    def find_leftovers(self, whole: Sequence[int], anchors: Sequence[int]) -> defaultdict[int, list[Block]]:
        """Return the blocks that are in none of the `whole` entries, by how many `anchors` come before."""
        taken: set[int] = set()
        for number in whole:
            taken.update(self.positions[number])
        cuts = [self.positions[number][0] for number in anchors]
        gaps = defaultdict(list)
        for position, block in enumerate(self.blocks):
            if position not in taken:
                gaps[bisect_right(cuts, position)].append(block)
        return gaps


def find_recorded_places(record: Record, side: int, blocks: Blocks) -> dict[int, tuple[int, int]]:
    """Map the position of each block that the record holds to its entry, and its index in that entry."""
    numbers = list(range(len(record)))
    if side == TARGET:  # a reordered target's place is not known, so it must not guide the others
        numbers.sort(key=lambda number: record[number].reordered)
    recorded = []
    places = []
    for number in numbers:
        for index, fingerprint in enumerate(record[number].seen[side]):
            recorded.append(fingerprint)
            places.append((number, index))
    matches = match_equal_values(recorded, fingerprints(blocks))
    return {position: places[slot] for slot, position in matches.items()}
