"""Run the rules on one compared pair, and apply severities and waivers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from twinpage.check.case import Case
from twinpage.check.result import Result
from twinpage.check.rules import FIDELITY_RULES, SYNC_RULES, rule
from twinpage.findings import Finding
from twinpage.markdown.blocks import Document
from twinpage.project.project import Project
from twinpage.sync.align import Group, align
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import known_pairs
from twinpage.sync.verdicts import Verdict, stale_states


def inspect(project: Project, comparison: Comparison) -> Result:
    pair = comparison.pair
    findings = []
    for finding in _findings(project, comparison):
        severity = project.config.rules.get(finding.rule, finding.severity)
        if severity != "off":
            findings.append(replace(finding, severity="warning" if pair.mode == "mirrored" else severity))
    findings.sort(key=lambda finding: (finding.at.path != pair.source, finding.at.line))
    blocks = len(comparison.source.blocks) if comparison.source else 0
    return Result(pair, comparison.state, blocks, tuple(findings))


def _findings(project: Project, comparison: Comparison) -> Iterator[Finding]:
    pair, source, target = comparison.pair, comparison.source, comparison.target
    if comparison.problem:
        yield rule("unreadable").finding(pair, *comparison.problem)
    elif source is None or target is None:
        yield rule("missing" if source else "orphan").finding(pair)
    else:
        groups = _comparable(comparison, source, target)
        derived = comparison.origin != "record"
        case = Case(
            pair, source, target, groups, project.pages, project.config.glossary, comparison.verdicts, derived
        )
        waivers = _waivers(comparison.verdicts)
        for name in SYNC_RULES + FIDELITY_RULES:
            if project.config.rules.get(name) != "off":
                for finding in rule(name).check(case):
                    if name not in waivers or not waivers[name].issuperset(finding.blocks):
                        yield finding


def _comparable(comparison: Comparison, source: Document, target: Document) -> list[Group]:
    """The groups for the fidelity rules. One cause gives one finding, so stale blocks are left out."""
    pair = comparison.pair
    stale = stale_states(pair.mode)

    def is_spoken_for(verdict: Verdict) -> bool:
        added_or_removed_by_hand = verdict.state == "edited" and not (verdict.source and verdict.target)
        return verdict.state in stale or (added_or_removed_by_hand and pair.mode == "generated")

    aside = {id(block) for v in comparison.verdicts if is_spoken_for(v) for block in v.source + v.target}
    here, there = ([block for block in side.blocks if id(block) not in aside] for side in (source, target))
    # Only `translate` records what it knows. Any other record holds the aligner's own guesses, and feeding
    # those back would make them look sure.
    trusted = comparison.origin == "record" and pair.mode == "generated"
    return align(here, there, pair.languages, known_pairs(comparison.record if trusted else ()))


def _waivers(verdicts: Iterable[Verdict]) -> dict[str, set[str]]:
    """For each waived rule, the blocks that are still as they were when it was waived."""
    waivers: dict[str, set[str]] = defaultdict(set)
    for state, _, _, entry, _, _ in verdicts:
        if entry and entry.waived and state == "synced":
            for name in entry.waived:
                waivers[name].update(entry.source, entry.target)
    return waivers
