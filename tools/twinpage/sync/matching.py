"""Match one version of a pair to its record.

Each side is first matched to the record by fingerprint, which is exact. An entry is whole if both files still
have all its blocks, and the whole entries that are in order are anchors. Only the blocks left over between
two anchors are aligned across languages, so a better aligner can never turn an old record stale.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages
from twinpage.sync.matched_file import MatchedFile
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry, Sides, known_pairs
from twinpage.sync.verdicts import (
    SOURCE,
    TARGET,
    Blocks,
    State,
    Verdict,
    add_local_verdicts,
    fingerprints,
    locate_and_sort,
    without_local,
)

_REASON_BY_STATE: dict[State, Reason] = {"edited": Reason.TARGET_ALONE, "unrecorded": Reason.BOTH_SIDES}


def match_record(record: Record, source: Blocks, target: Blocks, languages: Languages) -> list[Verdict]:
    """Say what the record alone knows of each group, in the order of the source."""
    shared_source = without_local(source)
    shared_target = without_local(target)
    verdicts = _judge_if_simple(record, shared_source, shared_target)
    if verdicts is None:
        verdicts = _RecordMatch.of(record, shared_source, shared_target).judge_all(languages)
        verdicts = locate_and_sort([_add_reason(verdict) for verdict in verdicts])
        verdicts = mark_unreviewed(verdicts, record, shared_target)
    return add_local_verdicts(verdicts, source, target)


def match_whole_entries(record: Record, source: Blocks, target: Blocks) -> list[Verdict]:
    """Judge only those groups whose blocks are all as they were recorded. Nothing is aligned."""
    match = _RecordMatch.of(record, without_local(source), without_local(target))
    return [_add_reason(verdict) for verdict in match.judge_whole_entries()]


def mark_unreviewed(verdicts: list[Verdict], record: Record, target: Blocks) -> list[Verdict]:
    """Mark each group that has a target block which the record holds as unreviewed.

    The flag goes with the block's text, whatever has become of its source, and so an edit ends it.
    """
    unreviewed: set[str] = set()
    for entry in record:
        if entry.unreviewed:
            unreviewed.update(entry.seen[TARGET])
    if not unreviewed:
        return verdicts
    targets = MatchedFile.match(record, TARGET, target)

    def is_unreviewed(block: Block) -> bool:
        owner = targets.owner(block)  # tells equal blocks apart
        return block.fingerprint in unreviewed if owner is None else record[owner].unreviewed

    marked = []
    for verdict in verdicts:
        marked.append(verdict.as_unreviewed() if any(map(is_unreviewed, verdict.target)) else verdict)
    return marked


def _judge_if_simple(record: Record, source: Blocks, target: Blocks) -> list[Verdict] | None:
    """Take a short cut for a page with no translation, or for files that match their record one to one."""
    verdicts = []
    if not record and not target:
        for block in source:
            verdicts.append(
                Verdict("added", (block,), (), source_line=block.line, reason=Reason.SOURCE_ALONE)
            )
        return verdicts
    if not len(record) == len(source) == len(target):
        return None
    for entry, original, translation in zip(record, source, target, strict=True):
        is_same = entry.source == (original.fingerprint,) and entry.target == (translation.fingerprint,)
        if entry.is_debt or not is_same:
            return None
        verdict = Verdict(
            "synced",
            (original,),
            (translation,),
            entry,
            source_line=original.line,
            target_line=translation.line,
            unreviewed=entry.unreviewed,
        )
        verdicts.append(verdict)
    return verdicts


def _add_reason(verdict: Verdict) -> Verdict:
    if verdict.state == "synced":
        return verdict
    entry = verdict.entry
    if entry and entry.is_debt and entry.seen == (fingerprints(verdict.source), fingerprints(verdict.target)):
        return verdict._replace(reason=Reason.DEBT)
    return verdict._replace(reason=_REASON_BY_STATE.get(verdict.state, Reason.SOURCE_ALONE))


def _state_of_whole_entry(entry: RecordEntry, is_target_in_order: bool) -> State:
    """Return the state of a group that is as its entry saw it: in sync, unless it was recorded as debt.

    Debt with the same text as when it was in sync stands for a move, and ends when the order is mended.
    """
    if entry.ahead is not None:
        return "synced" if entry.ahead == entry.target and is_target_in_order else "edited"
    if entry.debt is None:
        return "synced"
    if entry.debt == entry.source:
        return "synced" if is_target_in_order and entry.target else "moved"
    if not entry.debt:
        return "removed"
    return "changed" if entry.target else "added"


@dataclass(frozen=True)
class _RecordMatch:
    """Both files of a pair, matched to their record. Entries go by their number."""

    record: Record
    sources: MatchedFile
    targets: MatchedFile

    @classmethod
    def of(cls, record: Record, source: Blocks, target: Blocks) -> "_RecordMatch":
        return cls(
            record, MatchedFile.match(record, SOURCE, source), MatchedFile.match(record, TARGET, target)
        )

    def judge_whole_entries(self) -> list[Verdict]:
        """Judge the entries that have all their blocks. One that is no anchor has moved on one side."""
        out_of_order = set(self._paired).difference(self._anchors)
        target_positions = [self.targets.positions[number] for number in self._whole]
        target_starts = [positions[0] for positions in target_positions if positions]
        is_target_in_order = all(start < following for start, following in pairwise(target_starts))
        verdicts = []
        for number in self._whole:
            entry = self.record[number]
            if number in out_of_order:
                state: State = "moved" if self.sources.is_shuffled else "edited"
            else:
                state = _state_of_whole_entry(entry, is_target_in_order)
            verdicts.append(
                Verdict(state, self.sources.blocks_of(number), self.targets.blocks_of(number), entry)
            )
        return verdicts

    def judge_all(self, languages: Languages) -> list[Verdict]:
        """Judge the whole entries, and then the blocks that are left over in each gap between anchors."""
        anchors = self._anchors
        if any(entry.reordered for entry in self.record):
            # A changed item's counterpart may be anywhere in its list.
            anchors = [number for number in anchors if not self._is_item_or_row(number)]
        source_gaps = self.sources.find_leftovers(self._whole, anchors)
        target_gaps = self.targets.find_leftovers(self._whole, anchors)
        verdicts = self.judge_whole_entries()
        for gap in sorted(source_gaps.keys() | target_gaps.keys()):
            verdicts += self._judge_gap(source_gaps[gap], target_gaps[gap], languages)
        return self._join_moved_and_edited(verdicts)

    @cached_property
    def _whole(self) -> list[int]:
        whole_in_source = filter(self.sources.is_whole, range(len(self.record)))
        return [number for number in whole_in_source if self.targets.is_whole(number)]

    @cached_property
    def _paired(self) -> list[int]:
        """The whole entries whose two sides should stand in the same place, in the order of the source."""
        paired = []
        for number in self._whole:
            has_both_sides = self.sources.positions[number] and self.targets.positions[number]
            if has_both_sides and not self.record[number].reordered:
                paired.append(number)
        return sorted(paired, key=lambda number: self.sources.positions[number][0])

    @cached_property
    def _anchors(self) -> list[int]:
        """As many of `_paired` as are in the order of the target too."""
        target_starts = [self.targets.positions[number][0] for number in self._paired]
        return [self._paired[position] for position in find_longest_increasing(target_starts)]

    @cached_property
    def _entry_by_sides(self) -> dict[Sides, RecordEntry]:
        return {entry.sides: entry for entry in self.record}

    @cached_property
    def _known(self) -> set[tuple[str, str]]:
        return known_pairs(self.record)

    def _is_item_or_row(self, number: int) -> bool:
        return self.sources.blocks_of(number)[0].kind in (Kind.ITEM, Kind.ROW)

    def _judge_gap(self, source: list[Block], target: list[Block], languages: Languages) -> list[Verdict]:
        """Judge the blocks between two anchors that no whole entry accounts for."""
        verdicts: list[Verdict] = []
        for group in align(source, target, languages, self._known):
            for verdict in map(self._judge_group, self._split_off_new_sources(group)):
                if verdicts and {verdicts[-1].state, verdict.state} == {"added", "removed"}:
                    previous = verdicts.pop()  # a block rewritten past recognition
                    verdict = Verdict(
                        "changed",
                        source=previous.source + verdict.source,
                        target=previous.target + verdict.target,
                        entry=previous.entry or verdict.entry,
                    )
                verdicts.append(verdict)
        return verdicts

    def _split_off_new_sources(self, group: Group) -> Iterator[Group]:
        """Yield the group, in parts if a new source block would hide in a join with an unchanged one."""
        unchanged = tuple(block for block in group.source if self.sources.whole_owner(block) is not None)
        if not unchanged or len(unchanged) == len(group.source):
            yield group
            return
        yield Group(unchanged, group.target)
        yield from (Group((block,), ()) for block in group.source if block not in unchanged)

    def _judge_group(self, group: Group) -> Verdict:
        """Judge a group of leftovers by which of its sides the record holds."""
        source, target = group.source, group.target
        if entry := self._entry_by_sides.get((fingerprints(source), fingerprints(target))):
            return Verdict("synced", source, target, entry._replace(debt=None, ahead=None))
        for number in map(self.targets.whole_owner, target):
            if number is not None:  # a translation whose source is not as it was
                return Verdict("changed" if source else "removed", source, target, self.record[number])
        owners = [number for number in map(self.sources.whole_owner, source) if number is not None]
        if len(owners) < len(source):  # some of the source is new
            return Verdict("unrecorded" if target else "added", source, target)
        entry = self.record[owners[0]] if owners else None
        if self.sources.is_shuffled and not target:
            return Verdict("moved", source, target, entry)
        return Verdict("edited", source, target, entry)

    def _join_moved_and_edited(self, verdicts: list[Verdict]) -> list[Verdict]:
        """Pair a source block that moved with the edited translation that still stands in its old place."""
        moved_by_entry = {}
        edited_by_block = {}
        for verdict in verdicts:
            if verdict.state == "moved" and not verdict.target:
                moved_by_entry[verdict.entry] = verdict
            elif verdict.state == "edited" and not verdict.source:
                edited_by_block[verdict.target[0]] = verdict
        if not moved_by_entry:
            return verdicts
        parts: list[Verdict] = []
        joined = []
        next_number = 0  # the entry that should come next in the target
        for block in self.targets.blocks:
            if (owner := self.targets.owner(block)) is not None:
                next_number = owner + 1
                continue
            expected = self.record[next_number] if next_number < len(self.record) else None
            moved = moved_by_entry.get(expected)
            edited = edited_by_block.get(block)
            if moved and edited and moved.kind is block.kind:
                del moved_by_entry[expected]
                parts += [moved, edited]
                joined.append(Verdict("edited", moved.source, edited.target, expected))
                next_number += 1
        return [verdict for verdict in verdicts if verdict not in parts] + joined
