"""The state of every block."""

from collections.abc import Sequence

from twinpage.api.opening import PathLike, use_project
from twinpage.check.result import PairResult
from twinpage.check.run import Progress, check_pairs
from twinpage.check.workers import in_parallel
from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.report.status import BlockStatus, PairStatus, StatusReport, build_status_report
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.verdicts import Verdict


def status(root: PathLike) -> StatusReport:
    """Return every pair, with the state and the lines of each of its blocks."""
    with use_project(root) as project:
        return compute_status(project, select_pairs(project))


def compute_status(project: Project, pairs: Sequence[Pair], progress: Progress | None = None) -> StatusReport:
    """Do what `status` does, for some pairs of a project that is already open."""
    results = check_pairs(project, pairs, cached=True, progress=progress)
    comparer = Comparer(project)

    def describe(index: int) -> PairStatus:
        return _describe_pair(comparer.compare(pairs[index]), results[index])

    return build_status_report(list(in_parallel(describe, len(pairs))))


def _describe_pair(comparison: Comparison, result: PairResult) -> PairStatus:
    pair = comparison.pair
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
        verdicts=tuple(_describe_group(comparison, verdict) for verdict in comparison.verdicts),
    )


def _describe_group(comparison: Comparison, verdict: Verdict) -> BlockStatus:
    in_sync = verdict.state == "synced"
    awaits_translation = not in_sync and not verdict.target
    return BlockStatus(
        state=verdict.state,
        kind=str(verdict.kind),
        in_sync=in_sync,
        debt=comparison.is_debt(verdict),
        source_lines=_get_first_and_last_line(verdict.source),
        target_lines=_get_first_and_last_line(verdict.target),
        reason=verdict.reason.value,
        reviewed=not (verdict.unreviewed or awaits_translation),
    )


def _get_first_and_last_line(blocks: Sequence[Block]) -> tuple[int, int] | None:
    return (blocks[0].line, blocks[-1].end_line) if blocks else None
