"""Track which blocks of a run still wait for an answer.

Blocks that would be asked for in the same words are asked for once. The first one waits in `Work.segments`,
and the others, its repeats, get its answer.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.answers import AnswerStore, Receipts
from twinpage.translate.answers import AnswerSheet
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.plan.briefing import build_segments
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.plan.guidance import Guidance
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.survey import TranslationPlan, plan_translation
from twinpage.translate.reuse import find_known_answer, read_stored_answers
from twinpage.translate.review.judge import Judge, Judgement
from twinpage.translate.segment import WorkSegment


def start_work(
    project: Project, pairs: Sequence[Pair], options: Options, afresh_tags: Iterable[str] = ()
) -> "Work":
    """Plan the pairs, take the answers that are known already, and queue the other blocks.

    `afresh_tags` names pages to translate afresh, whatever the options say.
    """
    git_directory = project.git.directory if project.git else None
    outcome = Translation()
    receipts = Receipts(git_directory)
    plan = plan_translation(
        project, pairs, options, afresh_tags=frozenset(afresh_tags), receipts=receipts, outcome=outcome
    )
    answers = AnswerSheet(AnswerStore(git_directory), outcome, dry_run=options.dry_run)
    work = Work(plan, options, answers, receipts, outcome)

    unanswered = []
    for draft in plan.drafts:
        unanswered += _take_known_answers(work, draft)
    work.queue(unanswered)
    return work


class Work:
    """One run in progress: its plan, the answers so far, and the blocks that still wait for one."""

    def __init__(
        self,
        plan: TranslationPlan,
        options: Options,
        answers: AnswerSheet,
        receipts: Receipts,
        outcome: Translation,
    ) -> None:
        self.plan = plan
        self.project = plan.project
        self.options = options
        self.answers = answers
        self.receipts = receipts
        self.outcome = outcome
        self.guidance = Guidance(plan.project, plan.comparer, [job.comparison for job in plan.jobs])
        self.unanswered: dict[str, WorkSegment] = {}
        """Every block that had no answer at the start, by its id."""
        self.segments: dict[str, WorkSegment] = {}
        """The blocks to ask for now, by their id. Repeats and blocks over the limit are not among them."""
        self._repeats: dict[str, list[WorkSegment]] = {}
        """The repeats of each block, by the id of the one that is asked for."""

    def queue(self, segments: Sequence[WorkSegment]) -> None:
        """Queue these blocks: once where they repeat, and no more of them than the limit allows."""
        self.unanswered = {segment.id: segment for segment in segments}
        distinct = []
        for first, *repeats in _group_repeats(segments):
            distinct.append(first)
            self._repeats[first.id] = repeats
        asked = distinct[: self.options.limit]
        self.segments = {segment.id: segment for segment in asked}
        self.outcome.postponed = len(distinct) - len(asked)

    def list_waiting(self) -> list[WorkSegment]:
        """Return the blocks to ask for now, with the project's instructions and examples."""
        return self.guidance.add_to(list(self.segments.values()))

    def list_jobs(self) -> list[PairJob]:
        """Return the plan's jobs, with every good answer so far in its place."""
        answered = self.answers.answered_slots()
        jobs = []
        for job in self.plan.jobs:
            drafts = tuple(draft.with_answers(answered) for draft in job.drafts)
            jobs.append(replace(job, drafts=drafts))
        return jobs

    def keep(self, judgement: Judgement) -> None:
        """Accept a good answer for its block, and offer it to that block's repeats."""
        slot = judgement.slot
        self.answers.accept(judgement)
        self.segments.pop(slot.id, None)
        for repeat in self._repeats.get(slot.id, ()):
            self._offer_to_repeat(repeat, slot.text or "")

    def refuse(self, segment_id: str, reasons: Sequence[str], help: str) -> None:
        """Report a block and its repeats as failed, and do not ask for them again in this run."""
        self.answers.withdraw(segment_id)
        repeat_ids = [segment.id for segment in self.drop(segment_id) if segment.id != segment_id]
        for failed_id in [segment_id, *repeat_ids]:
            pair, block = self.answers.locate(failed_id)
            into = f" into {pair.target_language.name}" if pair.shares_source else ""
            message = f"no good translation of this {block.kind}{into} ({failed_id}): {'; '.join(reasons)}"
            self.outcome.failures.append(Problem(pair.source, block.line, message, help))

    def drop(self, segment_id: str) -> list[WorkSegment]:
        """Stop asking for a block. Return it, followed by those of its repeats that have no answer."""
        if segment_id not in self.segments:
            return []
        dropped = [self.segments.pop(segment_id)]
        for repeat in self._repeats.pop(segment_id, ()):
            if repeat.id not in self.answers.accepted:
                dropped.append(repeat)
        return dropped

    def _offer_to_repeat(self, repeat: WorkSegment, answer: str) -> None:
        """Give a repeat the first block's answer, or queue it by itself if the answer does not suit it."""
        current = self.answers.accepted.get(repeat.id)
        has_own_answer = current is not None and not current.is_borrowed
        if has_own_answer:
            return
        judgement = self.answers.judge(repeat.id, answer)
        if not judgement.errors:
            self.answers.accept(replace(judgement, is_borrowed=True))
        elif current is None:
            self.segments[repeat.id] = repeat


def _take_known_answers(work: Work, draft: PageDraft) -> list[WorkSegment]:
    """Accept the answers to a draft that cost nothing, and return segments for the blocks that have none."""
    if not draft.fresh:
        return []
    judge = Judge(work.project, draft, work.options.waive)
    stored = read_stored_answers(work.answers.store, draft)
    unanswered = []
    for slot in draft.fresh:
        work.answers.add_block(judge, slot)
        if known := find_known_answer(judge, slot, stored.get(slot.id), work.plan.memory, work.options):
            work.answers.accept(known)
        elif slot.text is None:
            unanswered.append(slot)
    return build_segments(draft, unanswered, work.project.config.glossary)


def _group_repeats(segments: Sequence[WorkSegment]) -> Iterable[list[WorkSegment]]:
    """Group the segments that would be asked for in the same words, keeping their order."""
    groups: dict[object, list[WorkSegment]] = {}
    for segment in segments:
        texts = (segment.source, segment.previous_source, segment.previous_translation)
        groups.setdefault((segment.languages, segment.kind, texts), []).append(segment)
    return groups.values()
