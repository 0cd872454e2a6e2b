"""Take a person's edits to a target into its record, without vouching for anything else."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from twinpage.markdown.blocks import Block
from twinpage.sync.comparison import Comparison
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import accepting
from twinpage.sync.trail import Sides
from twinpage.sync.verdicts import Verdict, fingerprints


def record_with_hand_edits(comparison: Comparison, only: Collection[Block] | None = None) -> Record:
    """Return the record in which the target's hand edits are reviewed, and all else keeps its state.

    `only` picks edits by a block of either side. Where the source has changed too, the group stays stale,
    with the person's text as its previous translation.

    The edits are those since `comparison.record`. After `Comparer.load` that is the stored record. After
    `compare` it holds what history has settled, to which a change of both sides at once is a translation.
    """
    record, source, target = comparison.record, comparison.source, comparison.target
    if comparison.problem or comparison.origin == "none" or not (source and target):
        return record
    verdicts = match_record(record, source.blocks, target.blocks, comparison.pair.languages)
    replaced = replaced_entries(record, verdicts)

    def is_chosen(verdict: Verdict) -> bool:
        is_edit = verdict.state in ("edited", "unrecorded") and not verdict.debt
        return is_edit and (only is None or any(block in only for block in verdict.blocks))

    def with_old_source(verdict: Verdict) -> Verdict:
        if verdict not in replaced:
            return verdict
        if not is_chosen(verdict):
            return verdict._replace(state="unrecorded", entry=replaced[verdict])
        entry = RecordEntry(replaced[verdict].source, fingerprints(verdict.target))
        return verdict._replace(state="changed" if verdict.source else "removed", entry=entry)

    return accepting(list(map(with_old_source, verdicts)), is_chosen)


def replaced_entries(record: Record, verdicts: Sequence[Verdict]) -> dict[Verdict, RecordEntry]:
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
