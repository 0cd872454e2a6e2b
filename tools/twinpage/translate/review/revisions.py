"""Judge an answer as the next version of a translation that is there already."""

from dataclasses import replace

from twinpage.sync.content import content_of
from twinpage.translate.plan.draft import FreshSlot
from twinpage.translate.review import shape
from twinpage.translate.review.judge import Judge, Judgement

UNCHANGED = "the source's words changed, and the translation is as it was"
_ADDITIONS = ("the answer adds", "link:", "markup:")


def judge_revision(judge: Judge, slot: FreshSlot, answer: str) -> Judgement:
    """Judge what will be written, which of a listing or a row is only part of the answer."""
    if slot.merge and answer.strip():
        answer = slot.merge(shape.tidied(slot.block, answer))
    judgement = judge(slot, answer)
    if judgement.errors and (inherited := _inherited_errors(judge, slot)).issuperset(judgement.errors):
        judgement = judge(slot, answer, inherited)
        waived = judgement.slot.waived | (slot.entry.waived if slot.entry else frozenset())
        judgement = replace(judgement, slot=replace(judgement.slot, waived=waived))
    if not judgement.errors and _is_unchanged(slot, judgement.slot.text or ""):
        return replace(judgement, warnings=(*judgement.warnings, UNCHANGED))
    return judgement


def _inherited_errors(judge: Judge, slot: FreshSlot) -> frozenset[str]:
    """Return what the old translation would be refused for, where an answer is not to blame for that.

    Such are the lines that an edit does not reach, and a link or tag that a person has added.
    """
    if len(slot.before) != 1 or len(slot.old) != 1 or slot.faulty:
        return frozenset()
    errors = judge(replace(slot, block=slot.before[0]), slot.old[0].source).errors
    if slot.merge:
        return frozenset(errors)
    if judge.draft.pair.mode.owns_target:
        return frozenset()
    return frozenset(error for error in errors if error.startswith(_ADDITIONS))


def _is_unchanged(slot: FreshSlot, text: str) -> bool:
    """Whether the answer repeats the old translation, although the source says something else now."""
    if len(slot.old) != 1 or text.split() != slot.old[0].source.split():
        return False
    if slot.edited or slot.recorded_source == (slot.block.fingerprint,):
        return False
    return not slot.before or content_of(slot.before).letters != content_of([slot.block]).letters
