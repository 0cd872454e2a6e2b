"""Find the recorded entry of a group in which both sides have changed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from twinpage.sync.record import Record, RecordEntry, Sides
from twinpage.sync.verdicts import Verdict


def find_replaced_entries(record: Record, verdicts: Sequence[Verdict]) -> dict[Verdict, RecordEntry]:
    """Return the entry that each group had before both of its sides changed.

    No fingerprint is left to find it by, so it is the lost entry that stood after the same neighbour.
    """
    lost_after = _group_lost_entries(record, verdicts)
    replaced = {}
    for neighbour, groups in _group_unknown_verdicts(verdicts).items():
        lost = lost_after[neighbour]
        if len(groups) > len(lost):  # those with no source are what the person added
            groups = [group for group in groups if group.source]
        while groups and lost:
            replaced[groups.pop(0)] = lost.pop(0)
    # What is left has moved as well, and is paired in order.
    moved = [verdict for verdict in verdicts if verdict.state == "unrecorded" and verdict not in replaced]
    replaced.update(zip(moved, chain.from_iterable(lost_after.values()), strict=False))
    return replaced


def _group_lost_entries(record: Record, verdicts: Sequence[Verdict]) -> dict[Sides | None, list[RecordEntry]]:
    """Return the paired entries that no verdict has, by the last entry before them that one does have."""
    held = {verdict.entry.sides for verdict in verdicts if verdict.entry}
    lost_after = defaultdict(list)
    neighbour: Sides | None = None
    for entry in record:
        if entry.sides in held:
            neighbour = entry.sides
        elif entry.source and entry.target:
            lost_after[neighbour].append(entry)
    return lost_after


def _group_unknown_verdicts(verdicts: Sequence[Verdict]) -> dict[Sides | None, list[Verdict]]:
    """Return the groups with a target that the record lacks, by the last entry before them."""
    unknown_after = defaultdict(list)
    neighbour: Sides | None = None
    for verdict in verdicts:
        if verdict.entry:
            neighbour = verdict.entry.sides
        elif verdict.target and verdict.state != "synced":
            unknown_after[neighbour].append(verdict)
    return unknown_after
