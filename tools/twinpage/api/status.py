"""The state of every block."""

from collections.abc import Sequence

from twinpage.api.opening import PathLike, opened
from twinpage.check.result import PairResult
from twinpage.check.run import Progress, check_pairs
from twinpage.check.workers import in_parallel
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.report.status import BlockStatus, PairStatus, StatusReport, build_status_report
from twinpage.sync.comparison import Comparer, Comparison


def status(root: PathLike) -> StatusReport:
    """Every pair, with the state and the lines of each of its blocks."""
    with opened(root) as project:
        return status_of(project, select_pairs(project))


def status_of(project: Project, pairs: Sequence[Pair], progress: Progress | None = None) -> StatusReport:
    results, comparer = check_pairs(project, pairs, cached=True, progress=progress), Comparer(project)
    statuses = in_parallel(lambda n: _pair_status(comparer.compare(pairs[n]), results[n]), len(pairs))
    return build_status_report(list(statuses))


def _pair_status(comparison: Comparison, result: PairResult) -> PairStatus:
    pair, verdicts = comparison.pair, []
    for verdict in comparison.verdicts:
        sides = verdict.source, verdict.target
        here, there = ((side[0].line, side[-1].end_line) if side else None for side in sides)
        in_sync, debt = verdict.state == "synced", comparison.is_debt(verdict)
        reviewed = not verdict.unreviewed and (in_sync or bool(verdict.target))
        kind, reason = str(verdict.kind), verdict.reason.value
        verdicts.append(BlockStatus(verdict.state, kind, in_sync, debt, here, there, reason, reviewed))
    errors = sum(finding.severity == "error" for finding in result.findings)
    return PairStatus(
        source=pair.source,
        target=pair.target,
        blocks=result.blocks,
        state=result.state,
        language=pair.target_language.code,
        errors=errors,
        warnings=len(result.findings) - errors,
        translated=sum(verdict.is_translation for verdict in comparison.verdicts),
        unreviewed=sum(verdict.unreviewed for verdict in comparison.verdicts),
        verdicts=tuple(verdicts),
    )
