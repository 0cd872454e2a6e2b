"""Compare the two sides of a group with what they were at some earlier time.

A trail and a record keep only the fingerprints of earlier blocks. This module finds their text again, so that
`edits.py` can compare the words, and then asks `copy_edits.py` whether a trailer excuses the difference.
"""

from functools import cached_property

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.sync.content import content_of
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Sides
from twinpage.sync.replay.copy_edits import CopyEdits
from twinpage.sync.replay.edits import GroupEdit, compare_edits
from twinpage.sync.replay.trail import Trail
from twinpage.sync.verdicts import SOURCE, TARGET


class SideComparer:
    """Compares the groups of one pair with their past. `since` is a group's earlier fingerprints."""

    def __init__(self, pair: Pair, past: Past) -> None:
        self._is_generated = pair.mode.owns_target
        self._languages = pair.languages
        self._past = past
        self._block_by_fingerprint: dict[str, Block | None] = {}

    @cached_property
    def copy_edits(self) -> CopyEdits:
        """The edits that a trailer excuses. In a generated pair, it excuses none."""
        return CopyEdits.collect(() if self._is_generated else self._past.copy_edits())

    def remember_blocks(self, version: PairVersion) -> None:
        """Remember the text of each block, to compare it with what becomes of it."""
        for block in version.source.blocks + version.target.blocks:
            self._block_by_fingerprint[block.fingerprint] = block

    def check_followed(self, trail: Trail, leader: int, since: Sides) -> Reason:
        """Return why the other side has followed the changes of the `leader` side, or why it has not."""
        follower = TARGET if leader == SOURCE else SOURCE
        has_follower_changed = trail.sides[follower] != since[follower]
        if trail.sides[leader] == since[leader]:
            return Reason.POLISHED if has_follower_changed else Reason.NO_WORD_CHANGED
        if self._is_generated:
            return Reason.TRANSLATED if has_follower_changed else Reason.SOURCE_ALONE

        edit = self._find_edit(trail, leader, since)
        answer = self._find_edit(trail, follower, since)
        if edit is None or answer is None:  # the leader's words cannot be compared, so any rewording will do
            return Reason.SOURCE_ALONE if self.reads_as_before(trail, follower, since) else Reason.TRANSLATED
        languages = self._languages[leader], self._languages[follower]
        reason = compare_edits(edit, answer, languages)
        if reason.settles:
            return reason
        return self.copy_edits.excuse(edit, answer, languages) or reason

    def reads_as_before(self, trail: Trail, side: int, since: Sides) -> bool:
        """Say whether one side is unchanged. Where people write, new punctuation or case is no change."""
        if trail.sides[side] == since[side]:
            return True
        if self._is_generated:
            return False
        edit = self._find_edit(trail, side, since)
        return edit is not None and content_of(edit.before).reads_as(content_of(edit.after))

    def _find_edit(self, trail: Trail, side: int, since: Sides) -> GroupEdit | None:
        """Return one side's blocks then and now, or None if the earlier text cannot be found."""
        before = []
        for fingerprint in since[side]:
            if fingerprint not in self._block_by_fingerprint:
                self._block_by_fingerprint[fingerprint] = self._past.earlier_block(side, fingerprint)
            block = self._block_by_fingerprint[fingerprint]
            if block is None:
                return None
            before.append(block)
        return GroupEdit(tuple(before), trail.blocks_on(side))
