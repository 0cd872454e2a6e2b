"""The net change to a pair: the base against the merge, block by block, whatever happened between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from twinpage.errors import Unreadable
from twinpage.landing.gate.ancestry import ancestors
from twinpage.landing.gate.merge import TrialMerge
from twinpage.markdown.blocks import Block, Document
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline
from twinpage.sync.comparison import Comparer, Comparison, Origin
from twinpage.sync.history import History
from twinpage.sync.record import Record
from twinpage.sync.recording import with_debt
from twinpage.sync.replay import Replay, Sides, contradicts, overruled
from twinpage.sync.sequences import unmatched
from twinpage.sync.verdicts import Blocks, State, Verdict, fingerprints, judge, stale_states

Reason = Literal["accepted", "trailer", "written first", "restored"]

_FEW_PAIRS = 20  # past this, as after `init`, the past of a pair whose pages did not change is not read


class PairChange(NamedTuple):
    after: Comparison
    before: Comparison | None = None
    """The pair on the base, under the name that it had there, or the one that it was copied from."""
    is_copy: bool = False
    settled: Sequence[tuple[Verdict, Reason]] = ()
    """The groups whose source changed alone and which pass even so, each with the reason."""


class NetChange:
    """Judges some pairs of a merge. It reads only their last few commits, however old they are."""

    def __init__(self, merge: TrialMerge, pairs: Sequence[Pair]) -> None:
        self._merge = merge
        self.former = ancestors(merge, pairs)
        before, after, branch = merge.before, merge.after, merge.branch
        git, is_small = after.git, len(pairs) <= _FEW_PAIRS
        edited = [
            earlier
            for pair, earlier in self.former.items()
            if is_small or not merge.touched.isdisjoint((pair.source, pair.target))
        ]
        self.on_base = _Base(Comparer(before, Timeline(git, before.tree, edited, before.tip, recent=True)))
        commits = Timeline(git, after.tree, pairs, branch.tip, branch.fork, recent=True, branch_only=True)
        self._merged = Comparer(after, commits)

    def of(self, pair: Pair) -> PairChange:
        loaded = self._merged.load(pair)
        before = self.on_base(self.former[pair]) if pair in self.former else None
        old_target = before.pair.target if before else pair.target
        is_copy = old_target != pair.target and old_target in self._merge.after.tree.paths
        if loaded.problem or not (loaded.source and loaded.target):
            return PairChange(loaded, before)
        if before and before.problem and before.source and before.target:  # its history is not in this clone
            return PairChange(replace(loaded, problem=before.problem), before)
        try:
            return _Judge(
                self._merged.history, loaded, (loaded.source, loaded.target), before, is_copy
            ).change()
        except Unreadable as error:
            return PairChange(replace(loaded, problem=(pair.source, error)), before)


class _Base:
    """Compares each pair on the base once."""

    def __init__(self, comparer: Comparer) -> None:
        self._comparer = comparer
        self._done: dict[Pair, Comparison] = {}

    def __call__(self, pair: Pair) -> Comparison:
        if pair not in self._done:
            loaded = self._comparer.load(pair)
            if loaded.source and loaded.target:  # a damaged record does not hide what the pages said
                loaded = replace(loaded, problem=None)
            self._done[pair] = self._comparer.judge(loaded)
        return self._done[pair]


@dataclass
class _Judge:
    """One pair whose two files can be read after the merge."""

    history: History
    loaded: Comparison
    sides: Sides
    before: Comparison | None
    is_copy: bool

    def change(self) -> PairChange:
        loaded, mode = self.loaded, self.loaded.pair.mode
        has_record = loaded.origin == "record"
        verdicts = self._under(loaded.record) if has_record and mode.needs_accept else self._net_verdicts()
        is_trusted = not (mode.owns_target and (self._baseline is None or self.is_copy))
        origin: Origin = "record" if has_record else "history" if is_trusted else "none"
        record = loaded.record if has_record else self._replay.record(verdicts)
        after = replace(loaded, verdicts=tuple(verdicts), record=record, origin=origin, touched=self._touched)
        return PairChange(after, self.before, self.is_copy, self._settled(verdicts))

    def _net_verdicts(self) -> list[Verdict]:
        """Both sides changed: in sync. The source alone: stale, unless the record accepts it."""
        if self._baseline is None:  # a new pair: its first commit stands in for the base
            net = [_in_sync(v) if v.state == "changed" else v for v in self._along_the_branch]
        else:
            net = self._replay.judge(self._baseline, self.sides)
        net = [self._revised(v if self._is_behind(v) else _in_sync(v)) for v in net]
        if self.loaded.origin != "record":
            return net
        # The record also knows a target that the branch took back to an older source's translation.
        firm = [
            v
            for v in self._replay.judge(self.loaded.record, self.sides)
            if v.state == "synced" or (contradicts(v) and self._touches(v.target) and not v.debt)
        ]
        return overruled(net, firm)

    def _revised(self, verdict: Verdict) -> Verdict:
        """A group whose source changed again after its translation is not simply in sync."""
        for again in filter(None, map(self._stale_on_branch.get, verdict.source)):
            if verdict.state == "synced" and again.state == "changed":
                state: State = "changed" if self.loaded.pair.mode.needs_accept else "unrecorded"
                return verdict._replace(state=state, entry=again.entry)
        return verdict

    def _settled(self, verdicts: Sequence[Verdict]) -> list[tuple[Verdict, Reason]]:
        """Each group that passes, although comparing its blocks alone would have stopped it."""
        passing = {block: v for v in verdicts if v.state == "synced" for block in v.blocks}
        plain = [] if self._baseline is None else self._under(self._baseline)
        reasons: dict[Verdict, Reason] = {}
        for verdict in (*plain, *self._stale_on_branch.values()):
            if (now := passing.get(verdict.blocks[0])) and (reason := self._reason(verdict, now)):
                reasons.setdefault(now, reason)
        return list(reasons.items())

    def _reason(self, plain: Verdict, now: Verdict) -> Reason | None:
        is_alone = self._touches(now.source) and not self._touches(now.target)
        if not self._is_behind(plain):
            return "restored" if is_alone and plain.state == "synced" and self._pays_debt(plain) else None
        if len(plain.blocks) == 1 < len(now.blocks):  # it has found a counterpart
            return "written first" if is_alone else None
        if plain.blocks[0] in self._vouched_for:
            is_new = self.before is None or self.loaded.stored != self.before.stored
            return "accepted" if is_new else "restored" if is_alone else None
        return "trailer" if self.history.timeline.copy_edits(self.loaded.pair.source) else None

    def _pays_debt(self, verdict: Verdict) -> bool:
        sides = fingerprints(verdict.source), fingerprints(verdict.target)
        return any(entry.debt is not None and entry[:2] == sides for entry in self._baseline or ())

    def _under(self, record: Record) -> list[Verdict]:
        return judge(record, self.sides[0].blocks, self.sides[1].blocks, self.loaded.pair.languages)

    def _is_behind(self, verdict: Verdict) -> bool:
        return verdict.state in stale_states(self.loaded.pair.mode)

    def _touches(self, blocks: Blocks) -> bool:
        return not self._touched.isdisjoint(blocks)

    @cached_property
    def _replay(self) -> Replay:
        return self.history.replay(self.loaded.pair)

    @cached_property
    def _touched(self) -> frozenset[Block]:
        earlier = (self.before.source, self.before.target) if self.before else (None, None)
        return frozenset(block for both in zip(earlier, self.sides, strict=True) for block in _changed(*both))

    @cached_property
    def _baseline(self) -> Record | None:
        """The base's files as a record, in which what was stale is debt. None for a new pair."""
        before = self.before
        if not (before and before.source and before.target):
            return None
        return self._replay.record(with_debt(before.verdicts))

    @cached_property
    def _vouched_for(self) -> set[Block]:
        """The blocks that the merged record accepts."""
        verdicts = self._under(self.loaded.record) if self.loaded.origin == "record" else []
        return {block for verdict in verdicts if verdict.state == "synced" for block in verdict.blocks}

    @cached_property
    def _along_the_branch(self) -> list[Verdict]:
        """What the branch's own commits say, taken one by one."""
        return self._replay.judge(self.history.derive(self.loaded.pair, self.sides), self.sides)

    @cached_property
    def _stale_on_branch(self) -> dict[Block, Verdict]:
        """By each source block. One commit alone says no more than the net change does."""
        versions = sum(all(each[:2]) for each in self.history.timeline.snapshots(self.loaded.pair))
        if versions < (2 if self._baseline is None else 3):
            return {}
        return {block: v for v in self._along_the_branch if self._is_behind(v) for block in v.source}


def _in_sync(verdict: Verdict) -> Verdict:
    return verdict if verdict.state == "synced" else verdict._replace(state="synced", entry=None)


def _changed(before: Document | None, after: Document) -> list[Block]:
    """The blocks that are new, or stand in a new place."""
    positions = unmatched(fingerprints(before.blocks if before else ()), fingerprints(after.blocks))
    return [after.blocks[position] for position in positions]
