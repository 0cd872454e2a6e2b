"""A group of blocks as it is followed through the versions of a pair."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry
from twinpage.sync.verdicts import Blocks, Fingerprints, State, Verdict, fingerprints

Sides = tuple[Fingerprints, Fingerprints]
"""A group's source and target, by their fingerprints."""


class Move(NamedTuple):
    """The verdict on a group that one side has moved and the other has not."""

    state: State
    reason: Reason
    on_branch: bool = False


@dataclass(slots=True, eq=False)
class Trail:
    source: Blocks
    target: Blocks
    """In the version that was read last. Set them with `take`."""
    entry: RecordEntry
    """The group as it was when it was last in sync."""
    judged: Sides
    """The group as it was when `state` and `reason` were set."""
    state: State = "synced"
    reason: Reason = Reason.FIRST_VERSION
    on_branch: bool = False
    in_order: bool = True
    """Whether its two sides stand in the same place. If not, that is a fault only where `move` says so."""
    move: Move | None = None
    unpolished: Fingerprints | None = None
    """The target before it was last edited alone. That edit may be a translation that was written first."""
    earlier: tuple[RecordEntry, ...] = ()
    """The earlier sources, each with the translation that it had."""

    sides: Sides = field(init=False)
    """The fingerprints of `source` and `target`."""

    @classmethod
    def of(cls, verdict: Verdict) -> "Trail":
        """Start from what the record says. A group that the record does not hold is yet to be judged."""
        trail = cls.new(verdict.source, verdict.target)
        if verdict.entry:
            trail.hold(verdict.entry, verdict.state)
        if verdict.state == "edited" and trail.state == "synced":  # it may be only a part of that entry
            trail.entry = trail.entry._replace(source=fingerprints(verdict.source))
            trail.judged = trail.entry.seen
        return trail

    @classmethod
    def new(cls, source: Blocks, target: Blocks) -> "Trail":
        return cls(source, target, RecordEntry((), ()), ((), ()))

    def __post_init__(self) -> None:
        self.take(self.source, self.target)

    def take(self, source: Blocks, target: Blocks) -> None:
        self.source, self.target = source, target
        self.sides = fingerprints(source), fingerprints(target)

    @property
    def blocks(self) -> Blocks:
        return self.source + self.target

    @property
    def is_paired(self) -> bool:
        return bool(self.source and self.target)

    @property
    def has_changed(self) -> bool:
        return self.sides != self.judged

    def hold(self, entry: RecordEntry, state: State) -> None:
        """Take over an entry of the record, with the state that the record gives it."""
        self.entry, self.judged, self.unpolished = entry, entry.seen, None
        self.state, self.reason = "synced", Reason.RECORDED
        is_owed = entry.is_debt and state != "synced"
        if is_owed and entry.seen == (entry.source, entry.target):  # only its place is behind
            self.in_order, self.move = (
                False,
                Move(state, Reason.DEBT, bool(self.move and self.move.on_branch)),
            )
            return
        if is_owed:
            self.state, self.reason = state, Reason.DEBT
        if entry.reordered:
            self.in_order, self.move = False, None

    def keep_only(self, is_kept: Callable[[Block], bool]) -> None:
        """Give up the other blocks to another trail. What is left is no further behind for that."""
        self.take(tuple(filter(is_kept, self.source)), tuple(filter(is_kept, self.target)))
        if self.state == "synced" or not self.source:
            self.settle(Reason.FIRST_VERSION)
        elif not self.target:
            self.state, self.judged = "added", self.sides

    def split_off_target(self) -> "Trail":
        """Leave this trail its source alone, and return a new one for its target."""
        other = Trail((), self.target, RecordEntry((), self.entry.target), ((), ()))
        self.take(self.source, ())
        self.entry, self.judged = RecordEntry(self.entry.source, ()), ((), ())
        self.in_order, self.move = True, None
        return other

    def settle(self, reason: Reason) -> None:
        """Take the two sides, as they are now, to be in sync."""
        self.judged = self.sides
        self.entry = RecordEntry(*self.judged)
        self.state, self.reason = "synced", reason
