"""Match one version of a pair to its record.

Each side is first matched to the record by fingerprint, which is exact. Only the blocks left over are
aligned across languages, so a better aligner can never turn an old record stale.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from steadyhand.text.matching import find_longest_increasing, match_equal_values
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group, align
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry, known_pairs
from twinpage.sync.verdicts import (
    Blocks,
    State,
    Verdict,
    add_local_verdicts,
    fingerprints,
    locate_and_sort,
    without_local,
)

_REASONS: dict[State, Reason] = {"edited": Reason.TARGET_ALONE, "unrecorded": Reason.BOTH_SIDES}


def match_record(
    record: Record, source: Blocks, target: Blocks, languages: tuple[Language, Language]
) -> list[Verdict]:
    """Say what the record alone knows of each group, in the order of the source."""
    here, there = without_local(source), without_local(target)
    verdicts = _unchanged(record, here, there)
    if not verdicts:
        verdicts = locate_and_sort([_with_reason(each) for each in _judged(record, here, there, languages)])
        verdicts = with_unreviewed(verdicts, record, there)
    return add_local_verdicts(verdicts, source, target)


def with_unreviewed(verdicts: list[Verdict], record: Record, target: Blocks) -> list[Verdict]:
    """Mark each group that has a target block which the record holds as unreviewed.

    The flag goes with the block's text, whatever has become of its source, and so an edit ends it.
    """
    names = {name for entry in record if entry.unreviewed for name in entry.seen[1]}
    if not names:
        return verdicts
    targets = _target_side(record, target)

    def is_unreviewed(block: Block) -> bool:
        owner = targets.owner(block)  # It tells equal blocks apart.
        return block.fingerprint in names if owner is None else record[owner].unreviewed

    return [each.as_unreviewed() if any(map(is_unreviewed, each.target)) else each for each in verdicts]


def _target_side(record: Record, target: Blocks) -> "_MatchedFile":
    reordered = [n for n, entry in enumerate(record) if entry.reordered]
    return _MatchedFile(target, [entry.seen[1] for entry in record], reordered)


def _with_reason(verdict: Verdict) -> Verdict:
    if verdict.state == "synced":
        return verdict
    entry, sides = verdict.entry, (fingerprints(verdict.source), fingerprints(verdict.target))
    if entry and entry.is_debt and entry.seen == sides:
        return verdict._replace(reason=Reason.DEBT)
    return verdict._replace(reason=_REASONS.get(verdict.state, Reason.SOURCE_ALONE))


def whole_entries(record: Record, source: Blocks, target: Blocks) -> list[Verdict]:
    """The same, for only those groups whose blocks are all as they were recorded. Nothing is aligned."""
    return [
        _with_reason(each) for each in _judged(record, without_local(source), without_local(target), None)
    ]


def _judged(
    record: Record, source: Blocks, target: Blocks, languages: tuple[Language, Language] | None
) -> list[Verdict]:
    sources = _MatchedFile(source, [entry.seen[0] for entry in record], ())
    targets = _target_side(record, target)
    whole = [n for n in range(len(record)) if sources.is_whole(n) and targets.is_whole(n)]
    paired = [n for n in whole if sources.found[n] and targets.found[n] and not record[n].reordered]
    paired.sort(key=lambda n: sources.found[n][0])
    anchors = [
        paired[position] for position in find_longest_increasing([targets.found[n][0] for n in paired])
    ]

    crossed = set(paired).difference(anchors)
    out_of_order: State = "moved" if sources.is_shuffled() else "edited"
    in_order = all(a < b for a, b in pairwise(targets.found[n][0] for n in whole if targets.found[n]))
    verdicts = [
        Verdict(
            out_of_order if n in crossed else _recorded_state(record[n], in_order),
            sources.blocks_of(n),
            targets.blocks_of(n),
            record[n],
        )
        for n in whole
    ]
    if languages is None:
        return verdicts
    if any(entry.reordered for entry in record):  # a changed item's counterpart may be anywhere in its list
        anchors = [n for n in anchors if sources.blocks_of(n)[0].kind not in (Kind.ITEM, Kind.ROW)]
    here, there = sources.leftovers(whole, anchors), targets.leftovers(whole, anchors)
    if here or there:
        leftovers = _Leftovers(record, sources, targets, languages)
        for gap in sorted(here.keys() | there.keys()):
            verdicts += leftovers.judge(here[gap], there[gap])
    return _with_edits_of_moved_blocks(verdicts, record, target, targets)


def _with_edits_of_moved_blocks(
    verdicts: list[Verdict], record: Record, target: Blocks, targets: "_MatchedFile"
) -> list[Verdict]:
    """Pair a source block that moved with the edited translation that still stands in its old place."""
    moved = {each.entry: each for each in verdicts if each.state == "moved" and not each.target}
    if not moved:
        return verdicts
    edited = {each.target[0]: each for each in verdicts if each.state == "edited" and not each.source}
    joined: list[Verdict] = []
    parts: list[Verdict] = []
    previous = -1
    for block in target:
        expected = record[previous + 1] if previous + 1 < len(record) else None
        if (owner := targets.owner(block)) is not None:
            previous = owner
        elif block in edited and expected in moved and moved[expected].kind is block.kind:
            parts += moved[expected], edited[block]
            joined.append(Verdict("edited", moved.pop(expected).source, edited[block].target, expected))
            previous += 1
    return [each for each in verdicts if each not in parts] + joined


def _recorded_state(entry: RecordEntry, in_order: bool) -> State:
    """The state of a group whose blocks are all as they were recorded."""
    if entry.ahead is not None:
        return "synced" if entry.ahead == entry.target and in_order else "edited"
    if entry.debt is None:
        return "synced"
    if entry.debt == entry.source:
        return "synced" if in_order and entry.target else "moved"
    return "removed" if not entry.debt else "changed" if entry.target else "added"


def _unchanged(record: Record, source: Blocks, target: Blocks) -> list[Verdict]:
    """A short cut for the commonest case: block for block, and both files as they were recorded."""
    if not len(record) == len(source) == len(target):
        return []
    verdicts = []
    for entry, one, other in zip(record, source, target, strict=True):
        if entry.source != (one.fingerprint,) or entry.target != (other.fingerprint,) or entry.is_debt:
            return []
        verdicts.append(
            Verdict("synced", (one,), (other,), entry, one.line, other.line, unreviewed=entry.unreviewed)
        )
    return verdicts


class _MatchedFile:
    """One file, matched to its half of the record. Entries go by their number."""

    def __init__(self, blocks: Blocks, recorded: list[tuple[str, ...]], last: Sequence[int]) -> None:
        self._blocks, self._recorded = blocks, recorded
        order = [*sorted(set(range(len(recorded))).difference(last)), *last]
        owners = [n for n in order for _ in recorded[n]]
        matches = match_equal_values([value for n in order for value in recorded[n]], fingerprints(blocks))
        self.found: list[list[int]] = [[] for _ in recorded]
        """For each entry, the positions of its blocks that are still there."""
        self._owners: dict[int, int] = {}
        for slot, position in sorted(matches.items(), key=lambda match: match[1]):
            self.found[owners[slot]].append(position)
            self._owners[id(blocks[position])] = owners[slot]

    def owner(self, block: Block) -> int | None:
        return self._owners.get(id(block))

    def is_whole(self, n: int) -> bool:
        return len(self.found[n]) == len(self._recorded[n])

    def is_shuffled(self) -> bool:
        return any(a > b for a, b in pairwise(positions[0] for positions in self.found if positions))

    def blocks_of(self, n: int) -> Blocks:
        return tuple([self._blocks[position] for position in self.found[n]])

    def leftovers(self, settled: list[int], anchors: list[int]) -> dict[int, list[Block]]:
        """The blocks of no settled entry, by how many anchors come before them."""
        taken = {position for n in settled for position in self.found[n]}
        cuts = [self.found[n][0] for n in anchors]
        gaps = defaultdict(list)
        for position, block in enumerate(self._blocks):
            if position not in taken:
                gaps[bisect_right(cuts, position)].append(block)
        return gaps


class _Leftovers:
    """Judges the blocks between two anchors that no whole entry accounts for."""

    def __init__(
        self,
        record: Record,
        sources: _MatchedFile,
        targets: _MatchedFile,
        languages: tuple[Language, Language],
    ) -> None:
        self._record, self._sources, self._targets, self._languages = record, sources, targets, languages
        self._facts = {(entry.source, entry.target): entry for entry in record}
        self._known = known_pairs(record)
        self._shuffled = sources.is_shuffled()

    def judge(self, source: list[Block], target: list[Block]) -> list[Verdict]:
        verdicts: list[Verdict] = []
        for group in align(source, target, self._languages, self._known):
            for verdict in map(self._look_up, self._separated(group)):
                if verdicts and {verdicts[-1].state, verdict.state} == {"added", "removed"}:
                    other = verdicts.pop()  # a block rewritten past recognition
                    sides = other.source + verdict.source, other.target + verdict.target
                    verdict = Verdict("changed", *sides, other.entry or verdict.entry)
                verdicts.append(verdict)
        return verdicts

    def _separated(self, group: Group) -> Iterator[Group]:
        """A new source block must not hide in a join with a neighbour that is as it was."""
        old = tuple(
            b for b in group.source if (n := self._sources.owner(b)) is not None and self._sources.is_whole(n)
        )
        if not old or len(old) == len(group.source):
            yield group
            return
        yield Group(old, group.target)
        yield from (Group((block,), ()) for block in group.source if block not in old)

    def _look_up(self, group: Group) -> Verdict:
        source, target = group.source, group.target
        if fact := self._facts.get((fingerprints(source), fingerprints(target))):
            return Verdict("synced", source, target, fact._replace(debt=None, ahead=None))
        for n in map(self._targets.owner, target):
            if n is not None and self._targets.is_whole(n):  # a translation whose source is not as it was
                return Verdict("changed" if source else "removed", source, target, self._record[n])
        owners = [n for n in map(self._sources.owner, source) if n is not None and self._sources.is_whole(n)]
        if len(owners) < len(source):
            return Verdict("unrecorded" if target else "added", source, target)
        entry = self._record[owners[0]] if owners else None
        return Verdict("moved" if self._shuffled and not target else "edited", source, target, entry)
