"""Give a new verdict to a group that has changed or moved.

The group is compared with what it was when it was last in sync. As a rule, it is in sync again if the target
has followed the source's change, and `side_comparer.py` tells that. Three kinds of history need more, and are
handled here. With A and B for two texts of a source, and a and b for their translations:

    A/a -> A/b -> B/b    Translated in advance. But b may as well be a mere polish of a, so this is a doubt.
    -/b -> B/b           A translation that was added before its source. It is in sync.
    A/a -> B/b -> B/a    The translation was reverted. It is behind, although only the target changed.
"""

from functools import cached_property

from twinpage.project.pairs import Pair
from twinpage.sync.content import is_numbered
from twinpage.sync.likeness import look_alike
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.replay.side_comparer import SideComparer
from twinpage.sync.replay.trail import Move, Trail
from twinpage.sync.verdicts import SOURCE, TARGET, Fingerprints, State, fingerprints

_MOST_EARLIER_ENTRIES = 50  # earlier translations that are remembered for one block


class TrailJudge:
    """Sets the verdicts on the trails of one pair."""

    def __init__(self, pair: Pair, record: Record, past: Past, comparer: SideComparer) -> None:
        self._mode = pair.mode
        self._languages = pair.languages
        self._record = record
        self._past = past
        self._comparer = comparer

    def judge_change(self, trail: Trail, on_branch: bool) -> None:
        """Set the trail's state and reason, after one or both of its sides have changed."""
        if trail.is_paired:
            state, reason = self._judge_both_sides(trail)
        else:
            state, reason = self._judge_lone_side(trail)
        if state == "changed" and reason is Reason.SOURCE_ALONE:
            reason = self._refine_source_alone(trail, on_branch)

        if reason.settles:
            _remember_replaced_target(trail)
            _settle(trail, reason, on_branch)
        elif trail.state == "synced" or self._falls_further_behind(trail, state):
            trail.set_verdict(state, reason, on_branch)
            trail.target_before_polish = None
        else:
            # It was stale already, and this change is not to blame: debt stays debt, a doubt stays a doubt,
            # and a fault of the base does not become the branch's.
            trail.state = state
            if not (trail.reason is Reason.DEBT or trail.reason.is_doubt):
                trail.reason = reason
        trail.judged_sides = trail.sides

    def judge_move(self, trail: Trail, version: PairVersion, source_moved: bool) -> None:
        """Decide whether it is a fault that one side of a group has moved and the other has not."""
        state: State = "moved"
        if source_moved:
            reason = self._comparer.copy_edits.excuse_move(trail.source) or Reason.SOURCE_ALONE
        elif self._mode.either_leads:
            state = "edited"
            reason = self._comparer.copy_edits.excuse_move(trail.target) or Reason.TARGET_ALONE
        elif is_numbered(version.target, trail.target[0]):
            reason = Reason.STEPS_REORDERED
        else:
            reason = Reason.POLISHED
        if not reason.settles:
            trail.move = Move(state, reason, version.on_branch)
        elif trail.state == "synced":
            trail.set_verdict("synced", reason, version.on_branch)

    def _judge_both_sides(self, trail: Trail) -> tuple[State, Reason]:
        """Judge a group that has a source and a target. Its `entry` may be corrected on the way."""
        if not trail.entry.target and trail.sides[TARGET] in self._entries_of_new_targets:
            # The target is new to the history, but the record knows which source it was written for.
            trail.entry = self._entries_of_new_targets[trail.sides[TARGET]]
        if not self._mode.owns_target and is_placeholder(trail.source, trail.target):
            return "changed", Reason.PLACEHOLDER
        if self._was_added_before_its_source(trail):
            return "synced", Reason.WRITTEN_FIRST

        reason = self._comparer.check_followed(trail, leader=SOURCE, since=trail.entry.sides)
        if not reason.settles:
            if not reason.is_doubt and self._may_be_translated_in_advance(trail):
                return "changed", Reason.POLISHED_BEFORE
            return "changed", reason
        if self._mode.either_leads:
            return self._judge_mirrored_source(trail, reason)
        if earlier := self._find_reverted_entry(trail):
            trail.entry = RecordEntry(earlier.source, earlier.target)
            return "changed", Reason.TAKEN_BACK
        return "synced", reason

    def _judge_mirrored_source(self, trail: Trail, target_reason: Reason) -> tuple[State, Reason]:
        """Ask whether the source has followed the target too. `target_reason` is why the target has."""
        reason = self._comparer.check_followed(trail, leader=TARGET, since=trail.entry.sides)
        if reason is Reason.SOURCE_ALONE:  # that names the leader, which is the target here
            return "edited", Reason.TARGET_ALONE
        if not reason.settles:
            return "edited", reason
        return "synced", reason if target_reason is Reason.POLISHED else target_reason

    def _judge_lone_side(self, trail: Trail) -> tuple[State, Reason]:
        """Judge a group with one side. One that was always alone is left to the `structure` rule."""
        last_in_sync = trail.entry.sides
        if trail.source and not self._comparer.reads_as_before(trail, SOURCE, last_in_sync):
            return "added", Reason.SOURCE_ALONE
        if self._comparer.reads_as_before(trail, TARGET, last_in_sync):
            if trail.target and trail.entry.source:
                return "removed", Reason.SOURCE_ALONE
            return "synced", Reason.NO_WORD_CHANGED
        if self._mode.either_leads:
            return "edited", Reason.TARGET_ALONE
        return "synced", Reason.POLISHED

    def _refine_source_alone(self, trail: Trail, on_branch: bool) -> Reason:
        """Return a more helpful reason than that the source changed alone, where there is one."""
        if trail.on_branch and trail.reason is Reason.TRANSLATED:
            return Reason.CHANGED_AGAIN
        may_hide_trailer = self._past.is_shallow and not on_branch and not self._mode.owns_target
        return Reason.SHALLOW_CLONE if may_hide_trailer else Reason.SOURCE_ALONE

    def _falls_further_behind(self, trail: Trail, state: State) -> bool:
        """Say whether the last change to an already stale group would have made it stale by itself."""
        leader = TARGET if state == "edited" else SOURCE
        if not trail.is_paired:
            return not self._comparer.reads_as_before(trail, leader, since=trail.judged_sides)
        reason = self._comparer.check_followed(trail, leader, since=trail.judged_sides)
        return not (reason.settles or reason is Reason.UNCLEAR_TRAILER)

    def _was_added_before_its_source(self, trail: Trail) -> bool:
        """Say whether the target stood alone, unchanged, until a source that looks like it was added."""
        stood_alone = trail.entry == RecordEntry((), trail.sides[TARGET])
        is_one_to_one = len(trail.source) == len(trail.target) == 1
        return stood_alone and is_one_to_one and look_alike(trail.source[0], trail.target[0], self._languages)

    def _may_be_translated_in_advance(self, trail: Trail) -> bool:
        """Say whether the target's last edit, made alone, would have answered the source's later change."""
        if trail.target_before_polish is None or self._mode.owns_target:
            return False
        before_both_edits = trail.entry.source, trail.target_before_polish
        return self._comparer.check_followed(trail, leader=SOURCE, since=before_both_edits).settles

    def _find_reverted_entry(self, trail: Trail) -> RecordEntry | None:
        """Return the entry of an earlier source, if the target has gone back to the translation of that."""
        source, target = trail.sides
        if target == trail.entry.target:
            return None
        candidates = list(trail.earlier_entries)
        if trail.entry.target and target in self._outdated_entries:
            candidates.append(self._outdated_entries[target])
        for entry in candidates:
            if entry.source == source or not self._comparer.reads_as_before(trail, TARGET, entry.sides):
                continue
            if not self._comparer.check_followed(trail, leader=SOURCE, since=entry.sides).settles:
                return entry
        return None

    @cached_property
    def _outdated_entries(self) -> dict[Fingerprints, RecordEntry]:
        """The record's entries whose source is not in today's file, by their target."""
        today = set(fingerprints(self._past.versions[-1].source.blocks))
        return {entry.target: entry for entry in self._record if not today.issuperset(entry.source)}

    @cached_property
    def _entries_of_new_targets(self) -> dict[Fingerprints, RecordEntry]:
        """The outdated entries whose target the first version lacks. Their source may be in no commit."""
        first = set(fingerprints(self._past.versions[0].target.blocks))
        return {target: entry for target, entry in self._outdated_entries.items() if first.isdisjoint(target)}


def _remember_replaced_target(trail: Trail) -> None:
    """Keep the translation that a new one replaces, to recognise a revert or a translation in advance."""
    old = trail.entry
    if trail.sides[TARGET] == old.target:
        return
    if trail.sides[SOURCE] != old.source:
        trail.target_before_polish = None
    elif trail.target_before_polish is None:
        trail.target_before_polish = old.target
    if old.source and old.target:
        trail.earlier_entries = (*trail.earlier_entries[-_MOST_EARLIER_ENTRIES:], old)


def _settle(trail: Trail, reason: Reason, on_branch: bool) -> None:
    """Take the group to be in sync. One that is unrecorded stays so, until it is seen to be translated."""
    stays_unrecorded = trail.state == "unrecorded" and reason is not Reason.TRANSLATED
    if trail.state != "synced" and reason is Reason.NO_WORD_CHANGED:
        reason = Reason.RESTORED
    trail.mark_synced(reason)
    trail.on_branch = on_branch
    if stays_unrecorded:
        trail.state, trail.reason = "unrecorded", Reason.BOTH_SIDES
