"""Tell what a branch brought in from the debt that was there before it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from twinpage.check.result import Result
from twinpage.check.run import check_pairs
from twinpage.findings import Finding
from twinpage.project.branch import FileChange
from twinpage.project.pairs import Pair
from twinpage.project.project import Project


def former_pairs(before: Project, pairs: Iterable[Pair], changes: Iterable[FileChange]) -> dict[Pair, Pair]:
    """What each pair was called in `before`, where it existed."""
    was = {change.after: change.before for change in changes if change.before}
    found = {}
    for pair in pairs:
        candidates = (before.pages.pair_of(was.get(path, path)) for path in (pair.source, pair.target))
        if former := next(filter(None, candidates), None):
            found[pair] = former
    return found


def without_old_debt(
    results: Sequence[Result], before: Project, changes: Iterable[FileChange], *, cached: bool = False
) -> list[Result]:
    """The same results, with the findings that `before` also has moved to `older`."""
    former = former_pairs(before, (result.pair for result in results if result.findings), changes)
    earlier = check_pairs(before, list(dict.fromkeys(former.values())), cached=cached) if former else []
    debts = {result.pair: result.findings for result in earlier}
    return [
        _split(result, debts[former[result.pair]]) if result.pair in former else result for result in results
    ]


def _split(result: Result, debt: Iterable[Finding]) -> Result:
    unclaimed = Counter(map(_identity, debt))
    new: list[Finding] = []
    older: list[Finding] = []
    for finding in result.findings:
        unclaimed[_identity(finding)] -= 1
        (new if unclaimed[_identity(finding)] < 0 else older).append(finding)
    return result._replace(findings=tuple(new), older=tuple(older))


def _identity(finding: Finding) -> object:
    return finding.rule, finding.subject or finding.blocks
