"""Check a branch, and tell what it brought in from what was there before it. The gate does the same."""

from collections import Counter
from collections.abc import Iterable, Sequence

from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.run import Progress, check_pairs
from twinpage.messages.findings import INHERITED, RuleFinding
from twinpage.project.branch_work import BranchWork, former_pairs
from twinpage.project.pairs import Pair
from twinpage.sync.branch import BranchComparer


def check_changes(comparer: BranchComparer, batches: BatchOptions | None) -> list[PairResult]:
    """Check the comparer's pairs. The findings that the base also has are moved to `older`."""
    work = comparer.work
    results = check_pairs(
        work.after,
        comparer.pairs,
        compare=lambda pair: comparer.change(pair).after,
        batches=batches,
        base=work.before,
    )
    former = {}
    for result in results:
        pair = result.pair
        may_have_old_findings = any(map(_may_be_old, result.findings))
        if may_have_old_findings and pair in comparer.former and not comparer.change(pair).is_copy:
            former[pair] = comparer.former[pair]
    on_base = check_pairs(work.before, list(dict.fromkeys(former.values())), compare=comparer.on_base)
    return _set_older_aside(results, work, former, on_base)


def check_branch(
    work: BranchWork,
    pairs: Sequence[Pair],
    batches: BatchOptions | None = None,
    cached: bool = False,
    progress: Progress | None = None,
) -> list[PairResult]:
    """Check any pairs as `check_changes` does. Those that the branch does not touch may be cached."""
    untouched = [pair for pair in pairs if not work.touches(pair)]
    results = check_pairs(
        work.after, untouched, cached=cached, progress=progress, batches=batches, base=work.before
    )
    with_findings = [result.pair for result in results if result.findings]
    former = former_pairs(work.before, with_findings, work.changes)
    on_base = check_pairs(work.before, list(dict.fromkeys(former.values())), cached=cached) if former else []
    results = _set_older_aside(results, work, former, on_base)
    results += check_changes(BranchComparer.of_touched(work, pairs), batches)
    by_pair = {result.pair: result for result in results}
    return [by_pair[pair] for pair in pairs]


def _may_be_old(finding: RuleFinding) -> bool:
    return finding.rule != "stale" or finding.subject == INHERITED


def _set_older_aside(
    results: Iterable[PairResult], work: BranchWork, former: dict[Pair, Pair], on_base: Iterable[PairResult]
) -> list[PairResult]:
    """Move to `older` the findings that each result's `former` pair has `on_base`."""
    base_findings = {result.pair: result.findings for result in on_base}
    split_results = []
    for result in results:
        # No one can tell what was done to a pair that cannot be read, so it is never excused.
        is_inexcusable = result.state == "unreadable" and work.touches(result.pair)
        if result.pair in former and not is_inexcusable:
            result = _split_findings(result, base_findings[former[result.pair]])
        split_results.append(result)
    return split_results


def _split_findings(result: PairResult, base_findings: Iterable[RuleFinding]) -> PairResult:
    """Split the findings into new and older ones. Each of the base's excuses only one."""
    excuses_left = Counter(map(_identity, base_findings))
    new, older = [], []
    for finding in result.findings:
        # Old debt may lie further back than the gate reads, and then only the branch's new record shows it.
        is_old_warning = finding.subject == INHERITED and finding.severity == "warning"
        if is_old_warning or excuses_left[_identity(finding)] > 0:
            older.append(finding)
        else:
            new.append(finding)
        excuses_left[_identity(finding)] -= 1
    return result._replace(findings=tuple(new), older=tuple(older))


def _identity(finding: RuleFinding) -> object:
    """Return what stays the same of a finding when lines move and files are renamed."""
    return finding.rule, finding.severity, finding.subject or finding.blocks
