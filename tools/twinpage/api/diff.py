"""What changed in each source since it was translated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from twinpage.api.opening import PathLike, Paths, opened, selected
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


@dataclass(frozen=True)
class DiffReport:
    pairs: tuple[PairDiff, ...]
    """Those that have anything to show."""


def diff(root: PathLike, paths: Paths = (), base: str | None = None) -> DiffReport:
    """Each block that is out of step, as it was recorded and as it is now. With `base`, only the branch's."""
    with opened(root) as project:
        return DiffReport(tuple(diff_pairs(project, selected(project, paths), base)))


def diff_pairs(project: Project, pairs: Sequence[Pair], base: str | None = None) -> Iterator[PairDiff]:
    history = History(project)
    for comparison, verdicts in _on_branch(project, pairs, base) if base else _out_of_step(project, pairs):
        pair, state, problem = comparison.pair, comparison.state, comparison.problem
        is_comparable = state not in ("unreadable", "missing", "orphan", "unverified")
        changes = tuple(_changes(comparison, verdicts, history)) if is_comparable else ()
        if changes or not is_comparable:
            reason = problem and f"{problem[0]} {problem[1].message}"
            yield PairDiff(pair.source, pair.target, pair.target_language.name, state, reason, changes)


def _out_of_step(project: Project, pairs: Sequence[Pair]) -> Iterator[tuple[Comparison, list[Verdict]]]:
    for comparison in map(Comparer(project).compare, drop_synced_pairs(project, pairs)):
        yield comparison, [verdict for verdict in comparison.verdicts if verdict.state != "synced"]


def _on_branch(
    project: Project, pairs: Sequence[Pair], base: str
) -> Iterator[tuple[Comparison, list[Verdict]]]:
    comparer = BranchComparer.of_touched(work_since(project, base), pairs)
    for change in map(comparer.change, comparer.pairs):
        is_as_before = change.before is not None and change.before.state == change.after.state
        if change.left_behind or change.after.problem or not is_as_before:
            yield change.after, change.left_behind


def _changes(comparison: Comparison, verdicts: Sequence[Verdict], history: History) -> Iterator[BlockDiff]:
    pair = comparison.pair
    entries = [(verdict, verdict.entry) for verdict in verdicts if verdict.entry]
    sources = {value for v, entry in entries for value in set(entry.source) - set(fingerprints(v.source))}
    targets = {value for v, entry in entries for value in set(entry.target) - set(fingerprints(v.target))}
    earlier = history.earlier_blocks(pair.source, sources) | history.earlier_blocks(pair.target, targets)
    for verdict in verdicts:
        entry = verdict.entry
        source = _side(verdict.source_line, verdict.source, entry.source if entry else (), earlier)
        target = _side(verdict.target_line, verdict.target, entry.target if entry else (), earlier)
        why = explain_verdict(verdict, pair) + " (debt)" * comparison.is_debt(verdict)
        yield BlockDiff(verdict.state, str(verdict.kind), source, target, verdict.reason.value, why)


def _side(
    line: int, blocks: Sequence[Block], recorded: Sequence[str], earlier: Mapping[str, Block]
) -> SideDiff:
    known = {**earlier, **{block.fingerprint: block for block in blocks}}
    now = markdown_of(blocks)
    if not all(fingerprint in known for fingerprint in recorded):
        return SideDiff(line, None, now)
    return SideDiff(line, markdown_of(known[fingerprint] for fingerprint in recorded), now)
