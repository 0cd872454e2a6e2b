"""Carry a record over the versions of a pair, as if each change to a target translated its source."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import NamedTuple

from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.copy_edits import CopyEdit, excused
from twinpage.sync.pairing import paired
from twinpage.sync.record import Record
from twinpage.sync.recording import accepted, accepting
from twinpage.sync.verdicts import STALE, State, Verdict, fingerprints, judge, placed, stale_states

Sides = tuple[Document, Document]


class Version(NamedTuple):
    """The two files after one change."""

    sides: Sides
    continues: bool = False
    """Whether this change and the one before it are one piece of work."""
    on_branch: bool = False


class Replay:
    """`copy_edits` gives those of the pair's source, and is only called when a block is stale.
    The blocks in `alone` are never paired with a counterpart that came later."""

    def __init__(
        self, pair: Pair, copy_edits: Callable[[], Iterable[CopyEdit]] = tuple, alone: Set[str] = frozenset()
    ) -> None:
        self._pair, self._copy_edits, self._alone = pair, copy_edits, alone
        self._behind = stale_states(pair.mode)

    def judge(self, record: Record, sides: Sides) -> list[Verdict]:
        """The verdicts of one net change, from `record` to these files."""
        pair = self._pair
        verdicts = judge(record, sides[0].blocks, sides[1].blocks, pair.languages)
        if all(verdict.state == "synced" for verdict in verdicts):
            return verdicts
        verdicts = paired(verdicts, pair.languages, self._alone)
        if pair.mode.needs_accept or not any(v.state in STALE and not v.debt for v in verdicts):
            return verdicts
        return excused(verdicts, record, self._copy_edits())

    def record(self, verdicts: Sequence[Verdict]) -> Record:
        """The record that accepts all but what is stale."""
        return accepting(verdicts, lambda verdict: verdict.state not in self._behind)

    def over(self, versions: Iterable[Version], start: Record | None = None) -> Record:
        """The record after these versions. With no `start`, the first of them is taken to be in sync."""
        record, at_fork, sides = start, None, None
        written_first: set[str] = set()  # targets edited in this piece of work, whose source may follow
        for sides, continues, on_branch in versions:
            if record is None:
                record = accepted(self._pair, *sides)
                continue
            if on_branch and at_fork is None:
                at_fork = record
            verdicts = self.judge(record, sides)
            if not continues or self._pair.mode.needs_accept:
                written_first.clear()
            for position, verdict in enumerate(verdicts):
                if verdict.state == "edited":
                    written_first.update(fingerprints(verdict.target))
                elif verdict.state == "changed" and written_first.intersection(fingerprints(verdict.target)):
                    written_first.difference_update(fingerprints(verdict.target))
                    verdicts[position] = verdict._replace(state="unrecorded")
            is_loose = start is None and self._needs_aligning(verdicts)
            record = accepted(self._pair, *sides, record) if is_loose else self.record(verdicts)
        if at_fork and record and sides:  # what the branch changed in sum counts, as it does at the gate
            net = [verdict for verdict in self.judge(at_fork, sides) if contradicts(verdict)]
            record = self.record(overruled(self.judge(record, sides), net)) if net else record
        return record or ()

    def _needs_aligning(self, verdicts: Sequence[Verdict]) -> bool:
        """Aligning afresh keeps a mistake from sticking. But it would lose what is stale, and could join a
        target that was written first to its neighbour."""
        if any(v.state in self._behind or (v.state == "edited" and not v.source) for v in verdicts):
            return False
        return not all(len(verdict.source) == len(verdict.target) == 1 for verdict in verdicts)


def contradicts(verdict: Verdict) -> bool:
    """Whether its target is known, by fingerprint, as the translation of a source that is gone."""
    return verdict.state in ("changed", "removed")


def overruled(verdicts: Sequence[Verdict], firm: Sequence[Verdict]) -> list[Verdict]:
    """Two judgements of the same files as one: `firm` for its blocks, and `verdicts` for the rest."""
    taken = {id(block) for verdict in firm for block in verdict.blocks}
    merged = list(firm)
    for verdict in verdicts:
        source, target = (tuple(b for b in side if id(b) not in taken) for side in verdict[1:3])
        if (source, target) == verdict[1:3]:
            merged.append(verdict)
        elif source and verdict.state in STALE:
            state: State = "changed" if target else "added"
            merged.append(Verdict(state, source, target, verdict.entry if target else None))
        elif source or target:
            merged.append(Verdict("synced", source, target))
    return placed(merged)
