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
    former = {
        result.pair: comparer.former[result.pair]
        for result in results
        if any(map(_may_be_old, result.findings))
        and result.pair in comparer.former
        and not comparer.change(result.pair).is_copy
    }
    on_base = check_pairs(work.before, list(dict.fromkeys(former.values())), compare=comparer.on_base)
    return _less_older(results, work, former, on_base)


def check_branch(
    work: BranchWork,
    pairs: Sequence[Pair],
    batches: BatchOptions | None = None,
    cached: bool = False,
    progress: Progress | None = None,
) -> list[PairResult]:
    """The same for any pairs. Those that the branch does not touch may come from the cache."""
    others = [pair for pair in pairs if not work.touches(pair)]
    results = check_pairs(
        work.after, others, cached=cached, progress=progress, batches=batches, base=work.before
    )
    former = former_pairs(work.before, (result.pair for result in results if result.findings), work.changes)
    on_base = check_pairs(work.before, list(dict.fromkeys(former.values())), cached=cached) if former else []
    results = _less_older(results, work, former, on_base)
    results += check_changes(BranchComparer.of_touched(work, pairs), batches)
    by_pair = {result.pair: result for result in results}
    return [by_pair[pair] for pair in pairs]


def _may_be_old(finding: RuleFinding) -> bool:
    return finding.rule != "stale" or finding.subject == INHERITED


def _less_older(
    results: Iterable[PairResult], work: BranchWork, former: dict[Pair, Pair], on_base: Iterable[PairResult]
) -> list[PairResult]:
    earlier = {result.pair: result.findings for result in on_base}
    sorted_out = []
    for result in results:
        # No one can tell what was done to a pair that cannot be read, so it is never excused.
        is_excusable = result.pair in former and not (
            result.state == "unreadable" and work.touches(result.pair)
        )
        sorted_out.append(_apart(result, earlier[former[result.pair]]) if is_excusable else result)
    return sorted_out


def _apart(result: PairResult, earlier: Iterable[RuleFinding]) -> PairResult:
    unclaimed = Counter(map(_identity, earlier))
    new: list[RuleFinding] = []
    older: list[RuleFinding] = []
    for finding in result.findings:
        unclaimed[_identity(finding)] -= 1
        # Old debt may lie further back than the gate reads, and then only the branch's new record shows it.
        is_old_warning = finding.subject == INHERITED and finding.severity == "warning"
        (older if is_old_warning or unclaimed[_identity(finding)] >= 0 else new).append(finding)
    return result._replace(findings=tuple(new), older=tuple(older))


def _identity(finding: RuleFinding) -> object:
    return finding.rule, finding.severity, finding.subject or finding.blocks
