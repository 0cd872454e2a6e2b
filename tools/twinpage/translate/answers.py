"""Judge the answers of a run by their block's id, and hold the good ones."""

from collections.abc import Iterator

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.store.answers import AnswerStore
from twinpage.translate.outcome import Problem, Translation
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.review.judge import Judge, Judgement
from twinpage.translate.review.revisions import judge_revision


class AnswerSheet:
    """The blocks of a run that can take an answer, and the good answers that they have so far."""

    def __init__(self, store: AnswerStore, outcome: Translation, *, dry_run: bool) -> None:
        self.store = store
        self.accepted: dict[str, Judgement] = {}
        """The judgement of each good answer, by its block's id."""
        self._outcome = outcome
        self._dry_run = dry_run
        self._blocks: dict[str, tuple[Judge, FreshSlot]] = {}

    def add_block(self, judge: Judge, slot: FreshSlot) -> None:
        """Let a block take answers, which the judge of its page will assess."""
        self._blocks[slot.id] = judge, slot

    def has_block(self, segment_id: str) -> bool:
        """Return whether a block of this run has this id."""
        return segment_id in self._blocks

    def locate(self, segment_id: str) -> tuple[Pair, Block]:
        """Return the pair and the source block that an id stands for."""
        judge, slot = self._blocks[segment_id]
        return judge.draft.pair, slot.block

    def judge(self, segment_id: str, answer: str) -> Judgement:
        """Judge an answer for the block with this id, without accepting it."""
        judge, slot = self._blocks[segment_id]
        return judge_revision(judge, slot, answer)

    def accept(self, judgement: Judgement) -> None:
        """Take a good answer, and store it at once so that an interrupted run does not lose it."""
        slot = judgement.slot
        pair, _ = self.locate(slot.id)
        self.accepted[slot.id] = judgement
        self._outcome.add_notes(pair, judgement.notes)
        if not self._dry_run:
            self.store.keep(pair.target, slot.id, slot.text or "")

    def withdraw(self, segment_id: str) -> None:
        """Leave a block without an answer in this run, even if one was accepted for it."""
        self.accepted.pop(segment_id, None)

    def answered_slots(self) -> dict[str, FreshSlot]:
        """Return each slot that has a good answer, with that answer as its text, by its id."""
        return {segment_id: judgement.slot for segment_id, judgement in self.accepted.items()}

    def list_warnings(self, draft: PageDraft) -> Iterator[Problem]:
        """Yield the warnings about the answers that a draft has taken."""
        for slot in draft.fresh:
            if judgement := self.accepted.get(slot.id):
                for warning in judgement.warnings:
                    yield Problem(draft.pair.source, slot.block.line, warning)
