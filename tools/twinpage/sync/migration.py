"""Carry an old record over to today's fingerprints, so that each block keeps its verdict.

A record names blocks by their fingerprints. When a new version of twinpage cuts a page into other blocks, an
untouched page would look changed. So each file is parsed twice, as the record's version did and as today's
does, and each old block in the record is replaced by those that stand in its place (see `reread_file.py`):

    in the page                 version 1 read    today reads    so the record
    an alert with a title       one block         two blocks     has its entry split in two
    a comment with a gap in it  two blocks        one block      has its two entries joined
    a multi-line TOML value     nothing           one block      gains an entry

What the record holds and the file has lost keeps its old fingerprint, and so a stale block stays stale.
"""

from collections import defaultdict
from collections.abc import Set

from twinpage.markdown.blocks import Document
from twinpage.messages.errors import Unreadable
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages
from twinpage.sync.matching import match_record
from twinpage.sync.record import VERSION, Record, RecordEntry, read_record, record_version
from twinpage.sync.reread_file import BEFORE_ALL_ENTRIES, RereadFile
from twinpage.sync.verdicts import SOURCE, TARGET, Fingerprints, fingerprints

_FIRST_WITH_UNREVIEWED = 3  # the record version that brought the flag


def read_stored_record(data: bytes, path: str, mode: Mode) -> Record:
    """Read a record, in the fingerprints of its own version.

    Before version 3 none said who wrote a block. In a generated page, all but the copies came from answers.
    """
    record = read_record(data, path)
    if not mode.owns_target or record_version(data) >= _FIRST_WITH_UNREVIEWED:
        return record
    entries = []
    for entry in record:
        is_translation = bool(entry.source and entry.target) and entry.source != entry.target
        entries.append(entry._replace(unreviewed=is_translation))
    return tuple(entries)


def migrate_record(record: Record, version: int, source: Document, target: Document, pair: Pair) -> Record:
    """Return the record in the fingerprints that these two files have today."""
    if version >= VERSION:
        return record
    if version == 2 and (source.front_matter_fault or target.front_matter_fault):
        record = _drop_invalid_front_matter(record, source, target)
    recorded_blocks = sum(len(entry.seen_fingerprints) for entry in record)
    blocks_today = len(source.blocks) + len(target.blocks)
    if recorded_blocks == blocks_today and not count_lost_blocks(record, source, target):
        return record  # it fits today's reading as it is
    from twinpage.markdown.parse.parser import earlier_blocks

    try:
        old_source = earlier_blocks(source.text, pair.source, version)
        old_target = earlier_blocks(target.text, pair.target, version)
    except Unreadable:  # that version could not read the page, so it had no verdicts
        return record
    is_source_same = fingerprints(old_source) == fingerprints(source.blocks)
    if is_source_same and fingerprints(old_target) == fingerprints(target.blocks):
        return record
    # Join the entries whose blocks are read as one today. That renumbers the entries, so then start again.
    while True:
        sources = RereadFile(record, SOURCE, old_source, source.blocks)
        targets = RereadFile(record, TARGET, old_target, target.blocks)
        continuations = sources.find_continuations() | targets.find_continuations()
        if not continuations:
            break
        record = _join_entries(record, continuations)
    return _rewrite_record(record, sources, targets, pair.languages)


def count_lost_blocks(record: Record, source: Document, target: Document) -> int:
    """Count the blocks that the record saw and that these files lack."""
    present = set(fingerprints(source.blocks + target.blocks))
    lost = 0
    for entry in record:
        lost += sum(fingerprint not in present for fingerprint in entry.seen_fingerprints)
    return lost


def _drop_invalid_front_matter(record: Record, source: Document, target: Document) -> Record:
    """Drop the values that version 2 read from invalid front matter. Today they would count as removed."""
    from twinpage.markdown.parse.parser import version_2_front_matter

    def drop_values(side: Fingerprints, values: Fingerprints) -> Fingerprints:
        return tuple(fingerprint for fingerprint in side if fingerprint not in values)

    source_values = fingerprints(version_2_front_matter(source.text)) if source.front_matter_fault else ()
    target_values = fingerprints(version_2_front_matter(target.text)) if target.front_matter_fault else ()
    entries = []
    for entry in record:
        entry = entry._replace(
            source=drop_values(entry.source, source_values),
            target=drop_values(entry.target, target_values),
            debt=None if entry.debt is None else drop_values(entry.debt, source_values),
        )
        if entry.source or entry.target:
            entries.append(entry)
    return tuple(entries)


def _join_entries(record: Record, continuations: Set[int]) -> Record:
    """Return the record with each of these entries joined to the one before it."""
    entries: list[RecordEntry] = []
    for number, entry in enumerate(record):
        if number in continuations:
            entry = _join_two(entries.pop(), entry)
        entries.append(entry)
    return tuple(entries)


