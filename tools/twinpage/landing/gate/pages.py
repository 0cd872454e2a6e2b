"""The gate's steps for paired pages: research notes, dev notes, other docs and the README."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from twinpage.check.baseline import check_changes
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult, describe_state, findings_of, tally_by_rule
from twinpage.check.rules import all_rules
from twinpage.landing.gate.accepted import pair_notes
from twinpage.landing.gate.lines import at_changed_lines
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.gate.oversight import Note
from twinpage.landing.gate.reach import linking_pairs
from twinpage.landing.gate.settings import stricter_results, under_base_settings
from twinpage.landing.steps import GateStep, Status, not_applicable
from twinpage.messages.findings import RuleFinding
from twinpage.messages.wording import clip, count, listing
from twinpage.project.pairs import Pair, PairKind, record_path
from twinpage.sync.branch import BranchComparer, PairChange

KINDS: dict[PairKind, str] = {
    "research": "research note",
    "dev-notes": "dev note",
    "docs": "other paired page",
    "readme": "README pair",
}
_MOST_NAMED = 3


def judge_pages(merge: TrialMerge) -> tuple[list[PairResult], list[Note]]:
    """The results of the pairs that the merge reaches, less the base's, and what was settled by hand."""
    results, notes = _judge_reached(merge, merge.touches)
    if strict := under_base_settings(merge):
        more_results, more_notes = _judge_reached(strict, strict.edits_pages)
        return stricter_results(results, more_results), list(dict.fromkeys(notes + more_notes))
    return results, notes


def _judge_reached(
    merge: TrialMerge, is_touched: Callable[[Pair], bool]
) -> tuple[list[PairResult], list[Note]]:
    settings, touched = merge.after.config.gate, set(filter(is_touched, merge.after.pairs))
    reached = touched.union(linking_pairs(merge))
    pairs = [pair for pair in merge.after.pairs if pair in reached and settings.level(pair.kind) != "off"]
    comparer = BranchComparer(merge, pairs, is_recent=True)
    results = []
    for result in check_changes(comparer, BatchOptions()):
        change = comparer.change(result.pair)
        result = _with_whole_page_owed(result, change, merge)
        if settings.level(result.pair.kind) == "warning":
            result = result._replace(findings=tuple(replace(f, severity="warning") for f in result.findings))
        if result.findings or result.pair in touched:
            results.append(at_changed_lines(result, change))
    return results, [note for pair in pairs if pair in touched for note in pair_notes(comparer, pair)]


def pages_step(kind: PairKind, merge: TrialMerge, results: Sequence[PairResult]) -> GateStep:
    results = [result for result in results if result.pair.kind == kind and _is_worth_a_line(merge, result)]
    if not results:
        return not_applicable(kind, f"no {KINDS[kind]} changed")
    status: Status = "passed"
    if any(finding.severity == "error" for finding in findings_of(results)):
        status = "blocked"
    elif any(result.findings or result.notes for result in results):
        status = "warning"
    reports = [_report(merge, result) for result in sorted(results, key=_worst_first)]
    mirrored = findings_of(result for result in results if result.pair.mode.either_leads)
    notes = tuple(_to_mirror(finding) for finding in mirrored if finding.rule == "stale" and not finding.debt)
    notes += tuple(_owed(finding) for finding in findings_of(results) if finding.debt)
    unjudged = tuple(dict.fromkeys(note for result in results for note in result.notes))
    if len(reports) == 1:
        return GateStep(kind, status, reports[0], (*unjudged, *notes))
    detail = f"{count(len(results), 'pair')} changed; {_overview(results)}"
    return GateStep(kind, status, detail, (*unjudged, *reports, *notes))


def means_behind(finding: RuleFinding) -> bool:
    return all_rules()[finding.rule].means_behind


def _worst_first(result: PairResult) -> tuple[bool, bool]:
    return all(finding.severity != "error" for finding in result.findings), not result.findings


def _overview(results: Sequence[PairResult]) -> str:
    """Speaks for every pair, since a long list of them is cut short."""
    behind = [result.pair.name for result in results if result.findings]
    if len(behind) > _MOST_NAMED:
        return f"{len(behind):,} with findings ({tally_by_rule(findings_of(results))})"
    if behind:
        return f"see {listing(behind)}"
    return "all in sync, no findings" if all(each.state == "synced" for each in results) else "no findings"


def _is_worth_a_line(merge: TrialMerge, result: PairResult) -> bool:
    """A pair whose record alone changed, as after `init`, is not worth a line."""
    return bool(result.findings) or not merge.touched.isdisjoint((result.pair.source, result.pair.target))


def _with_whole_page_owed(result: PairResult, change: PairChange, merge: TrialMerge) -> PairResult:
    """Whoever edits the source of a generated page or a research note answers for its whole translation, also
    where that was behind before, unless the translation is left for later."""
    pair, before, after = result.pair, change.before, change.after
    was = before.source_page.data if before and before.source_page else None
    is_edited = after.source_page is not None and after.source_page.data != was
    is_put_off = pair.lag or after.is_postponed or any(finding.debt for finding in result.findings)
    if (
        not is_edited
        or is_put_off
        or pair.only_warns
        or not (pair.mode.owns_target or pair.kind == "research")
    ):
        return result
    owed = [f for f in result.older if means_behind(f) and merge.after.config.rules.get(f.rule) != "warning"]
    errors = [replace(finding, severity="error", debt=False) for finding in owed]
    older = [finding for finding in result.older if finding not in owed]
    return result._replace(findings=(*errors, *result.findings), older=tuple(older))


def _report(merge: TrialMerge, result: PairResult) -> str:
    pair = result.pair
    outcome = _summary(result)
    changed = [path for path in (pair.source, pair.target) if path in merge.touched]
    if pair.mode.either_leads and len(changed) == 1:
        other = pair.target if pair.source in changed else pair.source
        return f"{changed[0]} changed and {other} did not: {outcome}"
    if not pair.mode.either_leads and pair.source in changed and result.state != "orphan":
        duty = "may follow later" if pair.lag else "must be refreshed"
        return f"{pair.source} changed, so its {pair.target_language.name} {duty}: {outcome}"
    if changed or record_path(pair.target) in merge.touched:
        return f"{' and '.join(changed) or 'the record of ' + pair.name} changed: {outcome}"
    return f"{pair.name} depends on a file that changed: {outcome}"


def _summary(result: PairResult) -> str:
    state = describe_state(result)
    stale = sum(finding.rule == "stale" for finding in result.findings)
    if not stale and any(finding.rule == "stale" for finding in result.older):
        state = "in sync where it changed"
    parts = [f"stale in {count(stale, 'block')}" if stale else state]
    if others := [finding for finding in result.findings if finding.rule not in ("stale", result.state)]:
        parts.append(f"with findings ({tally_by_rule(others)})")
    if result.older:
        parts.append(f"with debt from before this branch ({tally_by_rule(result.older)})")
    return ", ".join(parts)


def _owed(finding: RuleFinding) -> str:
    follower = finding.related.path if finding.related else finding.at.path
    if finding.rule == "missing":
        return f"debt: {follower} is still to be written"
    at = finding.at
    return f"debt: {follower} is behind {at.path}:{at.line} {clip(at.excerpt, 60)}".rstrip()


def _to_mirror(finding: RuleFinding) -> str:
    sides = (
        f"{at.path}:{at.line} {clip(at.excerpt, 60)}".rstrip() for at in (finding.at, finding.related) if at
    )
    return f"to mirror: {'  <->  '.join(sides)}"
