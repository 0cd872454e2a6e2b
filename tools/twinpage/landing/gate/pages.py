"""The gate's steps for paired pages: research notes, dev notes, other docs and the README."""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.check.baseline import less_older
from twinpage.check.result import Result, by_rule, findings_of, state_words
from twinpage.check.rules import all_rules
from twinpage.check.run import BatchOptions, check_pairs
from twinpage.findings import Finding
from twinpage.landing.gate.accepted import pair_notes
from twinpage.landing.gate.change import NetChange, PairChange
from twinpage.landing.gate.lines import at_changed_lines
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.gate.oversight import Note
from twinpage.landing.gate.reach import linking_pairs, touched_pairs
from twinpage.landing.steps import Status, Step
from twinpage.project.pairs import PairKind
from twinpage.project.project import record_path
from twinpage.wording import clip, count, listing

KINDS: dict[PairKind, str] = {
    "research": "research note",
    "dev-notes": "dev note",
    "docs": "other paired page",
    "readme": "README pair",
}


def judge_pages(merge: TrialMerge) -> tuple[list[Result], list[Note]]:
    """The results of the pairs that the merge reaches, less the base's, and what was settled by hand."""
    settings, touched = merge.after.config.gate, set(touched_pairs(merge))
    reached = touched.union(linking_pairs(merge))
    pairs = [pair for pair in merge.after.pairs if pair in reached and settings.level(pair.kind) != "off"]
    net = NetChange(merge, pairs)
    changes = {pair: net.of(pair) for pair in pairs}
    found = check_pairs(merge.after, pairs, compare=lambda pair: changes[pair].after, batches=BatchOptions())
    earlier = list({net.former[each.pair] for each in found if each.findings and each.pair in net.former})
    on_base = {each.pair: each.findings for each in check_pairs(merge.before, earlier, compare=net.on_base)}
    results = []
    for result in found:
        pair, change = result.pair, changes[result.pair]
        older = () if change.is_copy else on_base.get(net.former.get(pair, pair), ())
        result = _answerable(less_older(result, older, is_touched=pair in touched), change, merge)
        if settings.level(pair.kind) == "warning":
            result = result._replace(findings=tuple(replace(f, severity="warning") for f in result.findings))
        if result.findings or pair in touched:
            results.append(at_changed_lines(result, change))
    return results, [note for pair in pairs if pair in touched for note in pair_notes(changes[pair])]


def pages_step(kind: PairKind, merge: TrialMerge, results: Sequence[Result]) -> Step:
    results = [result for result in results if result.pair.kind == kind and _is_worth_a_line(merge, result)]
    if not results:
        return Step(kind, "skipped", f"no {KINDS[kind]} changed")
    status: Status = "passed"
    if any(finding.severity == "error" for finding in findings_of(results)):
        status = "blocked"
    elif any(result.findings or result.notes for result in results):
        status = "warning"
    reports = [_report(merge, result) for result in results]
    mirrored = findings_of(result for result in results if result.pair.mode.either_leads)
    notes = tuple(_to_mirror(finding) for finding in mirrored if finding.rule == "stale")
    notes += tuple(dict.fromkeys(note for result in results for note in result.notes))
    if len(reports) == 1:
        return Step(kind, status, reports[0], notes)
    behind = [result.pair.name for result in results if result.findings]
    detail = f"{count(len(results), 'pair')} changed; " + (
        f"see {listing(behind)}" if behind else "no findings"
    )
    return Step(kind, status, detail, (*reports, *notes))


def means_behind(finding: Finding) -> bool:
    return all_rules()[finding.rule].means_behind


def _is_worth_a_line(merge: TrialMerge, result: Result) -> bool:
    """A pair whose record alone changed, as after `init`, is not worth a line."""
    return bool(result.findings) or not merge.touched.isdisjoint((result.pair.source, result.pair.target))


def _answerable(result: Result, change: PairChange, merge: TrialMerge) -> Result:
    """Debt is not the branch's. But whoever edits the source of a generated page or a research note
    answers for its whole translation, also where that was behind before."""
    pair, before = result.pair, change.before
    own = [finding for finding in result.findings if not finding.debt]
    older = [*result.older, *(finding for finding in result.findings if finding.debt)]
    was = before.source_page.data if before and before.source_page else None
    is_edited = change.after.source_page and change.after.source_page.data != was
    if is_edited and pair.mode.blocks and (pair.mode.owns_target or pair.kind == "research"):
        owed = [f for f in older if means_behind(f) and merge.after.config.rules.get(f.rule) != "warning"]
        own = [*(replace(finding, severity="error", debt=False) for finding in owed), *own]
        older = [finding for finding in older if finding not in owed]
    return result._replace(findings=tuple(own), older=tuple(older))


def _report(merge: TrialMerge, result: Result) -> str:
    pair = result.pair
    outcome = _summary(result)
    changed = [path for path in (pair.source, pair.target) if path in merge.touched]
    if pair.mode.either_leads and len(changed) == 1:
        other = pair.target if pair.source in changed else pair.source
        return f"{changed[0]} changed and {other} did not: {outcome}"
    if not pair.mode.either_leads and pair.source in changed and result.state != "orphan":
        return f"{pair.source} changed, so its {pair.target_language.name} must be refreshed: {outcome}"
    if changed or record_path(pair.target) in merge.touched:
        return f"{' and '.join(changed) or 'the record of ' + pair.name} changed: {outcome}"
    return f"{pair.name} depends on a file that changed: {outcome}"


def _summary(result: Result) -> str:
    state = state_words(result)
    stale = sum(finding.rule == "stale" for finding in result.findings)
    if not stale and any(finding.rule == "stale" for finding in result.older):
        state = "in sync where it changed"
    parts = [f"stale in {count(stale, 'block')}" if stale else state]
    if others := [finding for finding in result.findings if finding.rule not in ("stale", result.state)]:
        parts.append(f"with findings ({by_rule(others)})")
    if result.older:
        parts.append(f"with debt from before this branch ({by_rule(result.older)})")
    return ", ".join(parts)


def _to_mirror(finding: Finding) -> str:
    sides = (
        f"{at.path}:{at.line} {clip(at.excerpt, 60)}".rstrip() for at in (finding.at, finding.related) if at
    )
    return f"to mirror: {'  <->  '.join(sides)}"
