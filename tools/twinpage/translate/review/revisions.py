"""Judge an answer as the next version of a translation that is there already."""

from dataclasses import replace

from twinpage.sync.content import content_of
from twinpage.translate.plan.draft import FreshSlot
from twinpage.translate.review import shape
from twinpage.translate.review.judge import Judge, Judgement

_UNCHANGED_WARNING = "the source's words changed, and the translation is as it was"
_ADDITION_ERRORS = ("the answer adds", "link:", "markup:")
"""How the errors start that are about something which the source lacks."""


def judge_revision(judge: Judge, slot: FreshSlot, answer: str) -> Judgement:
    """Judge the text that an answer leads to. Of a listing or a row, only the changed part is taken.

    The answer is not blamed for faults that it inherits from the old translation.
    """
    if slot.merge and answer.strip():
        answer = slot.merge(shape.tidy_answer(slot.block, answer))
    judgement = judge.assess(slot, answer)
    if judgement.errors:
        inherited = _find_inherited_errors(judge, slot)
        if inherited.issuperset(judgement.errors):
            judgement = _keep_old_waivers(judge.assess(slot, answer, excused=inherited))
    if not judgement.errors and _ignores_the_change(slot, judgement.slot.text or ""):
        return replace(judgement, warnings=(*judgement.warnings, _UNCHANGED_WARNING))
    return judgement


def _find_inherited_errors(judge: Judge, slot: FreshSlot) -> frozenset[str]:
    """Return what the old translation would be refused for, where an answer is not to blame for that.

    Such are the lines that an edit does not reach, and a link or tag that a person has added.
    """
    if len(slot.old_source) != 1 or len(slot.old_target) != 1 or slot.is_faulty:
        return frozenset()
    errors = judge.assess(replace(slot, block=slot.old_source[0]), slot.old_target[0].source).errors
    if slot.merge:
        return frozenset(errors)
    if judge.draft.pair.mode.owns_target:
        return frozenset()
    return frozenset(error for error in errors if error.startswith(_ADDITION_ERRORS))


def _keep_old_waivers(judgement: Judgement) -> Judgement:
    slot = judgement.slot
    if not slot.entry:
        return judgement
    return replace(judgement, slot=replace(slot, waived=slot.waived | slot.entry.waived))


def _ignores_the_change(slot: FreshSlot, text: str) -> bool:
    """Return whether the answer repeats the old translation, although the source says something else now."""
    if len(slot.old_target) != 1 or text.split() != slot.old_target[0].source.split():
        return False
    if slot.undoes_hand_edit or slot.recorded_source == (slot.block.fingerprint,):
        return False
    return not slot.old_source or content_of(slot.old_source).letters != content_of([slot.block]).letters
