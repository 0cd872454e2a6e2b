"""What is to be done for each pair, and what the user must be told about it first."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from twinpage.check.batches import run_batch_rules_on_pair
from twinpage.check.case import accept_command
from twinpage.check.inspection import inspect
from twinpage.check.rules import all_rules
from twinpage.markdown.blocks import LOCAL, Block, Document
from twinpage.messages.findings import command
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.answers import Receipts
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record
from twinpage.sync.verdicts import Blocks, Fingerprints, Verdict, fingerprints
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.plan import safety
from twinpage.translate.plan.draft import PageDraft, plan_page, turned
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.revision import revise_draft
from twinpage.translate.plan.sections import MovedSections


@dataclass(frozen=True)
class PairJob:
    comparison: Comparison
    drafts: tuple[PageDraft, ...]
    """Two for a mirrored pair whose target leads: the second writes the source."""
    afresh: bool = False

    @property
    def is_ready(self) -> bool:
        return not any(draft.unanswered or draft.hand_edits for draft in self.drafts)

    @property
    def is_old_debt(self) -> bool:
        """Whether all that is behind was so when the pair was recorded."""
        comparison = self.comparison
        behind = [verdict for verdict in comparison.lasting_verdicts if comparison.is_behind(verdict)]
        return comparison.is_postponed or all(verdict.debt for verdict in behind)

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
    memory: Memory
    sections: MovedSections

    def job(self, comparison: Comparison) -> PairJob | None:
        """None for a pair that cannot be read, has no source or must not be written."""
        pair, source, target = comparison.pair, comparison.source, comparison.target
        if comparison.problem:
            path, error = comparison.problem
            self.outcome.failures.append(Problem(path, error.line, f"the file {error.message}", error.help))
        if comparison.problem or source is None:
            return None
        afresh = self.options.afresh or page_tag(pair.target) in self.afresh
        draft = self._draft(comparison, source, afresh)
        job = PairJob(comparison, (draft,), afresh)
        is_edited = any(verdict.state == "edited" for verdict in comparison.verdicts)
        if pair.mode.either_leads and target and is_edited and not afresh:
            other, record = turned(pair, comparison.record)
            verdicts = tuple(match_record(record, target.blocks, source.blocks, other.languages))
            job = PairJob(
                comparison, (draft, self._revised(plan_page(other, target, source, verdicts, record), record))
            )
        if problem := self._danger(job):
            self.outcome.failures.append(problem)
            return None
        self._remark(comparison, draft, afresh)
        return job

    def _draft(self, comparison: Comparison, source: Document, afresh: bool) -> PageDraft:
        pair, target, record = comparison.pair, comparison.target, comparison.record
        verdicts = tuple(comparison.lasting_verdicts) if self.options.base else comparison.verdicts
        left = {} if afresh else {_sides(each): each for each in verdicts if self._is_left(comparison, each)}
        redo = self._faulty(comparison) if target and not afresh else set()
        if arrival := self.sections.arrivals.get(pair):
            target, record = arrival.target, arrival.record
            matched = match_record(record, source.blocks, target.blocks if target else (), pair.languages)
            verdicts = tuple(each._replace(entry=left.get(_sides(each), each).entry) for each in matched)
        draft = plan_page(
            pair,
            source,
            target,
            verdicts,
            record,
            afresh=afresh,
            force=self.options.force,
            is_left=lambda verdict: _sides(verdict) in left,
            redo=redo,
            leaving=self.sections.departures.get(pair, {}).keys(),
        )
        origins = arrival.origins if arrival else ()
        return self._revised(replace(draft, has_new_sections=bool(origins)), record, afresh, origins)

    def _is_left(self, comparison: Comparison, verdict: Verdict) -> bool:
        """Whether a group that is behind stays so: as old debt, or since it is not the branch's doing."""
        if not self.options.base:
            return self.options.skip_debt and verdict.debt
        is_inherited = comparison.target is not None and not verdict.on_branch
        return is_inherited and (verdict.debt or verdict.state in ("added", "changed", "removed"))

    def _revised(
        self, draft: PageDraft, record: Record, afresh: bool = False, origins: Sequence[Pair] = ()
    ) -> PageDraft:
        """Add what the page's past tells. `origins` are the pairs that some of its sections come from."""
        if not draft.fresh:
            return draft
        present = {block.fingerprint: block for block in draft.source.blocks}
        gone = {name for entry in record for name in entry.source} - present.keys() if draft.target else set()
        earlier: dict[str, Block] = {}
        for pair in (draft.pair, *origins):
            earlier |= self.memory.earlier_blocks(pair, gone - earlier.keys())
        recalled = None if afresh else self.memory.own_translations(draft, record, earlier)
        habits = PairConventions(self.project.pages, draft.pair, draft.source, draft.target)
        return revise_draft(draft, earlier | present, recalled, habits)

    def _danger(self, job: PairJob) -> Problem | None:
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
        """Source blocks that are in sync, but whose translation is absent or, with --force, has a finding.

        What people wrote is only redone for the glossary, and then as an edit of their words.
        """
        if not comparison.pair.mode.owns_target:
            found = inspect(self.project, comparison).findings if self.options.force else ()
            return {name for finding in found if finding.rule == "glossary" for name in finding.blocks}
        absent = {b.fingerprint for v in comparison.verdicts if _is_absent(v) for b in v.source}
        redo: set[str] = set()
        findings = inspect(self.project, comparison).findings
        if self.options.force:
            doubts, notes = run_batch_rules_on_pair(self.project, comparison, findings)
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
            help = f"keep the edit with `{accept_command(pair, verdict)}`, or overwrite it with `{force}`"
            self.outcome.failures.append(Problem(pair.target, verdict.target_line, message, help))
        for verdict in comparison.verdicts if not pair.mode.owns_target and not self.options.force else ():
            if verdict.state == "unrecorded":
                message = f"both sides of this {verdict.kind} changed, so it was left as it is"
                help = f"compare the two; if they match, run `{accept_command(pair, verdict)}`"
                self.outcome.warnings.append(Problem(pair.target, verdict.target_line, message, help))
        if comparison.state == "unverified" and not afresh:
            message = "there is no record and no history, so twinpage cannot tell what changed"
            help = f"`{accept}` if the pair is in sync, or else `{command('translate --all', pair.name)}`"
            self.outcome.warnings.append(Problem(pair.target, 1, message, help))


def _sides(verdict: Verdict) -> tuple[Blocks, Fingerprints]:
    return verdict.source, fingerprints(verdict.target)


def _is_absent(verdict: Verdict) -> bool:
    return verdict.state == "synced" and not verdict.target and all(b.mark != LOCAL for b in verdict.source)
