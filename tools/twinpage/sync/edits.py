"""Whether an edit to a translation answers an edit to its source."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind
from twinpage.regex import lazy_regex
from twinpage.sync.content import Content, cell_contents, cells_of, content_of
from twinpage.sync.likeness import VERBATIM, Languages
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import fingerprints

_MARKERS = ("todo", "tbd", "tba", "tbc", "wip", "fixme", "xxx")
_PLACEHOLDER = lazy_regex(
    rf"""[\W_]*(?:
        (?-i:{"|".join(_MARKERS).upper()}) \W*? (?:[:：(（-].* | translat.*)?    # TODO, or TODO: anything
        | to\ do | (?:to\ be|not(?:\ yet)?)\ translated(?:\ yet)? | untranslated | coming\ soon
        | translat(?:e\ (?:me|this)|ion\ (?:needed|pending|missing|in\ progress|to\ follow))
        | needs?\ (?:a\ )?translati(?:on|ng) | placeholder | lorem\ ipsum.*
        | (?:待|未|尚未|暂未|暫未)(?:翻译|翻譯|翻訳) | (?:翻译|翻譯|翻訳)中 | 待(?:补充|補充|更新|完善|定)
        | 번역\ ?(?:예정|중|필요) | \.\.\. | … | \?\?
    )[\W_]*""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_UNFINISHED = lazy_regex(
    rf"(?i)(?<![a-z])(?:{'|'.join(_MARKERS)}|to.do|soon|placeholder|lorem)(?![a-z])|translat"
    "|待|即将|即將|占位|翻[译譯訳]|未定|予定|예정|번역|\\.\\.\\.|…|⋯|。。|[?？]{2}"
)
"""A word that a source must hold for a placeholder to be its translation."""


class Edit(NamedTuple):
    """One side of a group of blocks, before and after a change."""

    before: Sequence[Block]
    after: Sequence[Block]


def compare_edits(source: Edit, target: Edit, languages: Languages) -> Reason:
    """Say why the target's edit is enough for the source's, or why it is not.

    Table rows are compared cell by cell, so that an edit to one cell answers for no other.
    """
    if fingerprints(source.after) == fingerprints(target.after):
        return Reason.SAME_EDIT
    if not target.before:
        return Reason.TRANSLATED
    sides = (*source, *target)
    whole = _compare([content_of(side) for side in sides], languages)
    if whole is not Reason.TRANSLATED or not _are_rows_of_one_width(sides):
        return whole
    for cells in zip(*(cell_contents(row) for [row] in sides), strict=True):
        if not _compare(cells, languages).settles:
            return Reason.OTHER_CELL
    return whole


def is_placeholder(source: Sequence[Block], target: Sequence[Block]) -> bool:
    """Whether the target, or a cell of it, only holds the place of a translation."""
    texts = [block.text for block in target if block.kind not in VERBATIM and not block.setting]
    if [block.kind for block in target] == [Kind.ROW]:
        texts = cells_of(target[0])
    if not any(_PLACEHOLDER.fullmatch(text) or text.lower() in _MARKERS[1:] for text in texts):
        return False
    return not any(_UNFINISHED.search(block.source) for block in source)


def _compare(texts: Sequence[Content], languages: Languages) -> Reason:
    old_source, source, old_target, target = texts
    if source.reads_as(old_source):
        return Reason.NO_WORD_CHANGED
    alike = _gained(old_source, source) & _gained(old_target, target)
    alike |= _gained(source, old_source) & _gained(target, old_target)
    target_has_new_words = _has_other_words(old_target, target, alike.union(_MARKERS))
    if _has_other_words(old_source, source, alike) and not _is_grammar(
        old_source, source, alike, target, languages
    ):
        if target_has_new_words and target.words:
            return Reason.TRANSLATED
        if target_has_new_words and not source.words:
            return Reason.SAME_EDIT
        return Reason.SOURCE_ALONE if target == old_target else Reason.NO_WORD_ANSWERS
    if target_has_new_words:
        return Reason.TRANSLATED
    if source.literals == old_source.literals and not alike:
        return Reason.GRAMMAR
    if alike or target.literals != old_target.literals or target.literals == source.literals:
        return Reason.SAME_EDIT
    return Reason.SOURCE_ALONE


def _is_grammar(
    before: Content, after: Content, alike: Set[str], target: Content, languages: Languages
) -> bool:
    """Whether only a doubled word went, or forms changed that the target's language does not tell apart."""
    old, new = (
        [word for word in _without_doubles(each.words) if word not in alike] for each in (before, after)
    )
    if len(old) != len(new):
        return False
    changed = [(one, other) for one, other in zip(old, new, strict=True) if one != other]
    if changed and languages[1].inflects:
        return False
    # A word that the target has letter for letter is a name, and "http" is no form of "https".
    return all(
        languages[0].are_forms_of_one_word(*both) and set(both).isdisjoint(target.words) for both in changed
    )


def _without_doubles(words: Sequence[str]) -> list[str]:
    is_doubled = [False, *(one == other and len(one) > 2 and one.isalpha() for one, other in pairwise(words))]
    return [word for word, is_double in zip(words, is_doubled, strict=False) if not is_double]


def _gained(before: Content, after: Content) -> set[str]:
    return set(Counter(after.words) - Counter(before.words))


def _has_other_words(before: Content, after: Content, set_aside: Set[str]) -> bool:
    if before.letters == after.letters:
        return False
    old, new = ("".join(word for word in each.words if word not in set_aside) for each in (before, after))
    return old != new


def _are_rows_of_one_width(sides: Sequence[Sequence[Block]]) -> bool:
    if not all(len(side) == 1 and side[0].kind is Kind.ROW for side in sides):
        return False
    return len({len(cells_of(side[0])) for side in sides}) == 1
