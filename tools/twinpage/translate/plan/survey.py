"""Decide all that a run does: which twins move or go, and what becomes of each page."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from twinpage.project.branch_work import work_since
from twinpage.project.guards import verify_committable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.tree import EditedTree
from twinpage.store.answers import Receipts
from twinpage.sync.branch import BranchComparer
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.translate.outcome import Options, Problem, Translation, Update
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.memory import Memory
from twinpage.translate.plan.orphans import add_orphan_verdicts, plan_removal
from twinpage.translate.plan.planner import Planner
from twinpage.translate.plan.renames import find_renames, follow_renames
from twinpage.translate.plan.sections import MovedSections, find_moved_sections
from twinpage.translate.plan.selection import read_record_files, select_pairs_to_plan


class TranslationPlan(NamedTuple):
    """Everything that a run will do, once its blocks have their answers."""

    project: Project
    """The project as it will be once the twins have moved. The jobs start from there."""
    comparer: Comparer
    memory: Memory
    moves: list[Update]
    """The updates for renamed pages, and for the links to them. They need no answer."""
    jobs: list[PairJob]
    """Under a limit, recent changes come before old debt."""
    removals: list[Update]
    """The updates that remove twins whose source is gone."""
    sections: MovedSections

    @property
    def drafts(self) -> list[PageDraft]:
        drafts: list[PageDraft] = []
        for job in self.jobs:
            drafts += job.drafts
        return drafts


def plan_translation(
    project: Project,
    pairs: Sequence[Pair],
    options: Options,
    *,
    afresh_tags: Set[str],
    receipts: Receipts,
    outcome: Translation,
) -> TranslationPlan:
    """Plan a run on these pairs, and write nothing.

    `afresh_tags` names pages to translate afresh. `outcome` gets the failures and the warnings.
    """
    record_files: dict[str, bytes] = {}  # The selection and the memory both go through every record.
    if options.base:
        branch = work_since(project, options.base)
        pairs = [pair for pair in pairs if branch.touches(pair)]
    elif not (options.afresh or options.force or afresh_tags):
        record_files = read_record_files(project, pairs)
        pairs = select_pairs_to_plan(project, pairs, record_files)

    comparer = Comparer(project)
    moves: list[Update] = []
    if renames := find_renames(project, comparer, pairs):
        moves = _plan_moves(project, comparer, renames, options, outcome)
        old_pairs = set(renames.values())
        not_moved = renames.keys() - {move.pair for move in moves}
        pairs = [pair for pair in pairs if pair not in old_pairs and pair not in not_moved]
        project = _preview_updates(project, moves)
        comparer = Comparer(project)
        record_files = {}  # The moves rewrite some of them.

    comparisons = _compare_pairs(project, comparer, pairs, options)
    comparisons = [add_orphan_verdicts(comparer, comparison) for comparison in comparisons]
    planner = Planner(
        project=project,
        options=options,
        afresh_tags=afresh_tags,
        receipts=receipts,
        outcome=outcome,
        memory=Memory(project, comparer, comparisons, record_files),
        sections=find_moved_sections(project.pages, comparisons),
    )
    jobs, removals = _plan_pairs(planner, comparisons)
    return TranslationPlan(
        project=project,
        comparer=comparer,
        memory=planner.memory,
        moves=moves,
        jobs=jobs,
        removals=removals,
        sections=planner.sections,
    )


def _plan_pairs(planner: Planner, comparisons: Sequence[Comparison]) -> tuple[list[PairJob], list[Update]]:
    """Return the jobs of the pairs that have a source, and the removals of the twins that have none."""
    jobs = []
    removals = []
    for comparison in comparisons:
        if comparison.state == "orphan":
            removal = plan_removal(planner.project, comparison)
            if isinstance(removal, Update):
                removals.append(removal)
            else:
                planner.outcome.warnings.append(removal)
        elif job := planner.plan_job(comparison):
            jobs.append(job)
    if planner.options.limit is not None:
        jobs.sort(key=lambda job: job.is_old_debt)
    return jobs, removals


def _plan_moves(
    project: Project, comparer: Comparer, renames: dict[Pair, Pair], options: Options, outcome: Translation
) -> list[Update]:
    """Return the moves that may be made. A mirrored pair's is only proposed, like any change to it."""
    proposed = {new: old for new, old in renames.items() if options.only_proposes(new)}
    allowed = {new: old for new, old in renames.items() if new not in proposed}
    outcome.proposals += [update for update in follow_renames(project, comparer, proposed) if update.former]
    moves = follow_renames(project, comparer, allowed)

    new_files = []
    for move in moves:
        new_files += move.new_files
    verify_committable(project, new_files)
    for new in allowed.keys() - {move.pair for move in moves}:
        message = f"this page or its record cannot be read, so it did not follow {new.source}"
        outcome.failures.append(Problem(renames[new].target, 1, message, "`twinpage check` says why"))
    return moves


def _preview_updates(project: Project, updates: Iterable[Update]) -> Project:
    """Return the project as these updates leave it, without making them."""
    files = {}
    for update in updates:
        for change in update.changes:
            files[change.path] = change.after
    config = replace(project.config, pairs=project.layouts)
    return replace(project, tree=EditedTree(project.tree, files), config=config, known_pairs=None)


def _compare_pairs(
    project: Project, comparer: Comparer, pairs: Sequence[Pair], options: Options
) -> list[Comparison]:
    """Compare the pairs. With a base, leave out each missing translation that is not the branch's doing."""
    if not options.base:
        return [comparer.compare(pair) for pair in pairs]
    branch_comparer = BranchComparer(work_since(project, options.base), pairs)
    comparisons = []
    for pair in pairs:
        change = branch_comparer.change(pair)
        if change.left_behind or change.after.state != "missing":
            comparisons.append(change.after)
    return comparisons
