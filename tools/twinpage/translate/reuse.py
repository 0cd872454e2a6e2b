"""Find an answer for a block without asking anyone.

Three places are tried in turn: answers that an earlier run paid for, the translation that the page's own
record holds, and other pages' translations of the same block. Each is judged like any other answer.
"""

from dataclasses import replace
from itertools import chain

from twinpage.store.answers import AnswerStore
from twinpage.translate.outcome import Options
from twinpage.translate.plan.draft import FreshSlot, KnownTranslation, PageDraft
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.old_ids import convert_old_answers
from twinpage.translate.review.judge import Judge, Judgement
from twinpage.translate.review.revisions import judge_revision


def read_stored_answers(store: AnswerStore, draft: PageDraft) -> dict[str, str]:
    """Return the answers that earlier runs kept for a draft's page, by the ids that its blocks have today."""
    stored = store.answers(draft.pair.target)
    if stored.keys() <= {slot.id for slot in draft.fresh}:
        return stored
    converted = convert_old_answers(draft, stored)
    return {segment_id: answer.text for segment_id, answer in converted.items()} | stored


def find_known_answer(
    judge: Judge, slot: FreshSlot, stored: str | None, memory: Memory, options: Options
) -> Judgement | None:
    """Return the judgement of the first good answer that costs nothing, or None if there is none.

    `stored` is the answer that an earlier run kept for the block.
    """
    reused = _reuse_own_translation(judge, slot) or _reuse_other_translation(judge, slot, memory)
    paid = _find_paid_answer(judge, slot, stored, options)
    if paid is None:
        return reused
    # A run also stores the translations that it reuses, and those must not pass for new answers later.
    if reused and reused.slot.text == paid.slot.text:
        return reused
    return paid


def _find_paid_answer(
    judge: Judge, slot: FreshSlot, stored: str | None, options: Options
) -> Judgement | None:
    """Return the first good one of the answers that an earlier run got, here or in another clone."""
    if slot.text is not None:  # The block is copied or edited, and needs no answer.
        return None
    earlier = options.earlier(judge.draft.pair, slot.block) if options.earlier else ()
    for answer in chain([stored], earlier):
        if answer:
            judgement = judge_revision(judge, slot, answer)
            if not judgement.errors:
                return judgement
    return None


def _reuse_own_translation(judge: Judge, slot: FreshSlot) -> Judgement | None:
    known = slot.recorded_translation
    if known is None or known.text == slot.text or _is_faulty_translation(slot, known.text):
        return None
    judgement = judge.assess(slot, known.text)
    return None if judgement.errors else _inherit_review_state(judgement, known)


def _reuse_other_translation(judge: Judge, slot: FreshSlot, memory: Memory) -> Judgement | None:
    if not slot.may_reuse:
        return None
    for known in memory.find_other_translations(slot, judge.draft.pair):
        if known.text == slot.text:  # The other page copies this block too.
            return None
        if _is_faulty_translation(slot, known.text):
            continue
        judgement = judge_revision(judge, slot, known.text)
        if not (judgement.errors or judgement.warnings):
            return _inherit_review_state(judgement, known)
    return None


def _is_faulty_translation(slot: FreshSlot, text: str) -> bool:
    """Return whether this is the very translation that a rule found fault with."""
    return slot.is_faulty and any(block.source == text for block in slot.old_target)


def _inherit_review_state(judgement: Judgement, known: KnownTranslation) -> Judgement:
    """Mark a reused translation as reviewed or not, as it was where it came from."""
    slot = judgement.slot
    unreviewed = known.unreviewed
    if slot.merge and slot.entry and slot.text != known.text:  # Some lines are the old translation's.
        unreviewed |= slot.entry.unreviewed
    return replace(judgement, slot=replace(slot, unreviewed=unreviewed))
