"""Carry an old record over to today's fingerprints, so that each block keeps its verdict.

Each file is read as that version read it. A block that the record holds is replaced there by the blocks that
stand in its place today. What the record holds and the file has lost stays as it is, and so stays stale.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from twinpage.markdown.blocks import Block, Document
from twinpage.messages.errors import Unreadable
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages
from twinpage.sync.matched_file import find_recorded_places
from twinpage.sync.matching import match_record
from twinpage.sync.record import VERSION, Record, RecordEntry, read_record, record_version
from twinpage.sync.verdicts import SOURCE, TARGET, Blocks, Fingerprints, fingerprints

_FIRST_WITH_UNREVIEWED = 3  # the record version that brought the flag
_BEFORE_ALL_ENTRIES = -1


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
    while True:  # first join the entries whose blocks are read as one today
        sources = _MigratedFile(record, SOURCE, old_source, source.blocks)
        targets = _MigratedFile(record, TARGET, old_target, target.blocks)
        continuations = sources.find_continuations() | targets.find_continuations()
        if not continuations:
            return _rewrite_record(record, sources, targets, pair.languages)
        record = _join_entries(record, continuations)


def count_lost_blocks(record: Record, source: Document, target: Document) -> int:
    """Count the blocks that the record saw and that these files lack."""
    present = set(fingerprints(source.blocks + target.blocks))
    lost = 0
    for entry in record:
        lost += sum(fingerprint not in present for fingerprint in entry.seen_fingerprints)
    return lost


@dataclass(frozen=True)
class _MigratedFile:
    """One file in both readings, with its half of the record. Entries go by their number."""

    record: Record
    side: int
    old: Blocks
    """The blocks as the record's version read them."""
    today: Blocks

    @cached_property
    def owners(self) -> dict[Block, int]:
        """The entry of each old block that the record holds."""
        return {block: number for (number, _), block in self._block_at.items()}

    @cached_property
    def unseen(self) -> list[Block]:
        """Today's blocks in places where the old reading saw nothing."""
        return [block for block, old_blocks in self._overlaps if not old_blocks]

    def find_continuations(self) -> set[int]:
        """Return the entries that share one of today's blocks with the entry before them."""
        continuations: set[int] = set()
        for _, old_blocks in self._overlaps:
            numbers = {self.owners[old] for old in old_blocks if old in self.owners}
            continuations.update(number for number in numbers if number - 1 in numbers)
        return continuations

    def is_whole(self, number: int) -> bool:
        """Say whether the file still has all the blocks of an entry."""
        return len(self.old_blocks_of(number)) == len(self.record[number].seen[self.side])

    def old_blocks_of(self, number: int) -> list[Block]:
        """Return those blocks of an entry that the file still has, in the old reading."""
        places = [(number, index) for index in range(len(self.record[number].seen[self.side]))]
        return [self._block_at[place] for place in places if place in self._block_at]

    def heirs_of(self, old_blocks: Iterable[Block]) -> Blocks:
        """Return the blocks that stand today in the place of these."""
        heirs: list[Block] = []
        for old in old_blocks:
            heirs += self._heirs[old.start]
        return tuple(heirs)

    def rewrite_side(self, number: int) -> Fingerprints:
        """Return this side of an entry in today's fingerprints. A block that is gone keeps its old one."""
        rewritten: list[str] = []
        for index, fingerprint in enumerate(self.record[number].seen[self.side]):
            if old := self._block_at.get((number, index)):
                rewritten += fingerprints(self.heirs_of([old]))
            else:
                rewritten.append(fingerprint)
        return tuple(rewritten)

    def find_entry_before(self, block: Block) -> int:
        """Return the entry of the last recorded block that stands before this one."""
        blocks_before = bisect_left(self._starts_and_owners, (block.start, _BEFORE_ALL_ENTRIES))
        if not blocks_before:
            return _BEFORE_ALL_ENTRIES
        _, number = self._starts_and_owners[blocks_before - 1]
        return number

    @cached_property
    def _block_at(self) -> dict[tuple[int, int], Block]:
        """The old blocks that the record holds, by their entry and their index in it."""
        places = find_recorded_places(self.record, self.side, self.old)
        return {place: self.old[position] for position, place in places.items()}

    @cached_property
    def _starts_and_owners(self) -> list[tuple[int, int]]:
        return sorted((block.start, number) for block, number in self.owners.items())

    @cached_property
    def _overlaps(self) -> list[tuple[Block, Blocks]]:
        """Each of today's blocks, with the old ones that share bytes of the file with it."""
        starts = [block.start for block in self.old]
        ends = [block.end for block in self.old]
        overlaps = []
        for block in self.today:
            overlaps.append(
                (block, self.old[bisect_left(ends, block.start) : bisect_right(starts, block.end)])
            )
        return overlaps

    @cached_property
    def _heirs(self) -> defaultdict[int, list[Block]]:
        """Today's blocks, by the start of the old block whose verdict they take."""
        heirs = defaultdict(list)
        for block, old_blocks in self._overlaps:
            if old_blocks:
                # A block made of several old ones is stale if any of them is, so prefer an unrecorded one.
                unrecorded = [old for old in old_blocks if old not in self.owners]
                heirs[(unrecorded or old_blocks)[0].start].append(block)
        return heirs


