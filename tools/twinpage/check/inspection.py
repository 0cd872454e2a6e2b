"""Run the rules on one compared pair, and apply severities and waivers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from twinpage.check.case import Case
from twinpage.check.paths import with_source_paths
from twinpage.check.result import PairResult
from twinpage.check.rule import Rule
from twinpage.check.rules import all_rules
from twinpage.markdown.blocks import Document
from twinpage.messages.findings import RuleFinding
from twinpage.project.config import Config
from twinpage.project.project import Project
from twinpage.sync.align import Group, align
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import known_pairs
from twinpage.sync.verdicts import Verdict, fingerprints, stale_states, without_local


def inspect(project: Project, comparison: Comparison) -> PairResult:
    """Run every rule but the batch rules, which take many pairs at once."""
    case = build_case(project, comparison)
    findings = []
    if case:
        for rule in _select_rules(project.config, "verdicts") + _select_rules(project.config, "texts"):
            findings += rule.findings(case, project.config)
    elif not _needs_no_translation(project, comparison):
        for rule in _select_rules(project.config, "files"):
            findings += rule.findings(comparison, project.config)
    return PairResult(
        pair=comparison.pair,
        state=comparison.state,
        blocks=len(comparison.source.blocks) if comparison.source else 0,
        findings=apply_waivers_and_debt(findings, comparison),
        used_history=comparison.used_history,
    )


def apply_waivers_and_debt(
    findings: Sequence[RuleFinding], comparison: Comparison
) -> tuple[RuleFinding, ...]:
    """Drop the findings that are waived, make warnings of those that may not block, and sort the rest."""
    if not findings:
        return ()
    pair = comparison.pair
    waivers = _collect_waivers(comparison.verdicts)
    debts = {fingerprints(verdict.blocks) for verdict in comparison.verdicts if comparison.is_debt(verdict)}
    kept = []
    for finding in findings:
        rule = all_rules()[finding.rule]
        if rule.waivable and rule.name in waivers and waivers[rule.name].issuperset(finding.blocks):
            continue
        if rule.means_behind and (finding.blocks in debts or comparison.is_postponed):
            finding = replace(finding, severity="warning", debt=True)
        if pair.only_warns:
            finding = replace(finding, severity="warning")
        kept.append(finding)
    return tuple(sorted(kept, key=lambda finding: (finding.at.path != pair.source, finding.at.line)))


def build_case(project: Project, comparison: Comparison) -> Case | None:
    """Return what the rules see of a pair, or None if it lacks two readable files."""
    source, target = comparison.source, comparison.target
    if comparison.problem or source is None or target is None:
        return None
    groups = _align_blocks_in_sync(comparison, source, target)
    return Case(
        pair=comparison.pair,
        source=source,
        target=target,
        groups=with_source_paths(groups, comparison.pair, project.pages),
        pages=project.pages,
        config=project.config,
        verdicts=comparison.verdicts,
        derived=comparison.origin != "record",
        touched=comparison.touched,
        lacks_first_record=comparison.lacks_first_record,
    )


def _select_rules(config: Config, reads: str) -> list[Rule]:
    rules = [rule for rule in all_rules().values() if rule.reads == reads and not rule.batch]
    return [rule for rule in rules if rule.is_on(config)]


def _needs_no_translation(project: Project, comparison: Comparison) -> bool:
    """Say whether people may leave a file untranslated because their site does not show it as a page."""
    pair = comparison.pair
    return comparison.state == "missing" and not (pair.mode.owns_target or project.pages.is_page(pair.source))


def _align_blocks_in_sync(comparison: Comparison, source: Document, target: Document) -> Sequence[Group]:
    """Return the groups for the fidelity rules. One cause gives one finding, so stale blocks are left out."""
    mode = comparison.pair.mode
    stale = stale_states(mode)
    left_out: set[int] = set()
    for verdict in comparison.verdicts:
        added_or_removed_by_hand = verdict.state == "edited" and not (verdict.source and verdict.target)
        if verdict.state in stale or (added_or_removed_by_hand and mode.owns_target):
            left_out.update(map(id, verdict.blocks))
    # Only `translate` records what it knows. Any other record holds the aligner's own guesses, and feeding
    # those back would make them look sure.
    is_record_trusted = comparison.origin == "record" and mode.owns_target
    if comparison.alignment is not None and not (left_out or is_record_trusted):
        return comparison.alignment
    source_blocks = [block for block in without_local(source.blocks) if id(block) not in left_out]
    target_blocks = [block for block in without_local(target.blocks) if id(block) not in left_out]
    known = known_pairs(comparison.record if is_record_trusted else ())
    return align(source_blocks, target_blocks, comparison.pair.languages, known)


def _collect_waivers(verdicts: Iterable[Verdict]) -> dict[str, set[str]]:
    """Return, for each waived rule, the blocks that are still as they were when it was waived."""
    waivers: dict[str, set[str]] = defaultdict(set)
    for verdict in verdicts:
        if verdict.entry and verdict.state == "synced":
            for rule_name in verdict.entry.waived:
                waivers[rule_name].update(verdict.entry.source, verdict.entry.target)
    return waivers
