"""The gate's steps for paired pages: research notes, dev notes, other docs and the README."""

from collections.abc import Sequence

from twinpage.check.result import PairResult, describe_state, findings_of, tally_by_rule
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep, Status, not_applicable
from twinpage.messages.findings import Place, RuleFinding
from twinpage.messages.wording import clip, count, listing
from twinpage.project.pairs import PairKind, record_path

PAGE_STEPS: dict[PairKind, str] = {
    "research": "research note",
    "dev-notes": "dev note",
    "docs": "other paired page",
    "readme": "README pair",
}
"""Each kind of pair has a step of the same name. The value is what the step calls such a pair."""

_MOST_NAMED_PAIRS = 3
_EXCERPT_WIDTH = 60


def build_page_step(kind: PairKind, merge: TrialMerge, all_results: Sequence[PairResult]) -> GateStep:
    """Return the step that sums up the results for one kind of pair, with a line for each pair."""
    results = []
    for result in all_results:
        if result.pair.kind == kind and _is_worth_a_line(merge, result):
            results.append(result)
    if not results:
        return not_applicable(kind, f"no {PAGE_STEPS[kind]} changed")

    status = _choose_status(results)
    unjudged = _list_unjudged(results)
    pair_lines = [_describe_pair(merge, result) for result in sorted(results, key=_rank_worst_first)]
    tasks = [*_list_blocks_to_mirror(results), *_list_debt(results)]
    if len(pair_lines) == 1:
        return GateStep(kind, status, pair_lines[0], (*unjudged, *tasks))
    detail = f"{count(len(results), 'pair')} changed; {_summarize_pairs(results)}"
    return GateStep(kind, status, detail, (*unjudged, *pair_lines, *tasks))


def _is_worth_a_line(merge: TrialMerge, result: PairResult) -> bool:
    """Return False for a pair without findings whose record alone changed, as after `init`."""
    return bool(result.findings) or not merge.touched.isdisjoint((result.pair.source, result.pair.target))


def _choose_status(results: Sequence[PairResult]) -> Status:
    if any(map(_has_errors, results)):
        return "blocked"
    if any(result.findings or result.notes for result in results):
        return "warning"
    return "passed"


def _has_errors(result: PairResult) -> bool:
    return any(finding.severity == "error" for finding in result.findings)


def _rank_worst_first(result: PairResult) -> tuple[bool, bool]:
    return not _has_errors(result), not result.findings


def _summarize_pairs(results: Sequence[PairResult]) -> str:
    """Return a few words that speak for every pair, since a long list of them is cut short."""
    with_findings = [result.pair.name for result in results if result.findings]
    if len(with_findings) > _MOST_NAMED_PAIRS:
        return f"{len(with_findings):,} with findings ({tally_by_rule(findings_of(results))})"
    if with_findings:
        return f"see {listing(with_findings)}"
    if all(result.state == "synced" for result in results):
        return "all in sync, no findings"
    return "no findings"


def _describe_pair(merge: TrialMerge, result: PairResult) -> str:
    """Return a line that says what the branch did to a pair, and how the pair now stands."""
    pair = result.pair
    outcome = _describe_outcome(result)
    changed = [path for path in (pair.source, pair.target) if path in merge.touched]
    if pair.mode.either_leads and len(changed) == 1:
        unchanged = pair.target if pair.source in changed else pair.source
        return f"{changed[0]} changed and {unchanged} did not: {outcome}"
    if not pair.mode.either_leads and pair.source in changed and result.state != "orphan":
        return f"{pair.source} changed, {_describe_duty(result, pair.target in changed)}: {outcome}"
    if changed:
        return f"{' and '.join(changed)} changed: {outcome}"
    if record_path(pair.target) in merge.touched:
        return f"the record of {pair.name} changed: {outcome}"
    return f"{pair.name} depends on a file that changed: {outcome}"


def _describe_duty(result: PairResult, has_target_changed: bool) -> str:
    """Say what a changed source asks of its translation."""
    translation = f"its {result.pair.target_language.name}"
    owed = [finding for finding in result.findings if finding.rule in ("stale", "missing")]
    if has_target_changed and result.state == "synced":
        return f"and {translation} was refreshed too"
    if result.pair.lag or (owed and all(finding.debt for finding in owed)):
        return f"so {translation} may follow later"
    return f"so {translation} must be refreshed"


def _describe_outcome(result: PairResult) -> str:
    stale_blocks = sum(finding.rule == "stale" for finding in result.findings)
    if stale_blocks:
        parts = [f"stale in {count(stale_blocks, 'block')}"]
    elif any(finding.rule == "stale" for finding in result.older):
        parts = ["in sync where it changed"]
    else:
        parts = [describe_state(result)]
    already_said = ("stale", result.state)
    other_findings = [finding for finding in result.findings if finding.rule not in already_said]
    if other_findings:
        parts.append(f"with findings ({tally_by_rule(other_findings)})")
    if result.older:
        parts.append(f"with debt from before this branch ({tally_by_rule(result.older)})")
    return ", ".join(parts)


def _list_unjudged(results: Sequence[PairResult]) -> list[str]:
    """Return the notes on what could not be judged, each once."""
    notes: list[str] = []
    for result in results:
        notes += result.notes
    return list(dict.fromkeys(notes))


def _list_blocks_to_mirror(results: Sequence[PairResult]) -> list[str]:
    mirrored = [result for result in results if result.pair.mode.either_leads]
    lines = []
    for finding in findings_of(mirrored):
        if finding.rule == "stale" and not finding.debt:
            sides = [_quote_place(place) for place in (finding.at, finding.related) if place]
            lines.append(f"to mirror: {'  <->  '.join(sides)}")
    return lines


def _list_debt(results: Sequence[PairResult]) -> list[str]:
    return [_describe_debt(finding) for finding in findings_of(results) if finding.debt]


def _describe_debt(finding: RuleFinding) -> str:
    translation = finding.related or finding.at
    if finding.rule == "missing":
        return f"debt: {translation.path} is still to be written"
    return f"debt: {translation.path} is behind {_quote_place(finding.at)}"


def _quote_place(place: Place) -> str:
    return f"{place.path}:{place.line} {clip(place.excerpt, _EXCERPT_WIDTH)}".rstrip()
