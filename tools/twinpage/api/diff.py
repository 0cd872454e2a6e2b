"""What changed in each source since it was translated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from twinpage.api.opening import PathLike, Paths, select_from_root, use_project
from twinpage.check.settled import drop_synced_pairs
from twinpage.markdown.blocks import Block, markdown_of
from twinpage.project.branch_work import work_since
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.report.drift import BlockDiff, PairDiff, SideDiff
from twinpage.sync.branch import BranchComparer
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.history import History
from twinpage.sync.verdicts import Verdict, explain_verdict, fingerprints

_STATES_WITHOUT_BLOCKS = ("unreadable", "missing", "orphan", "unverified")
"""A pair in one of these states cannot be compared block by block."""


@dataclass(frozen=True)
class DiffReport:
    """The result of `diff`."""

    pairs: tuple[PairDiff, ...]
    """The pairs that have anything to show."""


def diff(root: PathLike, paths: Paths = (), base: str | None = None) -> DiffReport:
    """Return each block that is out of step, as it was recorded and as it is now.

    With `base`, return only those that the branch has put out of step.
    """
    with use_project(root) as project:
        return DiffReport(tuple(diff_pairs(project, select_from_root(project, paths), base)))


def diff_pairs(project: Project, pairs: Sequence[Pair], base: str | None = None) -> Iterator[PairDiff]:
    """Yield the diff of each pair that has blocks out of step, or that cannot be compared."""
    history = History(project)
    drift = _find_drift_on_branch(project, pairs, base) if base else _find_drift(project, pairs)
    for comparison, verdicts in drift:
        changes: tuple[BlockDiff, ...] = ()
        if comparison.state not in _STATES_WITHOUT_BLOCKS:
            changes = tuple(_diff_groups(comparison, verdicts, history))
            if not changes:
                continue
        problem = None
        if comparison.problem:
            path, error = comparison.problem
            problem = f"{path} {error.message}"
        yield PairDiff(
            source=comparison.pair.source,
            target=comparison.pair.target,
            language=comparison.pair.target_language.name,
            state=comparison.state,
            problem=problem,
            changes=changes,
        )


def _find_drift(project: Project, pairs: Sequence[Pair]) -> Iterator[tuple[Comparison, list[Verdict]]]:
    """Yield each pair's comparison with its groups that are out of step."""
    for comparison in map(Comparer(project).compare, drop_synced_pairs(project, pairs)):
        yield comparison, [verdict for verdict in comparison.verdicts if verdict.state != "synced"]


def _find_drift_on_branch(
    project: Project, pairs: Sequence[Pair], base: str
) -> Iterator[tuple[Comparison, list[Verdict]]]:
    comparer = BranchComparer.of_touched(work_since(project, base), pairs)
    for change in map(comparer.change, comparer.pairs):
        has_new_state = change.before is None or change.before.state != change.after.state
        if change.left_behind or change.after.problem or has_new_state:
            yield change.after, change.left_behind


def _diff_groups(
    comparison: Comparison, verdicts: Sequence[Verdict], history: History
) -> Iterator[BlockDiff]:
    old_blocks = _recover_old_blocks(comparison.pair, verdicts, history)
    for verdict in verdicts:
        recorded_source = verdict.entry.source if verdict.entry else ()
        recorded_target = verdict.entry.target if verdict.entry else ()
        explanation = explain_verdict(verdict, comparison.pair)
        if comparison.is_debt(verdict):
            explanation += " (debt)"
        yield BlockDiff(
            state=verdict.state,
            kind=str(verdict.kind),
            source=_diff_side(verdict.source_line, verdict.source, recorded_source, old_blocks),
            target=_diff_side(verdict.target_line, verdict.target, recorded_target, old_blocks),
            reason=verdict.reason.value,
            explanation=explanation,
        )


def _recover_old_blocks(pair: Pair, verdicts: Sequence[Verdict], history: History) -> dict[str, Block]:
    """Look in git's history for the recorded blocks that are gone, since a record has only fingerprints."""
    gone_from_source: set[str] = set()
    gone_from_target: set[str] = set()
    for verdict in verdicts:
        if verdict.entry:
            gone_from_source |= set(verdict.entry.source) - set(fingerprints(verdict.source))
            gone_from_target |= set(verdict.entry.target) - set(fingerprints(verdict.target))
    source_blocks = history.earlier_blocks(pair.source, gone_from_source)
    target_blocks = history.earlier_blocks(pair.target, gone_from_target)
    return source_blocks | target_blocks


def _diff_side(
    line: int, blocks: Sequence[Block], recorded: Sequence[str], old_blocks: Mapping[str, Block]
) -> SideDiff:
    by_fingerprint = dict(old_blocks) | {block.fingerprint: block for block in blocks}
    before = None
    if all(fingerprint in by_fingerprint for fingerprint in recorded):
        before = markdown_of(by_fingerprint[fingerprint] for fingerprint in recorded)
    return SideDiff(line, before, now=markdown_of(blocks))
