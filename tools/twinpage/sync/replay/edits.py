"""Whether an edit to a translation answers an edit to its source.

An edit that changes the source's words needs one that changes words of the target's own. If "Wait 5 s"
becomes "Wait 10 s, then retry", a translation that changes only the 5 to 10 has not followed.
"""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.tables import cells_of
from twinpage.sync import weights
from twinpage.sync.content import BlockContent, cell_contents, content_of
from twinpage.sync.likeness import Languages
from twinpage.sync.placeholders import MARKERS
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import fingerprints


class GroupEdit(NamedTuple):
    """One side of a group of blocks, before and after a change."""

    before: Sequence[Block]
    after: Sequence[Block]


class _Rewording(NamedTuple):
    """What one side said before and after a change, for the whole group or for one cell."""

    before: BlockContent
    after: BlockContent

    @property
    def gained(self) -> set[str]:
        return set(Counter(self.after.words) - Counter(self.before.words))

    @property
    def lost(self) -> set[str]:
        return set(Counter(self.before.words) - Counter(self.after.words))

    @property
    def changes_literals(self) -> bool:
        return self.before.literals != self.after.literals

    def changes_words(self, ignored: Set[str]) -> bool:
        """Say whether any word but these changed. Where the spaces fall does not count."""
        if self.before.letters == self.after.letters:
            return False
        before = "".join(_drop_words(self.before.words, ignored))
        after = "".join(_drop_words(self.after.words, ignored))
        return before != after


def compare_edits(source: GroupEdit, target: GroupEdit, languages: Languages) -> Reason:
    """Say why the target's edit is enough for the source's, or why it is not.

    Table rows are compared cell by cell too, so that an edit to one cell answers for no other.
    """
    if fingerprints(source.after) == fingerprints(target.after):
        return Reason.SAME_EDIT
    if not target.before:
        return Reason.TRANSLATED
    overall = _compare_rewordings(_read_whole(source), _read_whole(target), languages)
    if overall.settles and _are_rows_of_one_width([*source, *target]):
        for source_cell, target_cell in zip(_read_by_cell(source), _read_by_cell(target), strict=True):
            reason = _compare_rewordings(source_cell, target_cell, languages)
            if not reason.settles:
                return Reason.OTHER_CELL if overall is Reason.TRANSLATED else reason
    return overall


def _compare_rewordings(source: _Rewording, target: _Rewording, languages: Languages) -> Reason:
    if source.after.reads_as(source.before):
        return Reason.NO_WORD_CHANGED
    # What both sides gained or lost, such as a name or a number, was not translated but copied.
    copied = (source.gained & target.gained) | (source.lost & target.lost)
    is_emptied = bool(source.after.words) and not target.after.words
    if target.changes_words(ignored=copied | MARKERS) and not is_emptied:
        return Reason.TRANSLATED
    if source.changes_words(ignored=copied) and not _is_only_grammar(source, copied, target.after, languages):
        return Reason.SOURCE_ALONE if target.before == target.after else Reason.NO_WORD_ANSWERS
    if not (copied or source.changes_literals):
        return Reason.GRAMMAR
    was_right_already = source.after.literals == target.after.literals
    if copied or target.changes_literals or was_right_already:
        return Reason.SAME_EDIT
    return Reason.SOURCE_ALONE


def _is_only_grammar(
    source: _Rewording, ignored: Set[str], target: BlockContent, languages: Languages
) -> bool:
    """Say whether only a doubled word went, or forms changed that the target's language does not show."""
    source_language, target_language = languages
    before = _drop_words(_drop_doubled_words(source.before.words), ignored)
    after = _drop_words(_drop_doubled_words(source.after.words), ignored)
    if len(before) != len(after):
        return False
    for old, new in zip(before, after, strict=True):
        if old == new:
            continue
        is_name = old in target.words or new in target.words  # "https" is no form of "http"
        if is_name or target_language.inflects or not source_language.are_forms_of_one_word(old, new):
            return False
    return True


def _drop_words(words: Sequence[str], dropped: Set[str]) -> list[str]:
    return [word for word in words if word not in dropped]


def _drop_doubled_words(words: Sequence[str]) -> list[str]:
    """Read "the the" as "the"."""
    kept = list(words[:1])
    for previous, word in pairwise(words):
        is_slip = word == previous and len(word) >= weights.SHORTEST_DOUBLED_WORD and word.isalpha()
        if not is_slip:
            kept.append(word)
    return kept


def _read_whole(edit: GroupEdit) -> _Rewording:
    return _Rewording(content_of(edit.before), content_of(edit.after))


def _read_by_cell(edit: GroupEdit) -> list[_Rewording]:
    return list(map(_Rewording, cell_contents(edit.before[0]), cell_contents(edit.after[0])))


def _are_rows_of_one_width(sides: Sequence[Sequence[Block]]) -> bool:
    if not all(len(side) == 1 and side[0].kind is Kind.ROW for side in sides):
        return False
    return len({len(cells_of(side[0].source)) for side in sides}) == 1
