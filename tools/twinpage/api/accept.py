"""Recording pairs as in sync."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.api.opening import PathLike, Paths, resolve_from_root, use_project, validate_waivers
from twinpage.check.acceptance import (
    Acceptance,
    find_groups_at,
    find_groups_of,
    plan_acceptance,
    plan_postponement,
)
from twinpage.check.settled import remember_synced
from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import RuleFinding
from twinpage.project.branch_work import work_since
from twinpage.project.guards import verify_committable
from twinpage.project.inputs import Inputs
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_page, select_pairs
from twinpage.report.results import Finding, to_public_finding
from twinpage.runtime.regex import lazy_regex
from twinpage.store.changes import FileChange, apply
from twinpage.sync.branch import BranchComparer
from twinpage.sync.comparison import Comparer, Comparison, compare_pairs
from twinpage.sync.verdicts import Verdict

_PATH_WITH_LINE = lazy_regex(r"(?P<path>.+)[:：](?P<line>[0-9]{1,9})")


@dataclass(frozen=True)
class AcceptedPair:
    """What `accept` did to one pair."""

    source: str
    target: str
    state: str
    """`recorded`, `unchanged` if its record already said this, or `skipped` if one side is missing."""
    stale: int = 0
    """How many stale blocks were accepted with no change to their translation."""
    waived: tuple[str, ...] = ()
    """The rule of each finding that was waived."""
    findings: tuple[Finding, ...] = ()
    """What `check` still finds."""
    debt: int = 0
    """How many blocks were recorded as debt."""


@dataclass(frozen=True)
class AcceptReport:
    """The result of `accept`."""

    pairs: tuple[AcceptedPair, ...]


_NamedLines = dict[Pair, list[tuple[str, int]]]
"""For each pair that the user named, the path and number of each named line. A whole pair has no lines."""


class _Selection(NamedTuple):
    """What to accept of one pair."""

    comparison: Comparison
    groups: Sequence[Verdict] | None
    """None for the whole pair."""


def accept(
    root: PathLike,
    paths: Paths = (),
    waive: Iterable[str] = (),
    *,
    base: str | None = None,
    later: bool = False,
) -> AcceptReport:
    """Record these pairs as in sync and reviewed, and excuse today's findings of the rules in `waive`.

    A path that ends in `:LINE` names only the block on that line. `base` picks the blocks that the branch has
    put out of sync. With `later` they are recorded as debt; with no path, those of the branch.
    """
    with use_project(root) as project:
        absolute_paths = resolve_from_root(project, paths or ())
        rules = validate_waivers(waive)
        return accept_paths(project, list(map(str, absolute_paths)), rules, base=base, later=later)


def accept_paths(
    project: Project, paths: Sequence[str], waive: Collection[str], *, base: str | None, later: bool
) -> AcceptReport:
    """Do what `accept` does, for paths that start at the current folder. Each may end in `:LINE`."""
    if not (paths or base or later):
        help = 'name "." to accept every pair, or give a base to accept what this branch changed'
        raise TwinpageError("no path was named, so nothing was accepted", help)
    if later and waive:
        help = "run --waive and --later one after the other"
        raise TwinpageError("a finding cannot be waived for later", help)
    named_lines = _parse_paths(project, paths)
    if paths and not base:
        selections = _select_named(project, named_lines)
    else:
        selections = _select_on_branch(project, named_lines, base, is_waiving=bool(waive))
    # A page that lacks its twin is passed over. If all do, planning the first raises an error that says why.
    complete = [chosen for chosen in selections if _has_files(project, chosen.comparison.pair, later)]
    plans = {}
    for comparison, groups in complete or selections:
        if later:
            plans[comparison.pair] = plan_postponement(comparison, groups)
        else:
            plans[comparison.pair] = plan_acceptance(project, comparison, waive, groups, is_unread=bool(base))
    _write_records(project, plans)
    pairs = [selection.comparison.pair for selection in selections]
    return AcceptReport(tuple(_describe(pair, plans.get(pair)) for pair in pairs))


def accept_finding(project: Project, pair: Pair, finding: RuleFinding, *, waive: bool) -> None:
    """Accept the blocks of one finding, or waive it, and leave the rest of the pair as it is."""
    comparison = Comparer(project).compare(pair)
    rules = validate_waivers(finding.rule) if waive else ()
    plan = plan_acceptance(project, comparison, rules, find_groups_of(comparison, finding), finding)
    _write_records(project, {pair: plan})


def accept_group(project: Project, comparison: Comparison, group: Verdict) -> list[FileChange]:
    """Accept one group as reviewed, and return the changes that were made."""
    plan = plan_acceptance(project, comparison, only=[group])
    _write_records(project, {comparison.pair: plan})
    return plan.changes


def _parse_paths(project: Project, paths: Sequence[str]) -> _NamedLines:
    """Return the pairs and lines that the paths name. No path at all names every pair."""
    whole_paths = []
    single_lines: _NamedLines = {}
    for argument in paths:
        match = _PATH_WITH_LINE.fullmatch(argument)
        if not match or os.path.lexists(argument):  # a file's own name may end in a colon and a number
            whole_paths.append(argument)
            continue
        path = select_page(project, match["path"])
        for pair in project.pages.pairs_of(path):
            single_lines.setdefault(pair, []).append((path, int(match["line"])))
    named_lines: _NamedLines = {}
    if whole_paths or not paths:
        named_lines = {pair: [] for pair in select_pairs(project, whole_paths)}
    for pair, lines in single_lines.items():
        named_lines.setdefault(pair, lines)  # a pair that was also named whole stays whole
    return named_lines


def _select_named(project: Project, named_lines: _NamedLines) -> list[_Selection]:
    selections = []
    for comparison in compare_pairs(project, named_lines):
        groups = _find_groups_on_lines(comparison, named_lines[comparison.pair])
        selections.append(_Selection(comparison, groups or None))
    return selections


def _select_on_branch(
    project: Project, named_lines: _NamedLines, base: str | None, *, is_waiving: bool
) -> list[_Selection]:
    """Select what the branch left out of sync. To waive findings, any group that it changed will do."""
    comparer = BranchComparer.of_touched(work_since(project, base), named_lines)
    selections = []
    for pair in comparer.pairs:
        change = comparer.change(pair)
        comparison = change.after
        groups = list(change.left_behind)
        if is_waiving and (touched := comparison.touched):
            groups += [group for group in comparison.verdicts if not touched.isdisjoint(group.blocks)]
        if groups and named_lines[pair]:
            named_groups = _find_groups_on_lines(comparison, named_lines[pair])
            groups = [group for group in groups if group in named_groups]
        if comparison.lacks_first_record:
            selections.append(_Selection(comparison, None))
        elif groups or comparison.problem:
            selections.append(_Selection(comparison, list(dict.fromkeys(groups))))
    return selections


def _find_groups_on_lines(comparison: Comparison, lines: Sequence[tuple[str, int]]) -> list[Verdict]:
    groups: list[Verdict] = []
    for path, line in lines:
        groups += find_groups_at(comparison, path, line)
    return list(dict.fromkeys(groups))


def _has_files(project: Project, pair: Pair, later: bool) -> bool:
    """Return whether a pair has the files that it takes. Debt can be recorded without a target."""
    return pair.source in project.tree.paths and (later or pair.target in project.tree.paths)


def _write_records(project: Project, plans: Mapping[Pair, Acceptance]) -> None:
    """Apply the plans, and tell the cache that their pairs are in sync."""
    changes: list[FileChange] = []
    for plan in plans.values():
        changes += plan.changes
    verify_committable(project, [change.path for change in changes])
    apply(project.root, changes)
    inputs = Inputs(project)
    for plan in plans.values():
        for path, data in plan.files.items():
            inputs.assume(path, data)
    used_history = {pair: False for pair, plan in plans.items() if plan.files}  # the new records suffice
    remember_synced(project, inputs, used_history)


def _describe(pair: Pair, plan: Acceptance | None) -> AcceptedPair:
    if plan is None:
        return AcceptedPair(pair.source, pair.target, "skipped")
    return AcceptedPair(
        source=pair.source,
        target=pair.target,
        state="recorded" if plan.changes else "unchanged",
        stale=plan.untranslated,
        waived=tuple(plan.waived.elements()),
        findings=tuple(map(to_public_finding, plan.remaining)),
        debt=plan.postponed,
    )
