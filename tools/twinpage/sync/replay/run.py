"""One pass over the versions of a pair, oldest first.

Each group of blocks is a `Trail`. For each version, the trails take their new blocks (`following.py`), blocks
that stand alone look for a counterpart (`regrouping.py`), and each group that changed is judged
(`judging.py`).
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from twinpage.project.pairs import Pair
from twinpage.sync.content import is_numbered
from twinpage.sync.matching import match_record, match_whole_entries
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record
from twinpage.sync.replay.following import follow_trails
from twinpage.sync.replay.judging import TrailJudge
from twinpage.sync.replay.order import is_in_source_order, sort_by_source, update_order
from twinpage.sync.replay.regrouping import regroup
from twinpage.sync.replay.side_comparer import SideComparer
from twinpage.sync.replay.trail import Trail, index_by_block
from twinpage.sync.verdicts import Blocks, Verdict, fingerprints


def replay(pair: Pair, record: Record | None, past: Past) -> list[Verdict]:
    """Return a verdict for each group of the last version, unsorted and without line numbers."""
    return [trail.to_verdict() for trail in _Replay(pair, record, past).run()]


class _Replay:
    def __init__(self, pair: Pair, record: Record | None, past: Past) -> None:
        self._pair = pair
        self._record = record
        self._past = past
        self._comparer = SideComparer(pair, past)
        self._judge = TrailJudge(pair, record or (), past, self._comparer)

    def run(self) -> list[Trail]:
        first = self._past.versions[0]
        if self._record is None:
            trails = self._start_from_alignment(first)
        else:
            trails = self._start_from_record(self._record, first)
        for previous, version in pairwise(self._past.versions):
            if version.on_branch and not previous.on_branch:
                for trail in trails:  # no edit on the base translates this branch's changes in advance
                    trail.target_before_polish = None
            old_order = sort_by_source(trails)
            trails = follow_trails(trails, previous, version)
            trails = self._judge_version(trails, version, source_moved=not is_in_source_order(old_order))
        return trails

    def _start_from_alignment(self, version: PairVersion) -> list[Trail]:
        groups = version.aligned(self._pair.languages)
        trails = [self._start_trail(group.source, group.target, Reason.FIRST_VERSION) for group in groups]
        update_order(trails)
        return self._judge_version(trails, version, source_moved=False)

    def _start_from_record(self, record: Record, version: PairVersion) -> list[Trail]:
        recorded = match_record(record, *version.blocks, self._pair.languages)
        # Both sides of an unrecorded group changed. That is a translation, unless commits are hidden.
        unrecorded_reason = Reason.BOTH_SIDES if self._past.is_cut_off else Reason.TRANSLATED
        trails = []
        for verdict in recorded:
            if verdict.state == "unrecorded":
                trails.append(self._start_trail(verdict.source, verdict.target, unrecorded_reason))
            else:
                trails.append(Trail.from_verdict(verdict))
        source_moved = any(verdict.state == "moved" for verdict in recorded)
        return self._judge_version(trails, version, source_moved)

    def _start_trail(self, source: Blocks, target: Blocks, reason: Reason) -> Trail:
        """Start a trail for a group whose earlier text is not known. A placeholder is left to be judged."""
        trail = Trail.unjudged(source, target)
        if self._pair.mode.owns_target or not (source and is_placeholder(source, target)):
            trail.mark_synced(reason)
            if not reason.settles:
                trail.state = "unrecorded"
        return trail

    def _judge_version(self, trails: list[Trail], version: PairVersion, source_moved: bool) -> list[Trail]:
        """Bring each trail's verdict up to this version."""
        self._comparer.remember_blocks(version)
        for trail in update_order(trails):
            if _may_be_another_block(trail, version):
                trails.append(trail.split_off_target())
            else:
                self._judge.judge_move(trail, version, source_moved)
        trails = regroup(trails, version, self._pair.languages)
        for trail in trails:
            if trail.has_changed:
                self._judge.judge_change(trail, version.on_branch)
        for trail in update_order(trails):  # a new group may be out of order, unless it is a numbered step
            if is_numbered(version.target, trail.target[0]):
                self._judge.judge_move(trail, version, source_moved=False)
        if self._record:
            trails = _prefer_record(trails, match_whole_entries(self._record, *version.blocks))
            update_order(trails)
        return trails


def _may_be_another_block(trail: Trail, version: PairVersion) -> bool:
    """Say whether a block that seems to have moved may be another one: it is rewritten, or repeated."""
    if trail.has_target_changed:
        return True
    source_copies = fingerprints(version.source.blocks).count(trail.source[0].fingerprint)
    target_copies = fingerprints(version.target.blocks).count(trail.target[0].fingerprint)
    return source_copies > 1 or target_copies > 1


def _prefer_record(trails: list[Trail], recorded: Sequence[Verdict]) -> list[Trail]:
    """Give each group that stands exactly as the record holds it the record's verdict.

    Where history has grouped such blocks otherwise, the record's groups count. A block that is recorded alone
    may have been translated since, so it is only put back alone while the record holds the whole pair.
    """
    final = [verdict for verdict in recorded if verdict.is_final]
    recorded_blocks = sum(len(verdict.blocks) for verdict in final)
    holds_whole_pair = recorded_blocks == sum(len(trail.blocks) for trail in trails)
    trails_by_sides = defaultdict(list)
    for trail in reversed(trails):
        trails_by_sides[trail.sides].append(trail)
    grouped_otherwise = []
    for verdict in final:
        if verdict.entry and (matching := trails_by_sides[verdict.entry.seen]):
            matching.pop().adopt_entry(verdict.entry, verdict.state)
        elif holds_whole_pair or (verdict.source and verdict.target):
            grouped_otherwise.append(verdict)
    return _impose_groups(trails, grouped_otherwise) if grouped_otherwise else trails


def _impose_groups(trails: list[Trail], groups: Sequence[Verdict]) -> list[Trail]:
    """Take the blocks of these groups out of their trails, and give each group a trail of its own."""
    new_trails = [Trail.from_verdict(group) for group in groups]
    new_owners = index_by_block(new_trails)
    for trail in trails:
        takers = [new_owners[id(block)] for block in trail.blocks if id(block) in new_owners]
        for taker in takers:
            taker.on_branch |= trail.on_branch
        if takers:
            trail.keep_only(lambda block: id(block) not in new_owners)
    return [trail for trail in trails if trail.source or trail.target] + new_trails
