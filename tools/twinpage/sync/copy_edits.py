"""Edits that their commits declare harmless, with the trailer `Translation: unchanged`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.sync.edits import GroupEdit, compare_edits
from twinpage.sync.likeness import Languages
from twinpage.sync.lineage import edits_between
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import Blocks, fingerprints, without_local


class CopyEdit(NamedTuple):
    """A file before and after a commit that a trailer speaks for."""

    before: Blocks
    after: Blocks
    is_sure: bool = True
    """False where the trailer may be meant for another commit."""


class CopyEdits:
    """The copy-edits of one pair. They go by their text, so that it does not matter how they were merged."""

    def __init__(self, copy_edits: Iterable[CopyEdit]) -> None:
        self._rewordings: list[tuple[GroupEdit, bool]] = []
        self._shuffled: dict[str, bool] = {}
        for before, after, is_sure in copy_edits:
            edits = edits_between(without_local(before), without_local(after))
            for edit in edits:
                if fingerprints(edit.before) != fingerprints(edit.after):
                    self._rewordings.append((edit, is_sure))
            places = [edit.after[0].start for edit in sorted(edits, key=lambda edit: edit.before[0].start)]
            for name in fingerprints(after) if places != sorted(places) else ():
                self._shuffled[name] = is_sure or self._shuffled.get(name, False)

    def excuse(self, ahead: GroupEdit, behind: GroupEdit, languages: Languages) -> Reason | None:
        """Say whether trailers account for all of one side's edit that the other's does not answer."""

        # Part of an edit may look translated by what is only the other side's half of an edit to both.
        has_own_words = compare_edits(ahead, behind, languages) is Reason.OTHER_CELL

        def is_answered(before: Sequence[Block], after: Sequence[Block]) -> bool:
            reason = compare_edits(GroupEdit(before, after), behind, languages)
            return has_own_words if reason is Reason.TRANSLATED else reason.settles

        sure = [edit for edit, is_sure in self._rewordings if is_sure]
        if _leads_through(ahead, sure, is_answered):
            return Reason.TRAILER
        if len(sure) < len(self._rewordings):
            everything = [edit for edit, _ in self._rewordings]
            return Reason.UNCLEAR_TRAILER if _leads_through(ahead, everything, is_answered) else None
        return None

    def excuse_move(self, blocks: Blocks) -> Reason | None:
        is_sure = self._shuffled.get(blocks[0].fingerprint)
        if is_sure is None:
            return None
        return Reason.TRAILER if is_sure else Reason.UNCLEAR_TRAILER


def _leads_through(
    edit: GroupEdit,
    rewordings: list[GroupEdit],
    is_answered: Callable[[Sequence[Block], Sequence[Block]], bool],
) -> bool:
    """Whether a chain of these rewordings, with only answered changes between them, makes up the edit."""
    reached, unused = [edit.before], list(rewordings)
    while reached and unused:
        text = reached.pop()
        for rewording in [each for each in unused if is_answered(text, each.before)]:
            if is_answered(rewording.after, edit.after):
                return True
            unused.remove(rewording)
            reached.append(rewording.after)
    return False
