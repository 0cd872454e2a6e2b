"""The one verdict: what a record and the versions since it say of each block of a pair.

Every command takes its verdicts from `decide`. Each group of blocks is followed from version to version, and
whenever one of its sides changes, the other side is asked for an edit that answers that.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from twinpage.project.pairs import Pair
from twinpage.sync.content import is_numbered
from twinpage.sync.following import by_source, follow, is_in_source_order, update_order
from twinpage.sync.judging import Referee
from twinpage.sync.matching import mark_unreviewed, match_record, match_whole_entries
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record
from twinpage.sync.recording import as_debt
from twinpage.sync.regrouping import regroup
from twinpage.sync.trail import Trail
from twinpage.sync.verdicts import TARGET, Blocks, Verdict, add_local_verdicts, fingerprints, locate_and_sort


def decide(pair: Pair, record: Record | None, past: Past) -> list[Verdict]:
    """Return a verdict for each group of blocks of the last version, in the order of the source.

    With no record, the first version is taken to be in sync.
    """
    if record is not None and pair.mode.owns_target:
        return _by_record_alone(pair, record, past.versions)
    today = past.versions[-1]
    trails = _Replay(pair, record, past).run()
    verdicts = locate_and_sort([_verdict(trail) for trail in trails])
    if record is not None:
        verdicts = mark_unreviewed(verdicts, record, today.blocks[TARGET])
    elif pair.mode.owns_target:  # only a record could say that a person has read it
        verdicts = [each.as_unreviewed() if each.is_translation else each for each in verdicts]
    return add_local_verdicts(verdicts, today.source.blocks, today.target.blocks)


def needs_history(pair: Pair, recorded: Sequence[Verdict]) -> bool:
    """Whether earlier versions could change what the record alone says of a pair."""
    return not pair.mode.owns_target and not all(map(_is_final, recorded))


def _is_final(recorded: Verdict) -> bool:
    return recorded.state == "synced" or recorded.debt


def _by_record_alone(pair: Pair, record: Record, versions: Sequence[PairVersion]) -> list[Verdict]:
    """No commit can vouch for a generated page. The base only shows which verdicts are the branch's doing."""

    def matched(version: PairVersion) -> list[Verdict]:
        return match_record(record, version.source.blocks, version.target.blocks, pair.languages)

    def identity(verdict: Verdict) -> object:
        return verdict.state, fingerprints(verdict.source), fingerprints(verdict.target)

    verdicts = matched(versions[-1])
    if not versions[-1].on_branch:
        return verdicts
    on_base = [version for version in versions if not version.on_branch]
    inherited = set(map(identity, matched(on_base[-1]))) if on_base else set()
    return [verdict._replace(on_branch=identity(verdict) not in inherited) for verdict in verdicts]


