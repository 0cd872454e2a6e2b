"""Resolve a conflict in a record, where git has merged the two pages cleanly.

A record with conflict markers reads as the entries of both sides of the merge. Those that describe the merged
pages are kept. In this module, a *side* is a side of the merge, and not of a pair.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from twinpage.markdown.blocks import Document
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair, record_target
from twinpage.project.project import Project
from twinpage.project.tree import Tree
from twinpage.sync.matching import match_record
from twinpage.sync.migration import migrate_record, read_stored_record
from twinpage.sync.record import Record, RecordEntry, Sides, read_record, record_version, write_record
from twinpage.sync.recording import record_verdicts
from twinpage.sync.verdicts import fingerprints


def resolve_record_conflict(merged: Project, fork: Tree, sides: Sequence[Tree], path: str) -> bytes | None:
    """Return the record at `path`, which has conflict markers in `merged`, without them.

    Return None if its page is gone. `sides` are the two trees that were merged, and `fork` is their ancestor.
    """
    target = record_target(path)
    if target not in merged.tree.paths and not merged.pages.pairs_of(target):
        return None
    data = merged.tree.read(path)
    empty = write_record(())
    try:
        both_sides = read_record(data or empty, path)
        ancestor = read_record(fork.read(path) or empty, path)
    except Unreadable:  # the gate says so, as it would without the conflict
        return data
    if not data:
        return data
    for pair in merged.pages.pairs_of(target):
        source = merged.pages.document(pair.source)
        translation = merged.pages.document(target)
        if pair.target == target and source and translation:
            both_sides = _flag_unreviewed_of_old_sides(pair, both_sides, sides, path)
            both_sides = migrate_record(both_sides, record_version(data), source, translation, pair)
            return write_record(_merge_entries(pair, both_sides, ancestor, source, translation))
    return write_record(both_sides)


def _flag_unreviewed_of_old_sides(pair: Pair, both_sides: Record, sides: Sequence[Tree], path: str) -> Record:
    """Flag each entry that a side holds as unreviewed, and that no side holds as reviewed.

    A record from before version 3 has no such flag, so the merged text cannot show this.
    """
    reviewed: set[Sides] = set()
    unreviewed: set[Sides] = set()
    for side in sides:
        with suppress(Unreadable):
            for entry in read_stored_record(side.read(path) or b"", path, pair.mode):
                if entry.unreviewed:
                    unreviewed.add(entry.seen)
                else:
                    reviewed.add(entry.seen)
    unreviewed -= reviewed
    flagged = []
    for entry in both_sides:
        flagged.append(entry._replace(unreviewed=True) if entry.seen in unreviewed else entry)
    return tuple(flagged)


def _merge_entries(
    pair: Pair, both_sides: Record, ancestor: Record, source: Document, target: Document
) -> Record:
    """Return the record that says of the merged pages what the two sides of the conflict said together."""
    present = set(fingerprints(source.blocks + target.blocks))
    entries = _join_halves(both_sides, ancestor)
    # The entries whose blocks are all in the merged pages. Both sides may have one for the same blocks.
    current: dict[Sides, list[RecordEntry]] = defaultdict(list)
    covered: set[str] = set()
    for entry in entries:
        if present.issuperset(entry.seen_fingerprints):
            current[entry.seen].append(entry)
            covered.update(entry.seen_fingerprints)
    record = []
    for entry in entries:
        if entry.seen in current:
            record.append(_combine(current[entry.seen]))
        elif covered.isdisjoint(entry.seen_fingerprints):  # otherwise the other side has a newer entry
            record.append(entry)
    return record_verdicts(match_record(tuple(record), source.blocks, target.blocks, pair.languages))


def _combine(entries: Sequence[RecordEntry]) -> RecordEntry:
    """Make one of several entries for the same blocks. A waiver, a review or a paid debt in any one holds."""
    waived = frozenset().union(*(entry.waived for entry in entries))
    unreviewed = all(entry.unreviewed for entry in entries)
    best = min(entries, key=lambda entry: entry.is_debt)
    return best._replace(waived=waived, unreviewed=unreviewed)


def _join_halves(both_sides: Record, ancestor: Record) -> list[RecordEntry]:
    """Where one side recorded a new source for an entry, and the other a new target, take both.

    If the ancestor has `A = a`, one side `B = a` and the other `A = b`, the merged pages hold B and b. So
    `A = b` becomes `B = b`.
    """
    old = {entry._replace(unreviewed=False) for entry in ancestor}
    old_target_of = {entry.source: entry.target for entry in ancestor}

    def is_changed(entry: RecordEntry) -> bool:
        return bool(entry.source and entry.target) and entry._replace(unreviewed=False) not in old

    changed_by_target = {entry.target: entry for entry in both_sides if is_changed(entry)}
    entries = []
    for entry in both_sides:
        with_new_source = changed_by_target.get(old_target_of.get(entry.source, ()))
        if is_changed(entry) and with_new_source and with_new_source.target != entry.target:
            entry = with_new_source._replace(
                target=entry.target, waived=frozenset(), unreviewed=entry.unreviewed
            )
        entries.append(entry)
    return entries
