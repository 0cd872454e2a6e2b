"""Carry an old record over to today's fingerprints, so that each block keeps its verdict.

Each file is read as that version read it. A block that the record holds is replaced there by the blocks that
stand in its place today. What the record holds and the file has lost stays as it is, and so stays stale.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from steadyhand.text.matching import match_equal_values
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.errors import Unreadable
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.matching import match_record
from twinpage.sync.record import VERSION, Record, RecordEntry, read_record, record_version
from twinpage.sync.verdicts import Blocks, fingerprints

_Readings = tuple[Blocks, Blocks]
"""The blocks of one file as they were read then, and as they are read today."""


def read_stored_record(data: bytes, path: str, mode: Mode) -> Record:
    """Read a record, in the fingerprints of its own version.

    Before version 3 none said who wrote a block. In a generated page, all but the copies came from answers.
    """
    record = read_record(data, path)
    if not mode.owns_target or record_version(data) >= 3:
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
        record = _without_invalid_front_matter(record, source, target)
    if not count_lost_blocks(record, source, target) and _size(record) == len(source.blocks) + len(
        target.blocks
    ):
        return record
    from twinpage.markdown.parse.parser import earlier_blocks

    try:
        old = (
            earlier_blocks(source.text, pair.source, version),
            earlier_blocks(target.text, pair.target, version),
        )
    except Unreadable:  # that version could not read the page, so it had no verdicts
        return record
    if all(
        fingerprints(then) == fingerprints(now.blocks)
        for then, now in zip(old, (source, target), strict=True)
    ):
        return record
    return _reread(record, (old[0], source.blocks), (old[1], target.blocks), pair.languages)


def count_lost_blocks(record: Record, source: Document, target: Document) -> int:
    """Count the blocks that the record saw and that these files lack."""
    present = set(fingerprints(source.blocks + target.blocks))
    return sum(value not in present for entry in record for value in _flat(entry.seen))


def _size(record: Record) -> int:
    return sum(len(side) for entry in record for side in entry.seen)


def _without_invalid_front_matter(record: Record, source: Document, target: Document) -> Record:
    """Take out the values that were read from it line by line, which would otherwise count as removed."""
    from twinpage.markdown.parse.parser import version_2_front_matter

    def without_values(names: tuple[str, ...], values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name not in values)

    here, there = (
        fingerprints(version_2_front_matter(page.text)) if page.front_matter_fault else ()
        for page in (source, target)
    )
    entries = []
    for entry in record:
        entry = entry._replace(
            source=without_values(entry.source, here),
            target=without_values(entry.target, there),
            debt=entry.debt and without_values(entry.debt, here),
        )
        if entry.source or entry.target:
            entries.append(entry)
    return tuple(entries)


def _reread(
    record: Record, source: _Readings, target: _Readings, languages: tuple[Language, Language]
) -> Record:
    last = [n for n, entry in enumerate(record) if entry.reordered]
    here = _MigratedFile(*source, [entry.seen[0] for entry in record], ())
    there = _MigratedFile(*target, [entry.seen[1] for entry in record], last)
    if continued := here.continued | there.continued:
        return _reread(_fused(record, continued), source, target, languages)
    extra = defaultdict(list)
    for entry, group in _unlisted(record, here, there, languages):
        extra[here.entry_before(group.source) if group.source else there.entry_before(group.target)].append(
            entry
        )
    entries = extra[-1]
    for n, entry in enumerate(record):
        if here.is_whole(n) and there.is_whole(n) and not entry.is_debt:
            group = Group(here.today(here.found[n]), there.today(there.found[n]))
            was_split = len(group.source) > len(entry.source) and len(group.target) > len(entry.target)
            groups = align(group.source, group.target, languages, set()) if was_split else [group]
            entries += (_holding(entry, each) for each in groups)
        else:
            entries.append(_having_seen(entry, here.rewritten(n), there.rewritten(n)))
        entries += extra[n]
    return tuple(entry for entry in entries if entry.source or entry.target or entry.debt or entry.ahead)


def _flat(sides: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(value for side in sides for value in side)


def _fused(record: Record, continued: set[int]) -> Record:
    """The record with each of these entries joined to the one before it."""
    entries: list[RecordEntry] = []
    for n, entry in enumerate(record):
        if n in continued:
            last = entries.pop()
            both = last, entry
            entry = last._replace(
                source=last.source + entry.source,
                target=last.target + entry.target,
                waived=last.waived | entry.waived,
                unreviewed=last.unreviewed or entry.unreviewed,
                debt=None if last.debt is entry.debt is None else _flat(each.seen[0] for each in both),
                ahead=None if last.ahead is entry.ahead is None else _flat(each.seen[1] for each in both),
            )
            entry = entry if entry.debt is None else entry._replace(target=entry.seen[1], ahead=None)
        entries.append(entry)
    return tuple(entries)


def _having_seen(entry: RecordEntry, source: tuple[str, ...], target: tuple[str, ...]) -> RecordEntry:
    """Debt keeps the earlier text that it was recorded with."""
    entry = entry._replace(source=source) if entry.debt is None else entry._replace(debt=source)
    return entry._replace(target=target) if entry.ahead is None else entry._replace(ahead=target)


def _holding(entry: RecordEntry, group: Group) -> RecordEntry:
    source, target = fingerprints(group.source), fingerprints(group.target)
    return entry._replace(source=source, target=target, unreviewed=entry.unreviewed and source != target)


class _MigratedFile:
    """One file in both readings, matched to its half of the record. Entries go by their number."""

    def __init__(
        self, old: Blocks, today: Blocks, recorded: list[tuple[str, ...]], last: Sequence[int]
    ) -> None:
        self.old, self._recorded = old, recorded
        order = [*sorted(set(range(len(recorded))).difference(last)), *last]
        slots = [(n, place) for n in order for place in range(len(recorded[n]))]
        matches = match_equal_values([recorded[n][place] for n, place in slots], fingerprints(self.old))
        self._matched = {slots[slot]: self.old[position] for slot, position in matches.items()}
        self.found: list[list[Block]] = [[] for _ in recorded]
        """For each entry, its blocks that are still there."""
        for (n, _), block in sorted(self._matched.items()):
            self.found[n].append(block)
        self._owners = sorted((block.start, n) for (n, _), block in self._matched.items())
        self.held = {block: n for (n, _), block in self._matched.items()}
        self.continued: set[int] = set()
        """The entries that share one of today's blocks with the entry before them."""
        self._heirs: dict[int, list[Block]] = defaultdict(list)
        self.unseen: list[Block] = []
        """Today's blocks in places where the old reading saw nothing."""
        starts, ends = [block.start for block in self.old], [block.end for block in self.old]
        for block in today:
            if under := self.old[bisect_left(ends, block.start) : bisect_right(starts, block.end)]:
                owners = {self.held[old] for old in under if old in self.held}
                self.continued.update(n for n in owners if n - 1 in owners)
                # A block made of several old ones is as stale as the stalest of them.
                self._heirs[next((old for old in under if old not in self.held), under[0]).start].append(
                    block
                )
            else:
                self.unseen.append(block)

    def is_whole(self, n: int) -> bool:
        return len(self.found[n]) == len(self._recorded[n])

    def today(self, old: Iterable[Block]) -> tuple[Block, ...]:
        return tuple(heir for block in old for heir in self._heirs[block.start])

    def rewritten(self, n: int) -> tuple[str, ...]:
        found = ((value, self._matched.get((n, place))) for place, value in enumerate(self._recorded[n]))
        return _flat(fingerprints(self.today([block])) if block else (value,) for value, block in found)

    def entry_before(self, blocks: Sequence[Block]) -> int:
        before = bisect_left(self._owners, (blocks[0].start, -1))
        return self._owners[before - 1][1] if before else -1


def _unlisted(
    record: Record, here: _MigratedFile, there: _MigratedFile, languages: tuple[Language, Language]
) -> Iterator[tuple[RecordEntry, Group]]:
    """What was in sync without an entry of its own: unseen blocks, and copies of a recorded pair."""
    if here.unseen or there.unseen:
        is_generated = any(entry.unreviewed for entry in record)
        for group in align(here.unseen, there.unseen, languages, set()):
            unreviewed = is_generated and bool(group.source and group.target)
            yield _holding(RecordEntry((), (), unreviewed=unreviewed), group), group
    if len(here.held) == len(here.old) and len(there.held) == len(there.old):
        return
    for verdict in match_record(record, here.old, there.old, languages):
        is_copy = not (here.held.keys() & verdict.source or there.held.keys() & verdict.target)
        group = Group(here.today(verdict.source), there.today(verdict.target))
        if verdict.state == "synced" and verdict.entry and is_copy and (group.source or group.target):
            yield _holding(verdict.entry, group), group
