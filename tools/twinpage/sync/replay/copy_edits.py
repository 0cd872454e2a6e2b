"""Excuse the edits that their commits declare harmless, with the trailer `Translation: unchanged`.

Not every version is replayed, so one edit that is judged may be the sum of several commits. If a block went
from A to C, it is excused when copy-edits lead from A to B and from B to C. Between two links of that chain
there may be changes that need no excuse, because the other side has answered them.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.sync.likeness import Languages
from twinpage.sync.past import CopyEdit
from twinpage.sync.reasons import Reason
from twinpage.sync.replay.edits import GroupEdit, compare_edits
from twinpage.sync.replay.lineage import find_edits
from twinpage.sync.verdicts import Blocks, fingerprints, without_local


class CopyEdits(NamedTuple):
    """The copy-edits of one pair. They go by their text, so that it does not matter how they were merged."""

    rewordings: list[GroupEdit]
    sure_rewordings: list[GroupEdit]
    """Those of them whose trailer cannot be meant for another commit."""
    shuffled: dict[str, bool]
    """Every fingerprint of a file that a copy-edit reordered, with whether its trailer is sure."""

    @classmethod
    def collect(cls, copy_edits: Iterable[CopyEdit]) -> "CopyEdits":
        """Find the blocks that these commits reworded or moved."""
        collected = cls([], [], {})
        for before, after, is_sure in copy_edits:
            edits = find_edits(without_local(before), without_local(after))
            rewordings = [edit for edit in edits if fingerprints(edit.before) != fingerprints(edit.after)]
            collected.rewordings.extend(rewordings)
            if is_sure:
                collected.sure_rewordings.extend(rewordings)
            if _is_order_changed(edits):
                for fingerprint in fingerprints(after):
                    collected.shuffled[fingerprint] = is_sure or collected.shuffled.get(fingerprint, False)
        return collected

    def excuse(self, ahead: GroupEdit, behind: GroupEdit, languages: Languages) -> Reason | None:
        """Return a reason if trailers excuse all of the edit `ahead` that `behind` does not answer."""
        # Part of an edit may look translated by what is only the other side's half of an edit to both.
        has_own_words = compare_edits(ahead, behind, languages) is Reason.OTHER_CELL

        def is_answered(before: Sequence[Block], after: Sequence[Block]) -> bool:
            reason = compare_edits(GroupEdit(before, after), behind, languages)
            return has_own_words if reason is Reason.TRANSLATED else reason.settles

        if _is_made_up_of(ahead, self.sure_rewordings, is_answered):
            return Reason.TRAILER
        has_unclear = len(self.sure_rewordings) < len(self.rewordings)
        if has_unclear and _is_made_up_of(ahead, self.rewordings, is_answered):
            return Reason.UNCLEAR_TRAILER
        return None

    def excuse_move(self, blocks: Blocks) -> Reason | None:
        """Return a reason if a trailer excuses the move of these blocks."""
        is_sure = self.shuffled.get(blocks[0].fingerprint)
        if is_sure is None:
            return None
        return Reason.TRAILER if is_sure else Reason.UNCLEAR_TRAILER


def _is_order_changed(edits: Sequence[GroupEdit]) -> bool:
    in_old_order = sorted(edits, key=lambda edit: edit.before[0].start)
    new_starts = [edit.after[0].start for edit in in_old_order]
    return new_starts != sorted(new_starts)


def _is_made_up_of(
    edit: GroupEdit,
    rewordings: list[GroupEdit],
    is_answered: Callable[[Sequence[Block], Sequence[Block]], bool],
) -> bool:
    """Say whether a chain of these rewordings, with only answered changes between them, makes up the edit."""
    reached_texts = [edit.before]
    unused = list(rewordings)
    while reached_texts and unused:
        text = reached_texts.pop()
        next_links = [rewording for rewording in unused if is_answered(text, rewording.before)]
        for rewording in next_links:
            if is_answered(rewording.after, edit.after):
                return True
            unused.remove(rewording)
            reached_texts.append(rewording.after)
    return False