class _Replay:
    """One pass over the versions of a pair, oldest first."""

    def __init__(self, pair: Pair, record: Record | None, past: Past) -> None:
        self._pair, self._record, self._past = pair, record, past
        self._referee = Referee(pair, record or (), past)

    def run(self) -> list[Trail]:
        trails = self._start(self._past.versions[0])
        for previous, version in pairwise(self._past.versions):
            if version.on_branch and not previous.on_branch:
                for trail in trails:  # no edit on the base was written for what this branch changes
                    trail.unpolished = None
            old_order = by_source(trails)
            trails = follow(trails, previous, version)
            trails = self._judged(trails, version, source_moved=not is_in_source_order(old_order))
        return trails

    def _start(self, version: PairVersion) -> list[Trail]:
        if self._record is None:
            groups = version.aligned(self._pair.languages)
            trails = [self._unexplained(group.source, group.target, Reason.FIRST_VERSION) for group in groups]
            update_order(trails)
            return self._judged(trails, version, source_moved=False)
        recorded = match_record(self._record, *version.blocks, self._pair.languages)
        trails = []
        for verdict in recorded:
            if verdict.state != "unrecorded":
                trails.append(Trail.of(verdict))
            elif self._past.is_cut_off:
                trails.append(self._unexplained(verdict.source, verdict.target, Reason.BOTH_SIDES))
            else:
                trails.append(self._unexplained(verdict.source, verdict.target, Reason.TRANSLATED))
        return self._judged(trails, version, any(verdict.state == "moved" for verdict in recorded))

    def _unexplained(self, source: Blocks, target: Blocks, reason: Reason) -> Trail:
        """Start a trail for a group whose earlier text is not known."""
        trail = Trail.new(source, target)
        if self._pair.mode.owns_target or not (source and is_placeholder(source, target)):
            trail.settle(reason)
            trail.state = "synced" if reason.settles else "unrecorded"
        return trail

    def _judged(self, trails: list[Trail], version: PairVersion, source_moved: bool) -> list[Trail]:
        """Bring each trail's verdict up to this version."""
        self._referee.learn(version)
        for trail in update_order(trails):
            if _may_be_mistaken(trail, version):
                trails.append(trail.split_off_target())
            else:
                self._referee.judge_move(trail, version, source_moved)
        trails = regroup(trails, version, self._pair.languages)
        for trail in trails:
            if trail.has_changed:
                self._referee.judge(trail, version.on_branch)
        for trail in update_order(trails):  # new blocks may stand elsewhere, unless they are steps
            if is_numbered(version.target, trail.target[0]):
                self._referee.judge_move(trail, version, by_source=False)
        if self._record:
            trails = _prefer_record(trails, match_whole_entries(self._record, *version.blocks))
            update_order(trails)
        return trails


def _may_be_mistaken(trail: Trail, version: PairVersion) -> bool:
    """A block that seems to have moved may have been taken for another, if it is rewritten or repeated."""
    if trail.sides[TARGET] != trail.judged[TARGET]:
        return True
    in_source = fingerprints(version.source.blocks).count(trail.source[0].fingerprint)
    in_target = fingerprints(version.target.blocks).count(trail.target[0].fingerprint)
    return in_source > 1 or in_target > 1


def _prefer_record(trails: list[Trail], recorded: Sequence[Verdict]) -> list[Trail]:
    """Give each group that stands exactly as the record holds it the record's verdict.

    Where history has grouped such blocks otherwise, the record's groups count. A block that is recorded alone
    may have been translated since, so it is only put back alone while the record holds the whole pair.
    """
    final = [verdict for verdict in recorded if _is_final(verdict)]
    holds_all = sum(len(each.blocks) for each in final) == sum(len(t.blocks) for t in trails)
    by_sides = defaultdict(list)
    for trail in reversed(trails):
        by_sides[trail.sides].append(trail)
    regrouped = []
    for verdict in final:
        if verdict.entry and (alike := by_sides[verdict.entry.seen]):
            alike.pop().hold(verdict.entry, verdict.state)
        elif holds_all or (verdict.source and verdict.target):
            regrouped.append(verdict)
    return _with_groups(trails, regrouped) if regrouped else trails


def _with_groups(trails: list[Trail], groups: Sequence[Verdict]) -> list[Trail]:
    """Take the blocks of these groups out of their trails, and give each group a trail of its own."""
    new = [Trail.of(group) for group in groups]
    owners = {id(block): trail for trail in new for block in trail.blocks}
    for trail in trails:
        if taken := [owners[id(block)] for block in trail.blocks if id(block) in owners]:
            for owner in taken:
                owner.on_branch |= trail.on_branch
            trail.keep_only(lambda block: id(block) not in owners)
    return [trail for trail in trails if trail.source or trail.target] + new


def _verdict(trail: Trail) -> Verdict:
    state, reason, on_branch = trail.state, trail.reason, trail.on_branch
    if state == "synced" and trail.move and trail.is_paired:
        state, reason, on_branch = trail.move
    is_unknown = state == "unrecorded" or not (trail.is_paired or trail.entry.source or trail.entry.target)
    entry = None if is_unknown else trail.entry
    verdict = Verdict(state, trail.source, trail.target, entry, reason=reason, on_branch=on_branch)
    return as_debt(verdict) if verdict.debt else verdict