def _join_two(first: RecordEntry, second: RecordEntry) -> RecordEntry:
    """Return one entry with the blocks of both. It is debt if either of them is."""
    joined = first._replace(
        source=first.source + second.source,
        target=first.target + second.target,
        waived=first.waived | second.waived,
        unreviewed=first.unreviewed or second.unreviewed,
    )
    seen_source = first.seen[SOURCE] + second.seen[SOURCE]
    seen_target = first.seen[TARGET] + second.seen[TARGET]
    if first.debt is not None or second.debt is not None:  # an entry cannot be behind both ways
        return joined._replace(target=seen_target, debt=seen_source, ahead=None)
    if first.ahead is not None or second.ahead is not None:
        return joined._replace(ahead=seen_target)
    return joined


def _rewrite_record(record: Record, sources: RereadFile, targets: RereadFile, languages: Languages) -> Record:
    """Return the record in today's fingerprints, with a new entry for each group that needs one."""
    added_after = defaultdict(list)
    new_groups = _pair_unseen_blocks(record, sources, targets, languages)
    new_groups += _find_copied_pairs(record, sources, targets, languages)
    for entry, group in new_groups:
        if group.source:
            number = sources.find_entry_before(group.source[0])
        else:
            number = targets.find_entry_before(group.target[0])
        added_after[number].append(_replace_blocks(entry, group))

    entries = added_after[BEFORE_ALL_ENTRIES]
    for number, entry in enumerate(record):
        entries += _rewrite_entry(entry, number, sources, targets, languages)
        entries += added_after[number]
    return tuple(entry for entry in entries if entry.source or entry.target or entry.debt or entry.ahead)


def _rewrite_entry(
    entry: RecordEntry, number: int, sources: RereadFile, targets: RereadFile, languages: Languages
) -> list[RecordEntry]:
    """Return an entry in today's fingerprints. One that is in sync is split if both of its sides were."""
    is_in_sync = sources.is_whole(number) and targets.is_whole(number) and not entry.is_debt
    if not is_in_sync:
        return [_replace_seen(entry, sources.rewrite_side(number), targets.rewrite_side(number))]
    source = sources.successors_of(sources.old_blocks_of(number))
    target = targets.successors_of(targets.old_blocks_of(number))
    was_split = len(source) > len(entry.source) and len(target) > len(entry.target)
    groups = align(source, target, languages) if was_split else [Group(source, target)]
    return [_replace_blocks(entry, group) for group in groups]


def _pair_unseen_blocks(
    record: Record, sources: RereadFile, targets: RereadFile, languages: Languages
) -> list[tuple[RecordEntry, Group]]:
    """Group the blocks that the old version did not read, each with a blank entry. They count as in sync."""
    if not (sources.unseen or targets.unseen):
        return []
    is_generated = any(entry.unreviewed for entry in record)
    groups = []
    for group in align(sources.unseen, targets.unseen, languages):
        unreviewed = is_generated and bool(group.source and group.target)
        groups.append((RecordEntry((), (), unreviewed=unreviewed), group))
    return groups


def _find_copied_pairs(
    record: Record, sources: RereadFile, targets: RereadFile, languages: Languages
) -> list[tuple[RecordEntry, Group]]:
    """Return the groups that were in sync only as copies of a recorded pair, each with that pair's entry.

    Today such a copy may have other fingerprints than its original, so it needs an entry of its own.
    """
    if len(sources.entry_of) == len(sources.old) and len(targets.entry_of) == len(targets.old):
        return []  # every block has an entry of its own
    copies = []
    for verdict in match_record(record, sources.old, targets.old, languages):
        has_own_entry = sources.entry_of.keys() & verdict.source or targets.entry_of.keys() & verdict.target
        if verdict.state == "synced" and verdict.entry and not has_own_entry:
            group = Group(sources.successors_of(verdict.source), targets.successors_of(verdict.target))
            if group.source or group.target:
                copies.append((verdict.entry, group))
    return copies


def _replace_blocks(entry: RecordEntry, group: Group) -> RecordEntry:
    """Return the entry with this group's fingerprints. A mere copy of the source needs no review."""
    source = fingerprints(group.source)
    target = fingerprints(group.target)
    return entry._replace(source=source, target=target, unreviewed=entry.unreviewed and source != target)


def _replace_seen(entry: RecordEntry, source: Fingerprints, target: Fingerprints) -> RecordEntry:
    """Replace what an entry saw. Debt keeps the earlier text that it was recorded with."""
    entry = entry._replace(source=source) if entry.debt is None else entry._replace(debt=source)
    return entry._replace(target=target) if entry.ahead is None else entry._replace(ahead=target)
