"""A group of blocks as it is followed through the versions of a pair."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry, Sides
from twinpage.sync.recording import as_debt
from twinpage.sync.verdicts import (
    SOURCE,
    TARGET,
    Blocks,
    Fingerprints,
    State,
    Verdict,
    fingerprints,
    sort_blocks,
)

_NO_ENTRY = RecordEntry((), ())
_NEVER_JUDGED: Sides = (), ()


class Move(NamedTuple):
    """The verdict on a group that one side has moved and the other has not."""

    state: State
    reason: Reason
    on_branch: bool = False


@dataclass(slots=True, eq=False)
class Trail:
    """One group: its blocks in the version that was read last, its verdict, and what it was before."""

    source: Blocks
    target: Blocks
    sides: Sides
    """The fingerprints of `source` and `target`. Set all three with `set_blocks` or `set_side`."""
    entry: RecordEntry = _NO_ENTRY
    """The group as it was when it was last in sync."""
    judged_sides: Sides = _NEVER_JUDGED
    """The group as it was when `state` and `reason` were set."""
    state: State = "synced"
    reason: Reason = Reason.FIRST_VERSION
    on_branch: bool = False
    in_order: bool = True
    """Whether its two sides stand in the same place. If not, that is a fault only where `move` says so."""
    move: Move | None = None
    target_before_polish: Fingerprints | None = None
    """The target before it was polished, that is, edited while its source stayed the same. Such an edit may
    turn out to translate the source's next change."""
    earlier_entries: tuple[RecordEntry, ...] = ()
    """The earlier sources, each with the translation that it had."""

    @classmethod
    def unjudged(cls, source: Blocks, target: Blocks) -> "Trail":
        """Start a trail for blocks that have no past."""
        return cls(source, target, (fingerprints(source), fingerprints(target)))

    @classmethod
    def from_verdict(cls, verdict: Verdict) -> "Trail":
        """Start from what the record says. A group that the record does not hold is yet to be judged."""
        trail = cls.unjudged(verdict.source, verdict.target)
        if verdict.entry:
            trail.adopt_entry(verdict.entry, verdict.state)
        if verdict.state == "edited" and trail.state == "synced":  # it may be only a part of that entry
            trail.entry = trail.entry._replace(source=fingerprints(verdict.source))
            trail.judged_sides = trail.entry.seen
        return trail

    @property
    def blocks(self) -> Blocks:
        return self.source + self.target

    @property
    def is_paired(self) -> bool:
        return bool(self.source and self.target)

    @property
    def has_changed(self) -> bool:
        """Whether either side has changed since the group was last judged."""
        return self.sides != self.judged_sides

    @property
    def has_target_changed(self) -> bool:
        return self.sides[TARGET] != self.judged_sides[TARGET]

    def blocks_on(self, side: int) -> Blocks:
        """Return the blocks of the `SOURCE` or the `TARGET`."""
        return self.source if side == SOURCE else self.target

    def set_blocks(self, source: Blocks, target: Blocks) -> None:
        """Replace the blocks of both sides."""
        self.source, self.target = source, target
        self.sides = fingerprints(source), fingerprints(target)

    def set_side(self, side: int, blocks: Blocks) -> None:
        """Replace the blocks of the `SOURCE` or the `TARGET`."""
        if side == SOURCE:
            self.source = blocks
            self.sides = fingerprints(blocks), self.sides[TARGET]
        else:
            self.target = blocks
            self.sides = self.sides[SOURCE], fingerprints(blocks)

    def set_verdict(self, state: State, reason: Reason, on_branch: bool) -> None:
        """Set the state, the reason for it, and whether it is the branch's doing."""
        self.state = state
        self.reason = reason
        self.on_branch = on_branch

    def mark_synced(self, reason: Reason) -> None:
        """Take the two sides, as they are now, to be in sync."""
        self.judged_sides = self.sides
        self.entry = RecordEntry(*self.sides)
        self.state, self.reason = "synced", reason

    def adopt_entry(self, entry: RecordEntry, state: State) -> None:
        """Take over an entry of the record, with the state that the record gives it."""
        self.entry = entry
        self.judged_sides = entry.seen
        self.target_before_polish = None
        self.state, self.reason = "synced", Reason.RECORDED
        is_owed = entry.is_debt and state != "synced"
        if is_owed and entry.seen == entry.sides:  # only its place is behind
            self.in_order = False
            self.move = Move(state, Reason.DEBT, on_branch=bool(self.move and self.move.on_branch))
            return
        if is_owed:
            self.state, self.reason = state, Reason.DEBT
        if entry.reordered:
            self.in_order, self.move = False, None

    def keep_only(self, is_kept: Callable[[Block], bool]) -> None:
        """Give up the other blocks to another trail. What is left is no further behind for that."""
        self.set_blocks(tuple(filter(is_kept, self.source)), tuple(filter(is_kept, self.target)))
        if self.state == "synced" or not self.source:
            self.mark_synced(Reason.FIRST_VERSION)
        elif not self.target:
            self.state = "added"
            self.judged_sides = self.sides

    def split_off_target(self) -> "Trail":
        """Leave this trail its source alone, and return a new one for its target."""
        target_trail = Trail.unjudged((), self.target)
        target_trail.entry = RecordEntry((), self.entry.target)
        self.set_side(TARGET, ())
        self.entry = RecordEntry(self.entry.source, ())
        self.judged_sides = _NEVER_JUDGED
        self.in_order, self.move = True, None
        return target_trail

    def absorb(self, other: "Trail") -> None:
        """Take over the blocks and the past of another trail, and its verdict if this one is in sync."""
        self.set_blocks(sort_blocks(self.source + other.source), sort_blocks(self.target + other.target))
        self.entry = RecordEntry(
            self.entry.source + other.entry.source, self.entry.target + other.entry.target
        )
        self.judged_sides = (
            self.judged_sides[SOURCE] + other.judged_sides[SOURCE],
            self.judged_sides[TARGET] + other.judged_sides[TARGET],
        )
        if self.state == "synced":
            self.set_verdict(other.state, other.reason, other.on_branch)
        other.set_blocks((), ())

    def to_verdict(self) -> Verdict:
        """Return the verdict so far. A move counts only where the text itself is in sync."""
        if self.state == "synced" and self.move and self.is_paired:
            state, reason, on_branch = self.move
        else:
            state = self.state
            reason = self.reason
            on_branch = self.on_branch
        is_known = state != "unrecorded" and (self.is_paired or self.entry.source or self.entry.target)
        entry = self.entry if is_known else None
        verdict = Verdict(state, self.source, self.target, entry, reason=reason, on_branch=on_branch)
        return as_debt(verdict) if verdict.debt else verdict


def index_by_block(trails: Iterable[Trail]) -> dict[int, Trail]:
    """Map the `id` of each block to the trail that holds it."""
    owners = {}
    for trail in trails:
        for block in trail.blocks:
            owners[id(block)] = trail
    return owners
