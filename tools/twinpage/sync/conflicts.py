"""Resolve a conflict in a record, where git has merged the two pages cleanly."""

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
from twinpage.sync.record import Record, RecordEntry, read_record, record_version, write_record
from twinpage.sync.recording import record_verdicts
from twinpage.sync.trail import Sides


def resolve_record_conflict(merged: Project, fork: Tree, sides: Sequence[Tree], path: str) -> bytes | None:
    """Return a record that has conflict markers in `merged` without them, or None if its page is gone."""
    target = record_target(path)
    if target not in merged.tree.paths and not merged.pages.pairs_of(target):
        return None
    data = merged.tree.read(path)
    try:
        both, ancestor = (read_record(each or write_record(()), path) for each in (data, fork.read(path)))
    except Unreadable:  # the gate says so, as it would without the conflict
        return data
    for pair in merged.pages.pairs_of(target):
        source, translation = merged.pages.document(pair.source), merged.pages.document(target)
        if data and pair.target == target and source and translation:
            both = _with_old_sides_flagged(pair, both, sides, path)
            both = migrate_record(both, record_version(data), source, translation, pair)
            return write_record(_resolved(pair, both, ancestor, source, translation))
    return data and write_record(both)


def _with_old_sides_flagged(pair: Pair, both: Record, sides: Sequence[Tree], path: str) -> Record:
    """A side from before version 3 has no flag `unreviewed`, which must not pass for a review."""
    reviewed: set[Sides] = set()
    unreviewed: set[Sides] = set()
    for side in sides:
        with suppress(Unreadable):
            for entry in read_stored_record(side.read(path) or b"", path, pair.mode):
                (unreviewed if entry.unreviewed else reviewed).add(entry.seen)
    unreviewed -= reviewed
    return tuple(entry._replace(unreviewed=True) if entry.seen in unreviewed else entry for entry in both)


def _resolved(pair: Pair, both: Record, ancestor: Record, source: Document, target: Document) -> Record:
    """Return the record that says of the merged pages what the two sides said together.

    `both` holds the entries of both sides of the conflict, and `ancestor` those from before it.
    """
    present = {block.fingerprint for block in source.blocks + target.blocks}
    entries = _with_halves_joined(both, ancestor)
    fitting: dict[Sides, list[RecordEntry]] = defaultdict(list)
    for entry in entries:
        if present.issuperset(_names(entry)):
            fitting[entry.seen].append(entry)
    taken = {name for alike in fitting.values() for name in _names(alike[0])}
    record = []
    for entry in entries:
        if alike := fitting.get(entry.seen):
            waived = frozenset().union(*(each.waived for each in alike))
            unreviewed = all(each.unreviewed for each in alike)
            best = min(alike, key=lambda each: each.is_debt)
            record.append(best._replace(waived=waived, unreviewed=unreviewed))
        elif taken.isdisjoint(_names(entry)):  # otherwise the other side has a newer word on its blocks
            record.append(entry)
    return record_verdicts(match_record(tuple(record), source.blocks, target.blocks, pair.languages))


def _names(entry: RecordEntry) -> tuple[str, ...]:
    source, target = entry.seen
    return source + target


def _with_halves_joined(both: Record, ancestor: Record) -> list[RecordEntry]:
    """Where one side recorded a new source for an entry, and the other a new target, take both."""
    old = {entry._replace(unreviewed=flag) for entry in ancestor for flag in (False, True)}
    changed = {entry for entry in set(both) - old if entry.source and entry.target}
    old_targets = {entry.source: entry.target for entry in ancestor}
    by_target = {entry.target: entry for entry in both if entry in changed}
    entries = []
    for entry in both:
        other = by_target.get(old_targets.get(entry.source, ())) if entry in changed else None
        if other and other.target != entry.target:
            entry = other._replace(target=entry.target, waived=frozenset(), unreviewed=entry.unreviewed)
        entries.append(entry)
    return entries
