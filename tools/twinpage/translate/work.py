"""The work on a set of pairs: their drafts, and the answers that fill them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.answers import AnswerStore, Receipts
from twinpage.store.state import page_tag
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.plan import briefing
from twinpage.translate.plan.draft import FreshSlot, PageDraft, Recalled, tag_of
from twinpage.translate.plan.guidance import with_guidance
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.old_ids import PacketAnswer, converted
from twinpage.translate.plan.survey import survey
from twinpage.translate.review.judge import Judge, Judgement
from twinpage.translate.review.revisions import judge_revision
from twinpage.translate.segment import WorkSegment


class Work:
    """Plans on creation, and fills in what is known already. The other blocks wait for an answer."""

    def __init__(self, project: Project, pairs: Sequence[Pair], options: Options, afresh: Iterable[str] = ()):
        """`afresh` holds the tags of pages to translate afresh, whatever the options say."""
        self.options, self.outcome = options, Translation()
        self.store = AnswerStore(project.git.directory if project.git else None)
        self.receipts = Receipts(project.git.directory if project.git else None)
        self.survey = survey(project, pairs, options, frozenset(afresh), self.receipts, self.outcome)
        self.project = self.survey.project
        self.segments: dict[str, WorkSegment] = {}
        """The blocks to ask for. Of those that would be asked for in the same words, only the first."""
        self._repeats: dict[str, list[WorkSegment]] = defaultdict(list)
        """The others, by the id of that first one."""
        self._slots: dict[str, tuple[Judge, FreshSlot]] = {}
        self._good: dict[str, Judgement] = {}
        self._guided: dict[str, WorkSegment] = {}
        unanswered = []
        for draft in self._drafts():
            unanswered += self._fill_in(draft)
        self.unanswered = {segment.id: segment for segment in unanswered}
        """Every block that had no answer at the start, whether or not it is asked for."""
        self._queue(unanswered)

    def jobs(self) -> list[PairJob]:
        """Return the jobs, with every good answer so far in its place."""
        answers = {name: judgement.slot for name, judgement in self._good.items()}
        return [
            replace(job, drafts=tuple(d.answered(answers) for d in job.drafts)) for job in self.survey.jobs
        ]

    def due_pairs(self) -> list[Pair]:
        """Return the pairs that will be written once every block has its answer."""
        updates = [update for update in self.survey.moves if update.former] + self.survey.removals
        pairs = [job.comparison.pair for job in self.jobs() if job.is_due]
        return list(dict.fromkeys(pairs + [update.pair for update in updates]))

    def guided(self, segments: Iterable[WorkSegment]) -> list[WorkSegment]:
        """Return the segments with the project's instructions and examples, which only a request needs."""
        segments = list(segments)
        if new := [segment for segment in segments if segment.id not in self._guided]:
            compared = [job.comparison for job in self.survey.jobs]
            for segment in with_guidance(new, self.project, self.survey.comparer, compared):
                self._guided[segment.id] = segment
        return [self._guided[segment.id] for segment in segments]

    def placed(self, answers: Mapping[str, str]) -> dict[str, PacketAnswer]:
        """Return those of these answers that some block takes, by that block's id."""
        found = {name: PacketAnswer(text, (name,)) for name, text in answers.items() if name in self._slots}
        unknown = {tag_of(name) for name in answers.keys() - found.keys()}
        for draft in self._drafts():
            if page_tag(draft.pair.target) in unknown:
                for name, answer in converted(draft, answers):
                    if name in self._slots:
                        found.setdefault(name, answer)
        return found

    def note_import(self, name: str, answer: str) -> None:
        if not self.options.dry_run:
            self.receipts.add(tag_of(name), [f"{name} {answer}"])

    def has_imported(self, name: str, answer: str) -> bool:
        return self.receipts.holds(tag_of(name), f"{name} {answer}")

    def judge(self, name: str, answer: str) -> Judgement:
        judge, slot = self._slots[name]
        return judge_revision(judge, slot, answer)

    def keep(self, judgement: Judgement) -> None:
        """Take a good answer, also for the blocks that repeat this one. One that it does not suit waits."""
        self._take(judgement)
        self.segments.pop(judgement.slot.id, None)
        for repeat in self._repeats[judgement.slot.id]:
            taken = self._good.get(repeat.id)
            if taken is not None and not taken.is_borrowed:
                continue
            borrowed = self.judge(repeat.id, judgement.slot.text or "")
            if not borrowed.errors:
                self._take(replace(borrowed, is_borrowed=True))
            elif taken is None:
                self.segments[repeat.id] = repeat

    def refuse(self, name: str, reasons: Sequence[str], help: str) -> None:
        """Report the block as failed, with those that repeat it, and do not send it again in this run."""
        self._good.pop(name, None)
        for segment_id in (name, *(repeat.id for repeat in self.drop(name)[1:])):
            judge, slot = self._slots[segment_id]
            pair = judge.draft.pair
            into = f" into {pair.target_language.name}" * pair.shares_source
            message = f"no good translation of this {slot.block.kind}{into} ({name}): {'; '.join(reasons)}"
            self.outcome.failures.append(Problem(pair.source, slot.block.line, message, help))

    def drop(self, name: str) -> list[WorkSegment]:
        """Stop asking for a block. Return it, followed by the repeats that wait for it."""
        if name not in self.segments:
            return []
        repeats = [each for each in self._repeats.pop(name, ()) if each.id not in self._good]
        return [self.segments.pop(name), *repeats]

    def warnings(self, draft: PageDraft) -> Iterator[Problem]:
        for slot in draft.fresh:
            for warning in self._good[slot.id].warnings if slot.id in self._good else ():
                yield Problem(draft.pair.source, slot.block.line, warning)

    def _drafts(self) -> Iterator[PageDraft]:
        return chain.from_iterable(job.drafts for job in self.survey.jobs)

    def _take(self, judgement: Judgement) -> None:
        slot = judgement.slot
        pair = self._slots[slot.id][0].draft.pair
        self._good[slot.id] = judgement
        self.outcome.note(pair, judgement.notes)
        if not self.options.dry_run:
            self.store.keep(pair.target, slot.id, slot.text or "")

    def _fill_in(self, draft: PageDraft) -> list[WorkSegment]:
        """Take the answers that cost nothing, and return the segments of the blocks that have none."""
        if not draft.fresh:
            return []
        judge = Judge(self.project, draft, self.options.waive)
        stored = self.store.answers(draft.pair.target)
        if stored.keys() - {slot.id for slot in draft.fresh}:
            stored = {name: answer.text for name, answer in converted(draft, stored)} | stored
        unanswered = []
        for slot in draft.fresh:
            self._slots[slot.id] = judge, slot
            if judgement := self._known_answer(draft, slot, stored.get(slot.id)):
                self._take(judgement)
            elif slot.text is None:
                unanswered.append(slot)
        return briefing.build_segments(draft, unanswered, self.project.config.glossary)

    def _known_answer(self, draft: PageDraft, slot: FreshSlot, stored: str | None) -> Judgement | None:
        """Return the first good one of: a kept answer, the page's own translation, and another page's."""
        reused = self._reused(draft, slot)
        earlier = self.options.earlier(draft.pair, slot.block) if self.options.earlier else ()
        for answer in chain([stored], earlier) if slot.text is None else ():
            if answer and not (judgement := self.judge(slot.id, answer)).errors:
                # An earlier run has kept what it reused too, and that is no new answer.
                return reused if reused and reused.slot.text == judgement.slot.text else judgement
        return reused

    def _reused(self, draft: PageDraft, slot: FreshSlot) -> Judgement | None:
        """Return a good translation that the project has already. It is as reviewed as it was there."""
        judge, recalled = self._slots[slot.id][0], slot.recalled
        replaced = [block.source for block in slot.old] if slot.faulty else []
        if recalled and recalled.text not in (*replaced, slot.text):
            judgement = judge(slot, recalled.text)
            if not judgement.errors:
                return _as_reviewed_as(recalled, judgement)
        if not slot.may_reuse:
            return None
        for other in self.survey.memory.other_translations(slot, draft.pair):
            if other.text == slot.text:
                return None
            judgement = self.judge(slot.id, other.text)
            if other.text not in replaced and not (judgement.errors or judgement.warnings):
                return _as_reviewed_as(other, judgement)
        return None

    def _queue(self, segments: Sequence[WorkSegment]) -> None:
        """Ask once for each block that repeats, and for no more blocks than the limit allows."""
        firsts: dict[object, WorkSegment] = {}
        for segment in segments:
            task = segment.source, segment.previous_source, segment.previous_translation
            first = firsts.setdefault((segment.languages, segment.kind, *task), segment)
            if first is not segment:
                self._repeats[first.id].append(segment)
        asked = list(firsts.values())[: self.options.limit]
        self.segments = {segment.id: segment for segment in asked}
        self.outcome.postponed = len(firsts) - len(asked)


def _as_reviewed_as(recalled: Recalled, judgement: Judgement) -> Judgement:
    slot, unreviewed = judgement.slot, recalled.unreviewed
    if slot.merge and slot.entry and slot.text != recalled.text:  # Some lines are the old translation's.
        unreviewed |= slot.entry.unreviewed
    return replace(judgement, slot=replace(slot, unreviewed=unreviewed))
