"""The work on a set of pairs: their drafts, and the answers that fill them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from twinpage.check.inspection import inspect
from twinpage.check.rules import FIDELITY_RULES
from twinpage.findings import command
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.record import Record
from twinpage.sync.verdicts import Verdict, judge
from twinpage.translate import briefing
from twinpage.translate.judging import Judge, Judgement
from twinpage.translate.memory import Memory
from twinpage.translate.outcome import Options, Outcome, Problem
from twinpage.translate.plan import Draft, Fresh, page_tag, plan, turned
from twinpage.translate.segment import Segment
from twinpage.translate.store import Store


@dataclass(frozen=True)
class Job:
    comparison: Comparison
    drafts: tuple[Draft, ...]
    """Two for a mirrored pair whose target leads: the second writes the source."""

    @property
    def is_ready(self) -> bool:
        return not any(draft.open or draft.hand_edits for draft in self.drafts)

    @property
    def is_due(self) -> bool:
        target = self.comparison.target
        lacks_banner = self.comparison.pair.mode == "generated" and not (target and target.generated)
        return lacks_banner or any(draft.has_work or draft.hand_edits for draft in self.drafts)


class Work:
    """Plans on creation, filling in what is known already. The rest waits in `segments`."""

    def __init__(self, project: Project, pairs: Iterable[Pair], options: Options, afresh: Iterable[str] = ()):
        """`afresh` holds the tags of pages to translate afresh, whatever the options say."""
        self.project, self.options = project, options
        self.outcome = Outcome()
        self.comparer = Comparer(project)
        self.store = Store(project.git.directory if project.git else None)
        self.segments: dict[str, Segment] = {}
        self._afresh = set(afresh)
        self._memory = Memory(project, self.comparer.history)
        self._slots: dict[str, tuple[Judge, Fresh]] = {}
        self._good: dict[str, Judgement] = {}
        self._jobs = [job for pair in pairs if (job := self._plan(self.comparer.compare(pair)))]

    def jobs(self) -> list[Job]:
        """With every good answer so far in its place."""
        answers = {name: judgement.slot for name, judgement in self._good.items()}
        return [replace(job, drafts=tuple(d.answered(answers) for d in job.drafts)) for job in self._jobs]

    def takes(self, name: str) -> bool:
        return name in self._slots

    def judge(self, name: str, answer: str) -> Judgement:
        judge, slot = self._slots[name]
        return judge(slot, answer)

    def keep(self, judgement: Judgement) -> None:
        slot = judgement.slot
        self._good[slot.id] = judgement
        self.segments.pop(slot.id, None)
        if not self.options.dry_run:
            self.store.keep(self._slots[slot.id][0].draft.pair.target, slot.id, slot.text or "")

    def refuse(self, name: str, reasons: Iterable[str], help: str) -> None:
        """The block has had its chance in this run."""
        judge, slot = self._slots[name]
        self._good.pop(name, None)
        self.segments.pop(name, None)
        message = f"no good translation of this {slot.block.kind} ({name}): {'; '.join(reasons)}"
        self.outcome.failures.append(Problem(judge.draft.pair.source, slot.block.line, message, help))

    def warnings(self, draft: Draft) -> Iterator[Problem]:
        for slot in draft.fresh:
            for warning in self._good[slot.id].warnings if slot.id in self._good else ():
                yield Problem(draft.pair.source, slot.block.line, warning)

    def _plan(self, comparison: Comparison) -> Job | None:
        pair, source, target = comparison.pair, comparison.source, comparison.target
        if comparison.problem:
            path, error = comparison.problem
            self.outcome.failures.append(Problem(path, error.line, f"the file {error.message}", error.help))
        if comparison.problem or source is None:
            return None
        afresh = self.options.afresh or page_tag(pair.target) in self._afresh
        verdicts, record, force = comparison.verdicts, comparison.record, self.options.force
        redo = self._faulty(comparison) if pair.mode == "generated" and target and not afresh else set()
        draft = plan(pair, source, target, verdicts, record, afresh=afresh, force=force, redo=redo)
        drafts = [self._prepare(draft, record, afresh)]
        if pair.mode == "mirrored" and target and not afresh and any(v.state == "edited" for v in verdicts):
            other, record = turned(pair, record)
            verdicts = tuple(judge(record, target.blocks, source.blocks, other.languages))
            drafts.append(self._prepare(plan(other, target, source, verdicts, record), record, afresh))
        self._remark(comparison, draft, afresh)
        return Job(comparison, tuple(drafts))

    def _faulty(self, comparison: Comparison) -> set[str]:
        """Source blocks that are in sync, but whose translation is absent or, with --force, wrong."""
        absent = {b.fingerprint for v in comparison.verdicts if _is_absent(v) for b in v.source}
        redo: set[str] = set()
        for finding in inspect(self.project, comparison).findings:
            if finding.severity != "error" or finding.rule not in set(FIDELITY_RULES) - {"link-language"}:
                continue
            if self.options.force or absent.intersection(finding.blocks):
                redo.update(finding.blocks if self.options.force else absent.intersection(finding.blocks))
            else:
                help = f"`{command('translate --force', comparison.pair.source)}` translates the block again"
                message = f"{finding.rule}: {finding.message}"
                self.outcome.warnings.append(Problem(finding.at.path, finding.at.line, message, help))
        return redo

    def _prepare(self, draft: Draft, record: Record, afresh: bool) -> Draft:
        """Find the answers that cost nothing, and make segments of the rest."""
        if not (slots := draft.open):
            return draft
        judge = Judge(self.project, draft, self.options.waive)
        stored = self.store.answers(draft.pair.target)
        present = {block.fingerprint for block in draft.source.blocks}
        gone = {name for entry in record for name in entry.source} - present if draft.target else set()
        earlier = self.comparer.history.earlier_blocks(draft.pair.source, gone)
        recalled = {} if afresh else self._memory.recall(draft, record, earlier)
        earlier |= {block.fingerprint: block for block in draft.source.blocks}
        segments = briefing.segments(draft, earlier, self.project.config.glossary)
        for slot, segment in zip(slots, segments, strict=True):
            self._slots[slot.id] = judge, slot
            self.segments[slot.id] = segment
            for answer in filter(None, (stored.get(slot.id), recalled.get(slot.block.fingerprint))):
                if not (judgement := judge(slot, answer)).errors:
                    self.keep(judgement)
                    break
        return draft

    def _remark(self, comparison: Comparison, draft: Draft, afresh: bool) -> None:
        pair = comparison.pair
        accept, force = command("accept", pair.source), command("translate --force", pair.source)
        for verdict in draft.hand_edits:
            message = f"this {verdict.kind} was changed by hand, so the page was left as it is"
            help = f"keep the edit with `{accept}`, or overwrite it with `{force}`"
            self.outcome.failures.append(Problem(pair.target, verdict.target_line, message, help))
        for verdict in comparison.verdicts if pair.mode != "generated" and not self.options.force else ():
            if verdict.state == "unrecorded":
                message = f"both sides of this {verdict.kind} changed, so it was left as it is"
                help = f"compare the two; if they match, run `{accept}`"
                self.outcome.warnings.append(Problem(pair.target, verdict.target_line, message, help))
        if comparison.state == "unverified" and not afresh:
            message = "there is no record and no history, so twinpage cannot tell what changed"
            help = f"`{accept}` if the pair is in sync, or else `{command('translate --all', pair.source)}`"
            self.outcome.warnings.append(Problem(pair.target, 1, message, help))


def _is_absent(verdict: Verdict) -> bool:
    return verdict.state == "synced" and not verdict.target
