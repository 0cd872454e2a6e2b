"""Tell what a branch brought in from the debt that was there before it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from twinpage.check.result import Result
from twinpage.check.run import check_pairs
from twinpage.findings import Finding
from twinpage.git.branch import FileChange, touched_paths
from twinpage.project.pairs import Pair
from twinpage.project.project import Project, record_path


def former_pairs(before: Project, pairs: Iterable[Pair], changes: Iterable[FileChange]) -> dict[Pair, Pair]:
    """What each pair was called in `before`, where it existed."""
    was = {change.after: change.before for change in changes if change.before}
    found = {}
    for pair in pairs:
        names = (was.get(path, path) for path in (pair.target, pair.source))
        candidates = (each for name in names for each in before.pages.pairs_of(name))
        if former := next((each for each in candidates if each.languages == pair.languages), None):
            found[pair] = former
    return found


def without_old_debt(
    results: Sequence[Result], before: Project, changes: Sequence[FileChange], *, cached: bool = False
) -> list[Result]:
    """The same results, with the findings that `before` also has moved to `older`."""
    former = former_pairs(before, (result.pair for result in results if result.findings), changes)
    earlier = check_pairs(before, list(dict.fromkeys(former.values())), cached=cached) if former else []
    debts = {result.pair: result.findings for result in earlier}
    touched = touched_paths(changes)
    return [
        less_older(
            result,
            debts.get(former.get(result.pair, result.pair), ()),
            is_touched=not touched.isdisjoint(
                (result.pair.source, result.pair.target, record_path(result.pair.target))
            ),
        )
        for result in results
    ]


def less_older(result: Result, earlier: Iterable[Finding], *, is_touched: bool) -> Result:
    """A touched pair that cannot be read is never excused: no one can tell what was done to it."""
    unclaimed = Counter(_identity(f) for f in earlier if not (is_touched and result.state == "unreadable"))
    new: list[Finding] = []
    older: list[Finding] = []
    for finding in result.findings:
        unclaimed[_identity(finding)] -= 1
        (new if unclaimed[_identity(finding)] < 0 else older).append(finding)
    return result._replace(findings=tuple(new), older=tuple(older))


def _identity(finding: Finding) -> object:
    return finding.rule, finding.subject or finding.blocks
