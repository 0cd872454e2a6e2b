"""The work on a set of pairs: their drafts, and the answers that fill them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.answers import Receipts, Store
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparer
from twinpage.sync.record import Record
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.plan import briefing
from twinpage.translate.plan.draft import Fresh, PageDraft, tag_of, turned
from twinpage.translate.plan.guidance import with_guidance
from twinpage.translate.plan.jobs import Job, Planner
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.old_ids import Answer, converted
from twinpage.translate.plan.selection import worth_planning
from twinpage.translate.review.judge import Judge, Judgement
from twinpage.translate.segment import Segment


class Work:
    """Plans on creation, filling in what is known already. The rest waits in `segments`."""

    def __init__(self, project: Project, pairs: Sequence[Pair], options: Options, afresh: Iterable[str] = ()):
        """`afresh` holds the tags of pages to translate afresh, whatever the options say."""
        self.project, self.options = project, options
        self.outcome = Translation()
        self.comparer = Comparer(project)
        self.store = Store(project.git.directory if project.git else None)
        self.receipts = Receipts(project.git.directory if project.git else None)
        self.segments: dict[str, Segment] = {}
        self._memory = Memory(project, self.comparer.history)
        self._slots: dict[str, tuple[Judge, Fresh]] = {}
        self._good: dict[str, Judgement] = {}
        planner = Planner(project, options, frozenset(afresh), self.receipts, self.outcome)
        if not (options.afresh or options.force or planner.afresh):
            pairs = worth_planning(project, pairs)
        self._jobs: list[Job] = []
        for pair in pairs:
            if job := planner.job(self.comparer.compare(pair)):
                self._jobs.append(job)
                record = job.comparison.record
                self._prepare(job.drafts[0], record, job.afresh)
                if len(job.drafts) > 1:
                    self._prepare(job.drafts[1], turned(job.comparison.pair, record)[1], job.afresh)

    def jobs(self) -> list[Job]:
        """With every good answer so far in its place."""
        answers = {name: judgement.slot for name, judgement in self._good.items()}
        return [replace(job, drafts=tuple(d.answered(answers) for d in job.drafts)) for job in self._jobs]

    def add_guidance(self) -> None:
        """Give the waiting segments the project's instructions and examples. An import needs none."""
        compared = [job.comparison for job in self._jobs]
        guided = with_guidance(list(self.segments.values()), self.project, self.comparer, compared)
        self.segments = {segment.id: segment for segment in guided}

    def placed(self, answers: Mapping[str, str]) -> dict[str, Answer]:
        """Those of these answers that some block takes, by that block's id."""
        found = {name: Answer(text, (name,)) for name, text in answers.items() if name in self._slots}
        unknown = {tag_of(name) for name in answers.keys() - found.keys()}
        for draft in (draft for job in self._jobs for draft in job.drafts):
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
        return judge(slot, answer)

    def keep(self, judgement: Judgement) -> None:
        slot = judgement.slot
        self._good[slot.id] = judgement
        self.segments.pop(slot.id, None)
        self.outcome.note(self._slots[slot.id][0].draft.pair, judgement.notes)
        if not self.options.dry_run:
            self.store.keep(self._slots[slot.id][0].draft.pair.target, slot.id, slot.text or "")

    def refuse(self, name: str, reasons: Iterable[str], help: str) -> None:
        """Report the block as failed, and do not send it again in this run."""
        judge, slot = self._slots[name]
        self._good.pop(name, None)
        self.segments.pop(name, None)
        pair = judge.draft.pair
        into = f" into {pair.target_language.name}" * pair.shares_source
        message = f"no good translation of this {slot.block.kind}{into} ({name}): {'; '.join(reasons)}"
        self.outcome.failures.append(Problem(pair.source, slot.block.line, message, help))

    def warnings(self, draft: PageDraft) -> Iterator[Problem]:
        for slot in draft.fresh:
            for warning in self._good[slot.id].warnings if slot.id in self._good else ():
                yield Problem(draft.pair.source, slot.block.line, warning)

    def _prepare(self, draft: PageDraft, record: Record, afresh: bool) -> None:
        """Find the answers that cost nothing, and make segments of the rest."""
        if not (slots := draft.open):
            return
        judge = Judge(self.project, draft, self.options.waive)
        stored = self.store.answers(draft.pair.target)
        if stored.keys() - {slot.id for slot in slots}:
            stored = {name: answer.text for name, answer in converted(draft, stored)} | stored
        present = {block.fingerprint for block in draft.source.blocks}
        gone = {name for entry in record for name in entry.source} - present if draft.target else set()
        earlier = self._memory.earlier_blocks(draft.pair, gone)
        recalled = {} if afresh else self._memory.recall(draft, record, earlier)
        earlier |= {block.fingerprint: block for block in draft.source.blocks}
        segments = briefing.segments(draft, earlier, self.project.config.glossary)
        for slot, segment in zip(slots, segments, strict=True):
            self._slots[slot.id] = judge, slot
            self.segments[slot.id] = segment
            known = [stored.get(slot.id), recalled.get(slot.block.fingerprint)]
            if slot.faulty and known[1] in [block.source for block in slot.old]:
                known.pop()  # the very translation that is to be replaced
            for answer in filter(None, known):
                if not (judgement := judge(slot, answer)).errors:
                    self.keep(judgement)
                    break
