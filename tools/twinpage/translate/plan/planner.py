"""Plan the job for one pair, and tell the user of anything that stands in its way."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.case import accept_command
from twinpage.markdown.blocks import Block, Document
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
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.plan.drafting import plan_page
from twinpage.translate.plan.faults import find_blocks_to_redo
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.records import reverse_pair, reverse_record, source_fingerprints
from twinpage.translate.plan.revision import revise_draft
from twinpage.translate.plan.safety import find_danger
from twinpage.translate.plan.sections import MovedSections

_GroupKey = tuple[Blocks, Fingerprints]
"""Names a group of blocks, and stays the same when sections are added to the end of the target."""


class Planner(NamedTuple):
    """Plans the jobs of one run, a pair at a time."""

    project: Project
    options: Options
    afresh_tags: Set[str]
    """The tags of pages to translate afresh, whatever the options say."""
    receipts: Receipts
    outcome: Translation
    """Gets the failures and the warnings."""
    memory: Memory
    sections: MovedSections

    def plan_job(self, comparison: Comparison) -> PairJob | None:
        """Return the pair's job, or None if it cannot be read, has no source or must not be written."""
        if comparison.problem:
            path, error = comparison.problem
            self.outcome.failures.append(Problem(path, error.line, f"the file {error.message}", error.help))
            return None
        pair = comparison.pair
        source, target = comparison.source, comparison.target
        if source is None:
            return None

        afresh = self.options.afresh or page_tag(pair.target) in self.afresh_tags
        draft = self._draft_target(comparison, source, afresh)
        drafts = [draft]
        is_edited = any(verdict.state == "edited" for verdict in comparison.verdicts)
        if pair.mode.either_leads and target and is_edited and not afresh:
            drafts.append(self._draft_source(comparison, source, target))
        job = PairJob(comparison, tuple(drafts), afresh)

        if danger := find_danger(self.project, job, self.receipts, force=self.options.force):
            self.outcome.failures.append(danger)
            return None
        self._report_hand_edits(draft)
        self._warn_of_unknown_state(comparison, afresh)
        return job

    def _draft_target(self, comparison: Comparison, source: Document, afresh: bool) -> PageDraft:
        """Decide which blocks of the target are kept, and which are written in this run.

        The verdicts decide, with three exceptions. A *deferred* group stays as it is although it is behind:
        with `--base`, say, a paragraph that was stale before the branch began. A block in `redo` is written
        although it is in sync, because a rule finds fault with it. And a section that has moved between
        pages takes its translation along.
        """
        pair = comparison.pair
        target = comparison.target
        record = comparison.record
        verdicts = tuple(comparison.lasting_verdicts) if self.options.base else comparison.verdicts
        deferred = {} if afresh else self._find_deferred(comparison, verdicts)
        redo: set[str] = set()
        if target and not afresh:
            redo = find_blocks_to_redo(self.project, comparison, self.outcome, force=self.options.force)

        # Sections from other pages have been added to the end of the target, so its verdicts are out of date.
        origins: Sequence[Pair] = ()
        if arrival := self.sections.arrivals.get(pair):
            target = arrival.target
            record = arrival.record
            origins = arrival.origins
            matched = match_record(record, source.blocks, target.blocks if target else (), pair.languages)
            verdicts = _restore_deferred_entries(matched, deferred)

        draft = plan_page(
            pair,
            source,
            target,
            verdicts,
            record,
            afresh=afresh,
            force=self.options.force,
            is_deferred=lambda verdict: _group_key(verdict) in deferred,
            redo=redo,
            leaving=self.sections.departures.get(pair, {}).keys(),
        )
        draft = replace(draft, has_new_sections=bool(origins))
        return self._add_history(draft, record, afresh, origins)

    def _draft_source(self, comparison: Comparison, source: Document, target: Document) -> PageDraft:
        """Draft the source of a mirrored pair, as a translation of its edited target."""
        pair = reverse_pair(comparison.pair)
        record = reverse_record(comparison.record)
        verdicts = tuple(match_record(record, target.blocks, source.blocks, pair.languages))
        draft = plan_page(pair, source=target, target=source, verdicts=verdicts, record=record)
        return self._add_history(draft, record)

    def _find_deferred(self, comparison: Comparison, verdicts: Sequence[Verdict]) -> dict[_GroupKey, Verdict]:
        """Return the verdicts of the groups that this run leaves behind."""
        deferred = {}
        for verdict in verdicts:
            if self._is_deferred(comparison, verdict):
                deferred[_group_key(verdict)] = verdict
        return deferred

    def _is_deferred(self, comparison: Comparison, verdict: Verdict) -> bool:
        """Return whether a group stays behind: as old debt, or since it is not the branch's doing."""
        if not self.options.base:
            return self.options.skip_debt and verdict.debt
        is_inherited = comparison.target is not None and not verdict.on_branch
        return is_inherited and (verdict.debt or verdict.state in ("added", "changed", "removed"))

    def _add_history(
        self, draft: PageDraft, record: Record, afresh: bool = False, origins: Sequence[Pair] = ()
    ) -> PageDraft:
        """Revise a draft with the page's past. `origins` are the pairs that its new sections come from."""
        if not draft.fresh:
            return draft
        present = {block.fingerprint: block for block in draft.source.blocks}
        gone = source_fingerprints(record) - present.keys() if draft.target else set()
        earlier: dict[str, Block] = {}
        for pair in (draft.pair, *origins):
            earlier |= self.memory.find_earlier_blocks(pair, gone - earlier.keys())
        recorded = None if afresh else self.memory.find_own_translations(draft, record, earlier)
        conventions = PairConventions(self.project.pages, draft.pair, draft.source, draft.target)
        return revise_draft(draft, earlier | present, recorded, conventions)

    def _report_hand_edits(self, draft: PageDraft) -> None:
        pair = draft.pair
        for verdict in draft.hand_edits:
            message = f"this {verdict.kind} was changed by hand, so the page was left as it is"
            force = command("translate --force", pair.name)
            help = f"keep the edit with `{accept_command(pair, verdict)}`, or overwrite it with `{force}`"
            self.outcome.failures.append(Problem(pair.target, verdict.target_line, message, help))

    def _warn_of_unknown_state(self, comparison: Comparison, afresh: bool) -> None:
        """Warn of blocks, or a whole pair, of which twinpage cannot tell whether they are in sync."""
        pair = comparison.pair
        if not (pair.mode.owns_target or self.options.force):
            for verdict in comparison.verdicts:
                if verdict.state == "unrecorded":
                    message = f"both sides of this {verdict.kind} changed, so it was left as it is"
                    help = f"compare the two; if they match, run `{accept_command(pair, verdict)}`"
                    self.outcome.warnings.append(Problem(pair.target, verdict.target_line, message, help))
        if comparison.state == "unverified" and not afresh:
            message = "there is no record and no history, so twinpage cannot tell what changed"
            accept = command("accept", pair.name)
            help = f"`{accept}` if the pair is in sync, or else `{command('translate --all', pair.name)}`"
            self.outcome.warnings.append(Problem(pair.target, 1, message, help))


def _group_key(verdict: Verdict) -> _GroupKey:
    return verdict.source, fingerprints(verdict.target)


def _restore_deferred_entries(
    verdicts: Sequence[Verdict], deferred: dict[_GroupKey, Verdict]
) -> tuple[Verdict, ...]:
    """Give each deferred group the record entry that it had before the page was matched anew."""
    restored = []
    for verdict in verdicts:
        original = deferred.get(_group_key(verdict), verdict)
        restored.append(verdict._replace(entry=original.entry))
    return tuple(restored)
