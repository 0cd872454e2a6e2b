"""Decide all that a run does: which twins move or go, and what becomes of each page."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from twinpage.project.branch_work import work_since
from twinpage.project.guards import verify_committable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.tree import EditedTree
from twinpage.store.answers import Receipts
from twinpage.sync.branch import BranchComparer
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.matching import match_record
from twinpage.translate.outcome import Options, Problem, Translation, Update
from twinpage.translate.plan.jobs import PairJob, Planner
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.orphans import last_record, removal
from twinpage.translate.plan.renames import find_renames, follow_renames
from twinpage.translate.plan.sections import MovedSections, moved_sections
from twinpage.translate.plan.selection import worth_planning


@dataclass(frozen=True)
class TranslationPlan:
    project: Project
    """As it will be once the twins have moved. The jobs start from there."""
    comparer: Comparer
    memory: Memory
    moves: list[Update]
    """Of renamed pages, and of the links to them. They need no answer."""
    jobs: list[PairJob]
    """Recent changes come before old debt."""
    removals: list[Update]
    sections: MovedSections


def survey(
    project: Project,
    pairs: Sequence[Pair],
    options: Options,
    afresh: Set[str],
    receipts: Receipts,
    outcome: Translation,
) -> TranslationPlan:
    """`afresh` holds the tags of pages to translate afresh. `outcome` gets the failures and warnings."""
    if options.base:
        branch = work_since(project, options.base)
        pairs = [pair for pair in pairs if branch.touches(pair)]
    elif not (options.afresh or options.force or afresh):
        pairs = worth_planning(project, pairs)
    comparer = Comparer(project)
    moves: list[Update] = []
    if renames := find_renames(project, comparer, pairs):
        moves = _moves(project, comparer, renames, options, outcome)
        former = set(renames.values())
        stuck = renames.keys() - {update.pair for update in moves}
        pairs = [pair for pair in pairs if pair not in former and pair not in stuck]
        project = _after(project, moves)
        comparer = Comparer(project)
    comparisons = [_with_last_record(comparer, each) for each in _compare(project, comparer, pairs, options)]
    memory, sections = Memory(project, comparer, comparisons), moved_sections(project.pages, comparisons)
    planner = Planner(project, options, afresh, receipts, outcome, memory, sections)
    jobs, removals = [], []
    for comparison in comparisons:
        if comparison.state == "orphan":
            fate = removal(project, comparison)
            removals += [fate] if isinstance(fate, Update) else []
            outcome.warnings += [fate] if isinstance(fate, Problem) else []
        elif job := planner.job(comparison):
            jobs.append(job)
    if options.limit is not None:
        jobs.sort(key=lambda job: job.is_old_debt)
    return TranslationPlan(project, comparer, memory, moves, jobs, removals, sections)


def _moves(
    project: Project, comparer: Comparer, renames: dict[Pair, Pair], options: Options, outcome: Translation
) -> list[Update]:
    """Return the moves that may be made. A mirrored pair's is only proposed, like any change to it."""
    proposed = {new: old for new, old in renames.items() if new.mode.either_leads and not options.apply}
    outcome.proposals += [each for each in follow_renames(project, comparer, proposed) if each.former]
    moves = follow_renames(
        project, comparer, {new: old for new, old in renames.items() if new not in proposed}
    )
    verify_committable(project, [each.path for move in moves for each in move.changes if each.before is None])
    for new in renames.keys() - proposed.keys() - {move.pair for move in moves}:
        message = f"this page or its record cannot be read, so it did not follow {new.source}"
        outcome.failures.append(Problem(renames[new].target, 1, message, "`twinpage check` says why"))
    return moves


def _after(project: Project, updates: Iterable[Update]) -> Project:
    """Return the project as these updates leave it, without making them."""
    files = {change.path: change.after for update in updates for change in update.changes}
    tree, config = EditedTree(project.tree, files), replace(project.config, pairs=project.layouts)
    return replace(project, tree=tree, config=config, known_pairs=None)


def _compare(
    project: Project, comparer: Comparer, pairs: Sequence[Pair], options: Options
) -> list[Comparison]:
    """With a base, only the pairs that the branch has put out of sync or left with no source are of use."""
    if not options.base:
        return list(map(comparer.compare, pairs))
    on_branch = BranchComparer(work_since(project, options.base), pairs)
    comparisons = []
    for change in map(on_branch.change, pairs):
        if change.left_behind or change.after.state != "missing":
            comparisons.append(change.after)
    return comparisons


def _with_last_record(comparer: Comparer, comparison: Comparison) -> Comparison:
    """Give an orphan the verdicts of a source that has lost every block, since they may have moved."""
    if comparison.state != "orphan" or comparison.target is None:
        return comparison
    record = last_record(comparer, comparison.pair)
    verdicts = match_record(record, (), comparison.target.blocks, comparison.pair.languages)
    return replace(comparison, record=record, verdicts=tuple(verdicts), origin="record")
