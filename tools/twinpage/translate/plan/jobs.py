"""What is to be done for each pair, and what the user must be told about it first."""

from collections.abc import Set
from dataclasses import dataclass

from twinpage.check.batches import batch_findings
from twinpage.check.inspection import inspect
from twinpage.check.rules import all_rules
from twinpage.findings import command
from twinpage.markdown.blocks import LOCAL
from twinpage.project.project import Project
from twinpage.store.answers import Receipts
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.matching import match_record
from twinpage.sync.verdicts import Verdict
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.plan import safety
from twinpage.translate.plan.draft import PageDraft, plan, turned


@dataclass(frozen=True)
class Job:
    comparison: Comparison
    drafts: tuple[PageDraft, ...]
    """Two for a mirrored pair whose target leads: the second writes the source."""
    afresh: bool = False

    @property
    def is_ready(self) -> bool:
        return not any(draft.open or draft.hand_edits for draft in self.drafts)

    @property
    def is_due(self) -> bool:
        target = self.comparison.target
        lacks_banner = self.comparison.pair.mode.owns_target and not (target and target.generated)
        return lacks_banner or any(draft.has_work or draft.hand_edits for draft in self.drafts)


@dataclass(frozen=True)
class Planner:
    project: Project
    options: Options
    afresh: Set[str]
    """The tags of pages to translate afresh, whatever the options say."""
    receipts: Receipts
    outcome: Translation
    """Gets the failures and the warnings."""

    def job(self, comparison: Comparison) -> Job | None:
        """None for a pair that cannot be read, has no source or must not be written."""
        pair, source, target = comparison.pair, comparison.source, comparison.target
        if comparison.problem:
            path, error = comparison.problem
            self.outcome.failures.append(Problem(path, error.line, f"the file {error.message}", error.help))
        if comparison.problem or source is None:
            return None
        afresh = self.options.afresh or page_tag(pair.target) in self.afresh
        verdicts, record, force = comparison.verdicts, comparison.record, self.options.force
        redo = self._faulty(comparison) if pair.mode.owns_target and target and not afresh else set()
        skip = self.options.skip_debt
        draft = plan(
            pair, source, target, verdicts, record, afresh=afresh, force=force, skip_debt=skip, redo=redo
        )
        job = Job(comparison, (draft,), afresh)
        if pair.mode.either_leads and target and not afresh and any(v.state == "edited" for v in verdicts):
            other, record = turned(pair, record)
            verdicts = tuple(match_record(record, target.blocks, source.blocks, other.languages))
            job = Job(comparison, (draft, plan(other, target, source, verdicts, record)))
        if problem := self._danger(job):
            self.outcome.failures.append(problem)
            return None
        self._remark(comparison, draft, afresh)
        return job

    def _danger(self, job: Job) -> Problem | None:
        """Why the pair must not be written. It is found before any answer is paid for."""
        if not (job.is_due or job.comparison.pair.mode.owns_target):
            return None
        if problem := safety.invalid_front_matter(job.comparison):
            return problem
        for draft in job.drafts:
            if problem := safety.shared_file(self.project, draft.pair):
                return problem
        if job.afresh and not self.options.force and not job.drafts[0].hand_edits:
            return safety.unsaved_text(self.project, job.comparison, job.drafts[0], self.receipts)
        return None

    def _faulty(self, comparison: Comparison) -> set[str]:
        """Source blocks that are in sync, but whose translation is absent or, with --force, has a finding."""
        absent = {b.fingerprint for v in comparison.verdicts if _is_absent(v) for b in v.source}
        redo: set[str] = set()
        findings = inspect(self.project, comparison).findings
        if self.options.force:
            doubts, notes = batch_findings(self.project, comparison, findings)
            findings += doubts
            self.outcome.note(comparison.pair, notes)
        for finding in findings:
            if not all_rules()[finding.rule].judges_answers:
                continue
            if self.options.force:
                redo.update(finding.blocks)
            elif finding.severity == "error" and (lacking := absent.intersection(finding.blocks)):
                redo.update(lacking)
            elif finding.severity == "error":
                help = f"`{command('translate --force', comparison.pair.name)}` translates the block again"
                message = f"{finding.rule}: {finding.message}"
                self.outcome.warnings.append(Problem(finding.at.path, finding.at.line, message, help))
        return redo

    def _remark(self, comparison: Comparison, draft: PageDraft, afresh: bool) -> None:
        pair = comparison.pair
        accept, force = command("accept", pair.name), command("translate --force", pair.name)
        for verdict in draft.hand_edits:
            message = f"this {verdict.kind} was changed by hand, so the page was left as it is"
            help = f"keep the edit with `{accept}`, or overwrite it with `{force}`"
            self.outcome.failures.append(Problem(pair.target, verdict.target_line, message, help))
        for verdict in comparison.verdicts if not pair.mode.owns_target and not self.options.force else ():
            if verdict.state == "unrecorded":
                message = f"both sides of this {verdict.kind} changed, so it was left as it is"
                help = f"compare the two; if they match, run `{accept}`"
                self.outcome.warnings.append(Problem(pair.target, verdict.target_line, message, help))
        if comparison.state == "unverified" and not afresh:
            message = "there is no record and no history, so twinpage cannot tell what changed"
            help = f"`{accept}` if the pair is in sync, or else `{command('translate --all', pair.name)}`"
            self.outcome.warnings.append(Problem(pair.target, 1, message, help))


def _is_absent(verdict: Verdict) -> bool:
    return verdict.state == "synced" and not verdict.target and all(b.mark != LOCAL for b in verdict.source)
