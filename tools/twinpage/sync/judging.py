"""Judge one group of blocks that has changed: does the other side still say the same?"""

from functools import cached_property

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.sync.content import content_of, is_numbered
from twinpage.sync.copy_edits import CopyEdits
from twinpage.sync.edits import GroupEdit, compare_edits
from twinpage.sync.likeness import look_alike
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.trail import Move, Sides, Trail
from twinpage.sync.verdicts import SOURCE, TARGET, Blocks, Fingerprints, State

_REMEMBERED = 50  # earlier translations of one block


class Referee:
    """Holds what the judgement of any group of one pair needs: its mode, its record and its earlier texts."""

    def __init__(self, pair: Pair, record: Record, past: Past) -> None:
        self._mode, self._languages, self._past = pair.mode, pair.languages, past
        self._texts: dict[str, Block | None] = {}
        sources_today = {block.fingerprint for block in past.versions[-1].source.blocks}
        self._outdated = {
            entry.target: entry for entry in record if not sources_today.issuperset(entry.source)
        }
        first_target = {block.fingerprint for block in past.versions[0].target.blocks}
        self._recorded_since = {
            target: entry for target, entry in self._outdated.items() if first_target.isdisjoint(target)
        }
        """Translations that were recorded after the first version, for a source that no commit may show."""

    def learn(self, version: PairVersion) -> None:
        """Remember the text of each block, to compare it with what becomes of it."""
        self._texts.update(
            (block.fingerprint, block) for block in version.source.blocks + version.target.blocks
        )

    @cached_property
    def copy_edits(self) -> CopyEdits:
        return CopyEdits(() if self._mode.owns_target else self._past.copy_edits())

    def judge(self, trail: Trail, on_branch: bool) -> None:
        """Set the trail's state and reason, after one or both of its sides have changed.

        A group that was stale already stays debt, or a doubt, or the base's, unless it falls further behind.
        """
        state, reason = self._outcome(trail)
        if state == "changed" and reason is Reason.SOURCE_ALONE:
            reason = self._why_alone(trail, on_branch)
        if reason.settles:
            self._settle(trail, reason, on_branch)
        elif trail.state == "synced" or self._falls_further_behind(trail, state):
            trail.state, trail.reason, trail.on_branch = state, reason, on_branch
            trail.unpolished = None
        elif trail.reason is Reason.DEBT or trail.reason.is_doubt:
            trail.state = state
        else:
            trail.state, trail.reason = state, reason
        trail.judged = trail.sides

    def judge_move(self, trail: Trail, version: PairVersion, by_source: bool) -> None:
        """Say whether it is a fault that one side of a group has moved and the other has not."""
        state: State = "moved"
        if by_source:
            reason = self.copy_edits.excuse_move(trail.source) or Reason.SOURCE_ALONE
        elif self._mode.either_leads:
            state, reason = "edited", self.copy_edits.excuse_move(trail.target) or Reason.TARGET_ALONE
        elif is_numbered(version.target, trail.target[0]):
            reason = Reason.STEPS_REORDERED
        else:
            reason = Reason.POLISHED
        if not reason.settles:
            trail.move = Move(state, reason, version.on_branch)
        elif trail.state == "synced":
            trail.reason, trail.on_branch = reason, version.on_branch

    def _why_alone(self, trail: Trail, on_branch: bool) -> Reason:
        """Say more of a source that changed alone, where that helps to mend it."""
        if trail.on_branch and trail.reason is Reason.TRANSLATED:
            return Reason.CHANGED_AGAIN
        may_hide_trailer = self._past.is_shallow and not on_branch and not self._mode.owns_target
        return Reason.SHALLOW_CLONE if may_hide_trailer else Reason.SOURCE_ALONE

    def _settle(self, trail: Trail, reason: Reason, on_branch: bool) -> None:
        """Take the group to be in sync, and remember the translation that it had before."""
        was, (source, target) = trail.entry, trail.sides
        if target != was.target:
            if source != was.source:
                trail.unpolished = None
            elif trail.unpolished is None:
                trail.unpolished = was.target
            if was.source and was.target:
                trail.earlier = (*trail.earlier[-_REMEMBERED:], was)
        stays_unknown = trail.state == "unrecorded" and reason is not Reason.TRANSLATED
        if trail.state != "synced" and reason is Reason.NO_WORD_CHANGED:
            reason = Reason.RESTORED
        trail.settle(reason)
        trail.on_branch = on_branch
        if stays_unknown:
            trail.state, trail.reason = "unrecorded", Reason.BOTH_SIDES

    def _outcome(self, trail: Trail) -> tuple[State, Reason]:
        """Compare the group with what it was when it was last in sync."""
        if trail.is_paired and not trail.entry.target and trail.sides[TARGET] in self._recorded_since:
            trail.entry = self._recorded_since[trail.sides[TARGET]]
        was: Sides = trail.entry.source, trail.entry.target
        if not trail.is_paired:
            return self._lone_outcome(trail, was)
        if not self._mode.owns_target and is_placeholder(trail.source, trail.target):
            return "changed", Reason.PLACEHOLDER
        if self._was_written_first(trail):
            return "synced", Reason.WRITTEN_FIRST
        reason = self._compare(SOURCE, was, trail)
        if not reason.settles:
            return "changed", self._with_doubt(reason, trail)
        if self._mode.either_leads:
            backward = self._compare(TARGET, was, trail)
            if not backward.settles:
                return "edited", Reason.TARGET_ALONE if backward is Reason.SOURCE_ALONE else backward
            return "synced", backward if reason is Reason.POLISHED else reason
        if self._is_taken_back(trail):
            return "changed", Reason.TAKEN_BACK
        return "synced", reason

    def _lone_outcome(self, trail: Trail, was: Sides) -> tuple[State, Reason]:
        """A block that never had a counterpart, or that people wrote alone, is for the `structure` rule."""
        if trail.source and not self._reads_as_before(SOURCE, was, trail):
            return "added", Reason.SOURCE_ALONE
        is_target_as_before = self._reads_as_before(TARGET, was, trail)
        if trail.target and was[SOURCE] and is_target_as_before:
            return "removed", Reason.SOURCE_ALONE
        if is_target_as_before:
            return "synced", Reason.NO_WORD_CHANGED
        return ("edited", Reason.TARGET_ALONE) if self._mode.either_leads else ("synced", Reason.POLISHED)

    def _compare(self, ahead: int, was: Sides, trail: Trail) -> Reason:
        """Say whether the other side has followed what the side `ahead` did since `was`."""
        behind = TARGET if ahead == SOURCE else SOURCE
        has_followed = trail.sides[behind] != was[behind]
        if trail.sides[ahead] == was[ahead]:
            return Reason.POLISHED if has_followed else Reason.NO_WORD_CHANGED
        if self._mode.owns_target:
            return Reason.TRANSLATED if has_followed else Reason.SOURCE_ALONE
        one, other = self._edit(ahead, was, trail), self._edit(behind, was, trail)
        if one is None or other is None:  # only the fingerprints are known
            if has_followed and not self._reads_as_before(behind, was, trail):
                return Reason.TRANSLATED
            return Reason.SOURCE_ALONE
        languages = self._languages[ahead], self._languages[behind]
        reason = compare_edits(one, other, languages)
        if reason.settles:
            return reason
        return self.copy_edits.excuse(one, other, languages) or reason

    def _was_written_first(self, trail: Trail) -> bool:
        """Whether a new source block has come beside a target that was waiting for it."""
        if trail.entry != RecordEntry((), trail.sides[TARGET]) or len(trail.blocks) > 2:
            return False
        return look_alike(trail.source[0], trail.target[0], self._languages)

    def _with_doubt(self, reason: Reason, trail: Trail) -> Reason:
        """An edit to the target that came just before may be a translation that was written first."""
        if trail.unpolished is None or self._mode.owns_target or reason.is_doubt:
            return reason
        is_answered = self._compare(SOURCE, (trail.entry.source, trail.unpolished), trail).settles
        return Reason.POLISHED_BEFORE if is_answered else reason

    def _is_taken_back(self, trail: Trail) -> bool:
        """Whether the target has become again what it was for an earlier source."""
        if trail.sides[TARGET] == trail.entry.target:
            return False
        recorded = self._outdated.get(trail.sides[TARGET]) if trail.entry.target else None
        for entry in (*trail.earlier, recorded) if recorded else trail.earlier:
            was = entry.source, entry.target
            if entry.source == trail.sides[SOURCE]:
                continue
            if self._reads_as_before(TARGET, was, trail) and not self._compare(SOURCE, was, trail).settles:
                trail.entry = RecordEntry(*was)
                return True
        return False

    def _falls_further_behind(self, trail: Trail, state: State) -> bool:
        """Whether the last change to a group that was stale already would have made it stale by itself."""
        ahead = TARGET if state == "edited" else SOURCE
        if not trail.is_paired:
            return not self._reads_as_before(ahead, trail.judged, trail)
        reason = self._compare(ahead, trail.judged, trail)
        return not (reason.settles or reason is Reason.UNCLEAR_TRAILER)

    def _reads_as_before(self, side: int, was: Sides, trail: Trail) -> bool:
        if trail.sides[side] == was[side]:
            return True
        edit = None if self._mode.owns_target else self._edit(side, was, trail)
        return edit is not None and content_of(edit.before).reads_as(content_of(edit.after))

    def _edit(self, side: int, was: Sides, trail: Trail) -> GroupEdit | None:
        before = self._blocks(side, was[side])
        return None if before is None else GroupEdit(before, (trail.source, trail.target)[side])

    def _blocks(self, side: int, names: Fingerprints) -> Blocks | None:
        blocks = []
        for name in names:
            if name not in self._texts:
                self._texts[name] = self._past.earlier_block(side, name)
            if (block := self._texts[name]) is None:
                return None
            blocks.append(block)
        return tuple(blocks)
