"""The gate's steps for paired pages: research notes, dev notes, other docs and the README."""

from collections.abc import Sequence

from twinpage.check.baseline import without_old_debt
from twinpage.check.result import Result, findings_of
from twinpage.check.run import check_pairs
from twinpage.findings import Finding
from twinpage.landing.gate.merge import Merge
from twinpage.project.pairs import PairKind
from twinpage.project.project import record_path
from twinpage.report.steps import Status, Step
from twinpage.report.summary import by_rule, state_words
from twinpage.report.terminal import clip, count, listing

KINDS: dict[PairKind, str] = {
    "research": "research note",
    "dev-notes": "dev note",
    "docs": "other paired page",
    "readme": "README pair",
}
_BEHIND = ("missing", "stale")


def changed_results(merge: Merge) -> list[Result]:
    """The results of the pairs that the merge touches, less the debt that is not this branch's."""
    touched = merge.touched
    pairs = [
        p for p in merge.after.pairs if not touched.isdisjoint((p.source, p.target, record_path(p.target)))
    ]
    results = without_old_debt(check_pairs(merge.after, pairs), merge.before, merge.changes)
    moved = {change.after for change in merge.changes if change.before and change.before != change.after}
    edited = touched - moved
    return [_owing(result) if result.pair.source in edited else result for result in results]


def pages_step(kind: PairKind, merge: Merge, results: Sequence[Result]) -> Step:
    results = [result for result in results if result.pair.kind == kind and _is_news(merge, result)]
    if not results:
        return Step(kind, "skipped", f"no {KINDS[kind]} changed")
    status: Status = "passed"
    if any(_blocks(merge, result, finding) for result in results for finding in result.findings):
        status = "blocked"
    elif any(result.findings or result.state == "unverified" for result in results):
        status = "warning"
    reports = [_report(merge, result) for result in results]
    mirrored = findings_of(result for result in results if result.pair.mode == "mirrored")
    notes = tuple(_to_mirror(finding) for finding in mirrored if finding.rule == "stale")
    if len(reports) == 1:
        return Step(kind, status, reports[0], notes)
    behind = [result.pair.source for result in results if result.findings]
    detail = f"{count(len(results), 'pair')} changed; " + (
        f"see {listing(behind)}" if behind else "no findings"
    )
    return Step(kind, status, detail, (*reports, *notes))


def _is_news(merge: Merge, result: Result) -> bool:
    """A pair whose record alone changed, as after `init`, is not worth a line."""
    return bool(result.findings) or not merge.touched.isdisjoint((result.pair.source, result.pair.target))


def _owing(result: Result) -> Result:
    """Whoever changes a source answers for its translation, also where that was behind before."""
    owed = tuple(f for f in result.older if f.rule in _BEHIND and f.severity == "error")
    return result._replace(
        findings=owed + result.findings, older=tuple(f for f in result.older if f not in owed)
    )


def _blocks(merge: Merge, result: Result, finding: Finding) -> bool:
    """`check` only warns of a stale block that history found. Here its author is at hand to settle it."""
    is_lenient = result.pair.mode == "mirrored" or finding.rule in merge.after.config.rules
    return finding.severity == "error" or (finding.rule in _BEHIND and not is_lenient)


def _report(merge: Merge, result: Result) -> str:
    pair = result.pair
    outcome = _outcome(result)
    changed = [path for path in (pair.source, pair.target) if path in merge.touched]
    if pair.mode == "mirrored" and len(changed) == 1:
        return f"{changed[0]} changed and {merge.after.pages.twin(changed[0])} did not: {outcome}"
    if pair.mode != "mirrored" and pair.source in changed and result.state != "orphan":
        return f"{pair.source} changed, so its {pair.target_language.name} must be refreshed: {outcome}"
    return f"{' and '.join(changed) or 'the record of ' + pair.source} changed: {outcome}"


def _outcome(result: Result) -> str:
    state = state_words(result)
    stale = sum(finding.rule == "stale" for finding in result.findings)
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