def _drop_invalid_front_matter(record: Record, source: Document, target: Document) -> Record:
    """Take out the values that version 2 read from it line by line, which would now count as removed."""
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


def _rewrite_record(
    record: Record, sources: _MigratedFile, targets: _MigratedFile, languages: Languages
) -> Record:
    """Return each entry in today's fingerprints, split if its blocks are, with new entries in between."""
    added_after = defaultdict(list)
    for entry, group in _find_unlisted_groups(record, sources, targets, languages):
        if group.source:
            added_after[sources.find_entry_before(group.source[0])].append(entry)
        else:
            added_after[targets.find_entry_before(group.target[0])].append(entry)
    entries = added_after[_BEFORE_ALL_ENTRIES]
    for number, entry in enumerate(record):
        if sources.is_whole(number) and targets.is_whole(number) and not entry.is_debt:
            source = sources.heirs_of(sources.old_blocks_of(number))
            target = targets.heirs_of(targets.old_blocks_of(number))
            was_split = len(source) > len(entry.source) and len(target) > len(entry.target)
            groups = align(source, target, languages) if was_split else [Group(source, target)]
            entries += [_replace_blocks(entry, group) for group in groups]
        else:
            entries.append(_replace_seen(entry, sources.rewrite_side(number), targets.rewrite_side(number)))
        entries += added_after[number]
    return tuple(entry for entry in entries if entry.source or entry.target or entry.debt or entry.ahead)


def _find_unlisted_groups(
    record: Record, sources: _MigratedFile, targets: _MigratedFile, languages: Languages
) -> Iterator[tuple[RecordEntry, Group]]:
    """Yield what was in sync without an entry of its own: unseen blocks, and copies of a recorded pair."""
    if sources.unseen or targets.unseen:
        is_generated = any(entry.unreviewed for entry in record)
        for group in align(sources.unseen, targets.unseen, languages):
            unreviewed = is_generated and bool(group.source and group.target)
            yield _replace_blocks(RecordEntry((), (), unreviewed=unreviewed), group), group
    if len(sources.owners) == len(sources.old) and len(targets.owners) == len(targets.old):
        return
    for verdict in match_record(record, sources.old, targets.old, languages):
        is_copy = not (sources.owners.keys() & verdict.source or targets.owners.keys() & verdict.target)
        group = Group(sources.heirs_of(verdict.source), targets.heirs_of(verdict.target))
        if verdict.state == "synced" and verdict.entry and is_copy and (group.source or group.target):
            yield _replace_blocks(verdict.entry, group), group


def _replace_blocks(entry: RecordEntry, group: Group) -> RecordEntry:
    source = fingerprints(group.source)
    target = fingerprints(group.target)
    return entry._replace(source=source, target=target, unreviewed=entry.unreviewed and source != target)


def _replace_seen(entry: RecordEntry, source: Fingerprints, target: Fingerprints) -> RecordEntry:
    """Replace what an entry saw. Debt keeps the earlier text that it was recorded with."""
    entry = entry._replace(source=source) if entry.debt is None else entry._replace(debt=source)
    return entry._replace(target=target) if entry.ahead is None else entry._replace(ahead=target)
