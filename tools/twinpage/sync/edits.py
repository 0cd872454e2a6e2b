"""Whether an edit to a translation answers an edit to its source."""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.tables import cells_of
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
    """The same by what it says, for the whole group or for one cell."""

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

    def changes_words(self, set_aside: Set[str]) -> bool:
        if self.before.letters == self.after.letters:
            return False
        return "".join(_without(self.before.words, set_aside)) != "".join(
            _without(self.after.words, set_aside)
        )


def compare_edits(source: GroupEdit, target: GroupEdit, languages: Languages) -> Reason:
    """Say why the target's edit is enough for the source's, or why it is not.

    Table rows are compared cell by cell too, so that an edit to one cell answers for no other.
    """
    if fingerprints(source.after) == fingerprints(target.after):
        return Reason.SAME_EDIT
    if not target.before:
        return Reason.TRANSLATED
    whole = _compare(_whole(source), _whole(target), languages)
    if whole.settles and _are_rows_of_one_width([*source, *target]):
        for source_cell, target_cell in zip(_by_cell(source), _by_cell(target), strict=True):
            reason = _compare(source_cell, target_cell, languages)
            if not reason.settles:
                return Reason.OTHER_CELL if whole is Reason.TRANSLATED else reason
    return whole


def _compare(source: _Rewording, target: _Rewording, languages: Languages) -> Reason:
    if source.after.reads_as(source.before):
        return Reason.NO_WORD_CHANGED
    alike = (source.gained & target.gained) | (source.lost & target.lost)
    is_emptied = bool(source.after.words) and not target.after.words
    if target.changes_words(alike | MARKERS) and not is_emptied:
        return Reason.TRANSLATED
    if source.changes_words(alike) and not _is_only_grammar(source, alike, target.after, languages):
        return Reason.SOURCE_ALONE if target.before == target.after else Reason.NO_WORD_ANSWERS
    if not (alike or source.changes_literals):
        return Reason.GRAMMAR
    has_caught_up = source.after.literals == target.after.literals  # the target had it right already
    return Reason.SAME_EDIT if alike or target.changes_literals or has_caught_up else Reason.SOURCE_ALONE


def _is_only_grammar(source: _Rewording, alike: Set[str], target: BlockContent, languages: Languages) -> bool:
    """Whether only a doubled word went, or forms changed that the target's language does not tell apart."""
    source_language, target_language = languages
    before = _without(_without_doubles(source.before.words), alike)
    after = _without(_without_doubles(source.after.words), alike)
    if len(before) != len(after):
        return False
    for old, new in zip(before, after, strict=True):
        if old == new:
            continue
        is_name = old in target.words or new in target.words  # "https" is no form of "http"
        if is_name or target_language.inflects or not source_language.are_forms_of_one_word(old, new):
            return False
    return True


def _without(words: Sequence[str], set_aside: Set[str]) -> list[str]:
    return [word for word in words if word not in set_aside]


def _without_doubles(words: Sequence[str]) -> list[str]:
    kept = list(words[:1])
    for previous, word in pairwise(words):
        if word != previous or len(word) <= 2 or not word.isalpha():
            kept.append(word)
    return kept


def _whole(edit: GroupEdit) -> _Rewording:
    return _Rewording(content_of(edit.before), content_of(edit.after))


def _by_cell(edit: GroupEdit) -> list[_Rewording]:
    return list(map(_Rewording, cell_contents(edit.before[0]), cell_contents(edit.after[0])))


def _are_rows_of_one_width(sides: Sequence[Sequence[Block]]) -> bool:
    if not all(len(side) == 1 and side[0].kind is Kind.ROW for side in sides):
        return False
    return len({len(cells_of(side[0].source)) for side in sides}) == 1
