"""Find the recorded entry of a group in which both sides have changed."""

from collections import defaultdict
from collections.abc import Sequence

from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.trail import Sides
from twinpage.sync.verdicts import Verdict


def find_replaced_entries(record: Record, verdicts: Sequence[Verdict]) -> dict[Verdict, RecordEntry]:
    """Return the entry that each group had before both of its sides changed.

    No fingerprint is left to find it by, so it is the lost entry that stood after the same neighbour.
    """
    held = {_sides(verdict.entry) for verdict in verdicts if verdict.entry}
    lost: dict[Sides | None, list[RecordEntry]] = defaultdict(list)
    neighbour = None
    for entry in record:
        if _sides(entry) in held:
            neighbour = _sides(entry)
        elif entry.source and entry.target:
            lost[neighbour].append(entry)
    unknown: dict[Sides | None, list[Verdict]] = defaultdict(list)
    neighbour = None
    for verdict in verdicts:
        if verdict.entry:
            neighbour = _sides(verdict.entry)
        elif verdict.target and verdict.state != "synced":
            unknown[neighbour].append(verdict)

    found = {}
    for neighbour, groups in unknown.items():
        if len(groups) > len(lost[neighbour]):  # Those with no source are what the person added.
            groups = [group for group in groups if group.source]
        while groups and lost[neighbour]:
            found[groups.pop(0)] = lost[neighbour].pop(0)
    moved = (each for each in verdicts if each.state == "unrecorded" and each not in found)
    elsewhere = (entry for entries in lost.values() for entry in entries)
    return found | dict(zip(moved, elsewhere, strict=False))


def _sides(entry: RecordEntry) -> Sides:
    return entry.source, entry.target
