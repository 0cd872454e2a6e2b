"""Judge one group of blocks that has changed: does the other side still say the same?"""

from functools import cached_property

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.sync.content import content_of, is_numbered
from twinpage.sync.likeness import look_alike
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry, Sides
from twinpage.sync.replay.copy_edits import CopyEdits
from twinpage.sync.replay.edits import GroupEdit, compare_edits
from twinpage.sync.replay.trail import Move, Trail
from twinpage.sync.verdicts import SOURCE, TARGET, Fingerprints, State, fingerprints

_MOST_EARLIER_ENTRIES = 50  # earlier translations that are remembered for one block


class Referee:
    """Judges the groups of one pair, by its mode, its record and the earlier texts of its blocks.

    Several methods take `was`, the fingerprints of a group at some earlier time, to compare it with.
    """

    def __init__(self, pair: Pair, record: Record, past: Past) -> None:
        self._mode = pair.mode
        self._languages = pair.languages
        self._record = record
        self._past = past
        self._block_by_fingerprint: dict[str, Block | None] = {}

    def remember_blocks(self, version: PairVersion) -> None:
        """Remember the text of each block, to compare it with what becomes of it."""
        for block in version.source.blocks + version.target.blocks:
            self._block_by_fingerprint[block.fingerprint] = block

    def judge_change(self, trail: Trail, on_branch: bool) -> None:
        """Set the trail's state and reason, after one or both of its sides have changed.

        A group that was stale already stays debt, or a doubt, or the base's, unless it falls further behind.
        """
        state, reason = self._compare_with_last_sync(trail)
        if state == "changed" and reason is Reason.SOURCE_ALONE:
            reason = self._refine_source_alone(trail, on_branch)
        if reason.settles:
            _settle(trail, reason, on_branch)
        elif trail.state == "synced" or self._falls_further_behind(trail, state):
            trail.set_verdict(state, reason, on_branch)
            trail.target_before_polish = None
        elif trail.reason is Reason.DEBT or trail.reason.is_doubt:
            trail.state = state
        else:
            trail.state, trail.reason = state, reason
        trail.judged_sides = trail.sides

    def judge_move(self, trail: Trail, version: PairVersion, source_moved: bool) -> None:
        """Decide whether it is a fault that one side of a group has moved and the other has not."""
        state: State = "moved"
        if source_moved:
            reason = self._copy_edits.excuse_move(trail.source) or Reason.SOURCE_ALONE
        elif self._mode.either_leads:
            state = "edited"
            reason = self._copy_edits.excuse_move(trail.target) or Reason.TARGET_ALONE
        elif is_numbered(version.target, trail.target[0]):
            reason = Reason.STEPS_REORDERED
        else:
            reason = Reason.POLISHED
        if not reason.settles:
            trail.move = Move(state, reason, version.on_branch)
        elif trail.state == "synced":
            trail.set_verdict("synced", reason, version.on_branch)

    @cached_property
    def _copy_edits(self) -> CopyEdits:
        return CopyEdits.collect(() if self._mode.owns_target else self._past.copy_edits())

    @cached_property
    def _outdated_entries(self) -> dict[Fingerprints, RecordEntry]:
        """The record's entries whose source is not in today's file, by their target."""
        today = set(fingerprints(self._past.versions[-1].source.blocks))
        return {entry.target: entry for entry in self._record if not today.issuperset(entry.source)}

    @cached_property
    def _late_entries(self) -> dict[Fingerprints, RecordEntry]:
        """Those of them that were recorded after the first version. No commit may show their source."""
        first = set(fingerprints(self._past.versions[0].target.blocks))
        return {target: entry for target, entry in self._outdated_entries.items() if first.isdisjoint(target)}

    def _compare_with_last_sync(self, trail: Trail) -> tuple[State, Reason]:
        """Compare the group with what it was when it was last in sync."""
        if not trail.is_paired:
            return self._compare_lone_block(trail)
        if not trail.entry.target and trail.sides[TARGET] in self._late_entries:
            trail.entry = self._late_entries[trail.sides[TARGET]]
        if not self._mode.owns_target and is_placeholder(trail.source, trail.target):
            return "changed", Reason.PLACEHOLDER
        if self._was_written_first(trail):
            return "synced", Reason.WRITTEN_FIRST
        forward = self._judge_following(SOURCE, trail.entry.sides, trail)
        if not forward.settles:
            return "changed", Reason.POLISHED_BEFORE if self._is_in_doubt(forward, trail) else forward
        if self._mode.either_leads:
            backward = self._judge_following(TARGET, trail.entry.sides, trail)
            if not backward.settles:
                return "edited", Reason.TARGET_ALONE if backward is Reason.SOURCE_ALONE else backward
            return "synced", backward if forward is Reason.POLISHED else forward
        if earlier := self._find_taken_back_entry(trail):
            trail.entry = RecordEntry(earlier.source, earlier.target)
            return "changed", Reason.TAKEN_BACK
        return "synced", forward

    def _compare_lone_block(self, trail: Trail) -> tuple[State, Reason]:
        """Judge a group with one side. One that was always alone is left to the `structure` rule."""
        was = trail.entry.sides
        if trail.source and not self._reads_as_before(SOURCE, was, trail):
            return "added", Reason.SOURCE_ALONE
        if self._reads_as_before(TARGET, was, trail):
            has_lost_its_source = trail.target and was[SOURCE]
            return (
                ("removed", Reason.SOURCE_ALONE)
                if has_lost_its_source
                else ("synced", Reason.NO_WORD_CHANGED)
            )
        if self._mode.either_leads:
            return "edited", Reason.TARGET_ALONE
        return "synced", Reason.POLISHED

    def _judge_following(self, ahead: int, was: Sides, trail: Trail) -> Reason:
        """Say whether the other side has followed what the side `ahead` did since `was`."""
        behind = TARGET if ahead == SOURCE else SOURCE
        has_behind_changed = trail.sides[behind] != was[behind]
        if trail.sides[ahead] == was[ahead]:
            return Reason.POLISHED if has_behind_changed else Reason.NO_WORD_CHANGED
        if self._mode.owns_target:
            return Reason.TRANSLATED if has_behind_changed else Reason.SOURCE_ALONE
        edit = self._find_edit(ahead, was, trail)
        answer = self._find_edit(behind, was, trail)
        if edit is None or answer is None:  # only the fingerprints are known
            return Reason.SOURCE_ALONE if self._reads_as_before(behind, was, trail) else Reason.TRANSLATED
        languages = self._languages[ahead], self._languages[behind]
        reason = compare_edits(edit, answer, languages)
        if reason.settles:
            return reason
        return self._copy_edits.excuse(edit, answer, languages) or reason

    def _refine_source_alone(self, trail: Trail, on_branch: bool) -> Reason:
        """Say more of a source that changed alone, where that helps to mend it."""
        if trail.on_branch and trail.reason is Reason.TRANSLATED:
            return Reason.CHANGED_AGAIN
        may_hide_trailer = self._past.is_shallow and not on_branch and not self._mode.owns_target
        return Reason.SHALLOW_CLONE if may_hide_trailer else Reason.SOURCE_ALONE

    def _was_written_first(self, trail: Trail) -> bool:
        """Say whether a new source block has come beside a target that was waiting for it."""
        was_waiting = trail.entry == RecordEntry((), trail.sides[TARGET])
        is_one_to_one = len(trail.source) == len(trail.target) == 1
        return was_waiting and is_one_to_one and look_alike(trail.source[0], trail.target[0], self._languages)

    def _is_in_doubt(self, reason: Reason, trail: Trail) -> bool:
        """Say whether an edit to the target that came just before may be a translation written first."""
        if trail.target_before_polish is None or self._mode.owns_target or reason.is_doubt:
            return False
        return self._judge_following(SOURCE, (trail.entry.source, trail.target_before_polish), trail).settles

    def _find_taken_back_entry(self, trail: Trail) -> RecordEntry | None:
        """Return the entry of an earlier source, if the target has become again what it was for that."""
        if trail.sides[TARGET] == trail.entry.target:
            return None
        candidates = list(trail.earlier_entries)
        if trail.entry.target and trail.sides[TARGET] in self._outdated_entries:
            candidates.append(self._outdated_entries[trail.sides[TARGET]])
        for entry in candidates:
            is_old_translation = entry.source != trail.sides[SOURCE] and self._reads_as_before(
                TARGET, entry.sides, trail
            )
            if is_old_translation and not self._judge_following(SOURCE, entry.sides, trail).settles:
                return entry
        return None

    def _falls_further_behind(self, trail: Trail, state: State) -> bool:
        """Say whether the last change to an already stale group would have made it stale by itself."""
        ahead = TARGET if state == "edited" else SOURCE
        if not trail.is_paired:
            return not self._reads_as_before(ahead, trail.judged_sides, trail)
        reason = self._judge_following(ahead, trail.judged_sides, trail)
        return not (reason.settles or reason is Reason.UNCLEAR_TRAILER)

    def _reads_as_before(self, side: int, was: Sides, trail: Trail) -> bool:
        """Say whether one side is as it was, or in a page that people write, has only been retyped."""
        if trail.sides[side] == was[side]:
            return True
        if self._mode.owns_target:
            return False
        edit = self._find_edit(side, was, trail)
        return edit is not None and content_of(edit.before).reads_as(content_of(edit.after))

    def _find_edit(self, side: int, was: Sides, trail: Trail) -> GroupEdit | None:
        """Return one side's blocks then and now, or None if the earlier text cannot be found."""
        before = []
        for fingerprint in was[side]:
            if fingerprint not in self._block_by_fingerprint:
                self._block_by_fingerprint[fingerprint] = self._past.earlier_block(side, fingerprint)
            block = self._block_by_fingerprint[fingerprint]
            if block is None:
                return None
            before.append(block)
        return GroupEdit(tuple(before), trail.blocks_on(side))


def _settle(trail: Trail, reason: Reason, on_branch: bool) -> None:
    """Take the group to be in sync, and remember the translation that it had before."""
    old = trail.entry
    if trail.sides[TARGET] != old.target:
        if trail.sides[SOURCE] != old.source:
            trail.target_before_polish = None
        elif trail.target_before_polish is None:
            trail.target_before_polish = old.target
        if old.source and old.target:
            trail.earlier_entries = (*trail.earlier_entries[-_MOST_EARLIER_ENTRIES:], old)
    stays_unrecorded = trail.state == "unrecorded" and reason is not Reason.TRANSLATED
    if trail.state != "synced" and reason is Reason.NO_WORD_CHANGED:
        reason = Reason.RESTORED
    trail.mark_synced(reason)
    trail.on_branch = on_branch
    if stays_unrecorded:
        trail.state, trail.reason = "unrecorded", Reason.BOTH_SIDES
