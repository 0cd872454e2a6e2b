"""Run the rules on one compared pair, and apply severities and waivers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from twinpage.check.case import Case
from twinpage.check.paths import with_source_paths
from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules
from twinpage.markdown.blocks import Document
from twinpage.messages.findings import RuleFinding
from twinpage.project.project import Project
from twinpage.sync.align import Group, align
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import known_pairs
from twinpage.sync.verdicts import Verdict, fingerprints, stale_states, without_local


def inspect(project: Project, comparison: Comparison) -> PairResult:
    """Run every rule but the batch rules, which take many pairs at once."""
    config, case = project.config, case_of(project, comparison)
    findings = []
    rules = () if _needs_no_twin(project, comparison) else all_rules().values()
    for rule in sorted(rules, key=lambda rule: rule.reads != "verdicts"):
        if rule.is_on(config) and not rule.batch and (rule.reads == "files") == (case is None):
            findings += rule.findings(case or comparison, config)
    blocks = len(comparison.source.blocks) if comparison.source else 0
    found = reported(findings, comparison)
    return PairResult(comparison.pair, comparison.state, blocks, found, used_history=comparison.used_history)


def _needs_no_twin(project: Project, comparison: Comparison) -> bool:
    """People need not translate what their site does not show as a page, such as a partial."""
    pair = comparison.pair
    return comparison.state == "missing" and not (pair.mode.owns_target or project.pages.is_page(pair.source))


def reported(findings: Iterable[RuleFinding], comparison: Comparison) -> tuple[RuleFinding, ...]:
    """The findings that are not waived, in order, and as warnings where they may not block."""
    pair, waivers = comparison.pair, _waivers(comparison.verdicts)
    debts = {fingerprints(verdict.blocks) for verdict in comparison.verdicts if comparison.is_debt(verdict)}
    kept = []
    for finding in findings:
        rule = all_rules()[finding.rule]
        if rule.waivable and rule.name in waivers and waivers[rule.name].issuperset(finding.blocks):
            continue
        if rule.means_behind and (finding.blocks in debts or comparison.is_postponed):
            finding = replace(finding, severity="warning", debt=True)
        kept.append(replace(finding, severity="warning") if pair.only_warns else finding)
    return tuple(sorted(kept, key=lambda finding: (finding.at.path != pair.source, finding.at.line)))


def case_of(project: Project, comparison: Comparison) -> Case | None:
    source, target = comparison.source, comparison.target
    if comparison.problem or source is None or target is None:
        return None
    pages, config, derived = project.pages, project.config, comparison.origin != "record"
    groups = with_source_paths(_comparable(comparison, source, target), comparison.pair, pages)
    return Case(
        comparison.pair,
        source,
        target,
        groups,
        pages,
        config,
        comparison.verdicts,
        derived,
        touched=comparison.touched,
        lacks_first_record=comparison.lacks_first_record,
    )


def _comparable(comparison: Comparison, source: Document, target: Document) -> list[Group]:
    """The groups for the fidelity rules. One cause gives one finding, so stale blocks are left out."""
    pair = comparison.pair
    stale = stale_states(pair.mode)

    def is_out_of_sync(verdict: Verdict) -> bool:
        added_or_removed_by_hand = verdict.state == "edited" and not (verdict.source and verdict.target)
        return verdict.state in stale or (added_or_removed_by_hand and pair.mode.owns_target)

    aside = {id(block) for v in comparison.verdicts if is_out_of_sync(v) for block in v.source + v.target}
    here, there = (
        [block for block in without_local(side.blocks) if id(block) not in aside] for side in (source, target)
    )
    # Only `translate` records what it knows. Any other record holds the aligner's own guesses, and feeding
    # those back would make them look sure.
    trusted = comparison.origin == "record" and pair.mode.owns_target
    return align(here, there, pair.languages, known_pairs(comparison.record if trusted else ()))


def _waivers(verdicts: Iterable[Verdict]) -> dict[str, set[str]]:
    """For each waived rule, the blocks that are still as they were when it was waived."""
    waivers: dict[str, set[str]] = defaultdict(set)
    for verdict in verdicts:
        if (entry := verdict.entry) and entry.waived and verdict.state == "synced":
            for name in entry.waived:
                waivers[name].update(entry.source, entry.target)
    return waivers
