"""Recording pairs as in sync."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.api.opening import PathLike, Paths, from_root, opened, waivable
from twinpage.check.acceptance import (
    Acceptance,
    find_groups_at,
    find_groups_of,
    plan_acceptance,
    plan_postponement,
)
from twinpage.check.settled import remember_synced
from twinpage.messages import findings
from twinpage.messages.errors import TwinpageError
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

_WITH_LINE = lazy_regex(r"(.+)[:：]([0-9]{1,9})")


@dataclass(frozen=True)
class AcceptedPair:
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
    pairs: tuple[AcceptedPair, ...]


_Places = dict[Pair, list[tuple[str, int]]]
"""The pairs that were named, each with its named lines. With no line, all of it was."""


class _Choice(NamedTuple):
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
    with opened(root) as project:
        named = [str(path) for path in from_root(project, paths)] if paths else []
        return accept_paths(project, named, waivable(waive), base, later)


def accept_paths(
    project: Project,
    paths: Sequence[str],
    waive: Collection[str],
    base: str | None = None,
    later: bool = False,
) -> AcceptReport:
    """`paths` start at the current folder, and each may end in `:LINE`."""
    if not (paths or base or later):
        help = 'name "." to accept every pair, or give a base to accept what this branch changed'
        raise TwinpageError("no path was named, so nothing was accepted", help)
    if later and waive:
        raise TwinpageError(
            "a finding cannot be waived for later", "run --waive and --later one after the other"
        )
    places = _places(project, paths)
    if base or not paths:
        chosen = _changed_on_branch(project, places, base, waive)
    else:
        chosen = _named(project, places)
    plans = {}
    # A page that lacks its twin is passed over. If all do, the first says why.
    possible = [each for each in chosen if _has_files(project, each.comparison.pair, later)]
    for comparison, groups in possible or chosen:
        if later:
            plans[comparison.pair] = plan_postponement(comparison, groups)
        else:
            plans[comparison.pair] = plan_acceptance(project, comparison, waive, groups, is_unread=bool(base))
    _write(project, plans)
    return AcceptReport(
        tuple(_outcome(each.comparison.pair, plans.get(each.comparison.pair)) for each in chosen)
    )


def _places(project: Project, paths: Sequence[str]) -> _Places:
    whole = []
    lines: _Places = {}
    for given in paths:
        if (match := _WITH_LINE.fullmatch(given)) and not os.path.lexists(given):
            path = select_page(project, match[1])
            for pair in project.pages.pairs_of(path):
                lines.setdefault(pair, []).append((path, int(match[2])))
        else:
            whole.append(given)
    places: _Places = {pair: [] for pair in (select_pairs(project, whole) if whole or not paths else ())}
    return places | {pair: named for pair, named in lines.items() if pair not in places}


def _named(project: Project, places: _Places) -> list[_Choice]:
    comparisons = compare_pairs(project, places)
    return [_Choice(each, _groups_on(each, places[each.pair]) or None) for each in comparisons]


def _changed_on_branch(
    project: Project, places: _Places, base: str | None, waive: Collection[str]
) -> list[_Choice]:
    """Choose what the branch left out of sync. To waive findings, any group that it changed will do."""
    comparer = BranchComparer.of_touched(work_since(project, base), places)
    chosen = []
    for pair in comparer.pairs:
        change = comparer.change(pair)
        after, groups = change.after, change.left_behind
        if waive and after.touched:
            groups += [each for each in after.verdicts if not after.touched.isdisjoint(each.blocks)]
        if groups and places[pair]:
            named = _groups_on(after, places[pair])
            groups = [each for each in groups if each in named]
        if after.lacks_first_record:
            chosen.append(_Choice(after, None))
        elif groups or after.problem:
            chosen.append(_Choice(after, list(dict.fromkeys(groups))))
    return chosen


def _groups_on(comparison: Comparison, lines: Sequence[tuple[str, int]]) -> list[Verdict]:
    return list(dict.fromkeys(group for line in lines for group in find_groups_at(comparison, *line)))


def _has_files(project: Project, pair: Pair, later: bool) -> bool:
    return pair.source in project.tree.paths and (later or pair.target in project.tree.paths)


def accept_finding(
    project: Project, pair: Pair, finding: findings.RuleFinding, waive: bool = False
) -> AcceptedPair:
    """Accept the blocks of one finding, or waive it, and leave the rest of the pair as it is."""
    comparison = Comparer(project).compare(pair)
    rules = waivable(finding.rule) if waive else ()
    plan = plan_acceptance(project, comparison, rules, find_groups_of(comparison, finding), finding)
    _write(project, {pair: plan})
    return _outcome(pair, plan)


def accept_group(project: Project, comparison: Comparison, group: Verdict) -> list[FileChange]:
    """Accept one group as reviewed, and return the changes that were made."""
    plan = plan_acceptance(project, comparison, only=[group])
    _write(project, {comparison.pair: plan})
    return plan.changes


def _write(project: Project, plans: Mapping[Pair, Acceptance]) -> None:
    changes = [change for plan in plans.values() for change in plan.changes]
    verify_committable(project, [change.path for change in changes])
    apply(project.root, changes)
    inputs = Inputs(project)
    for plan in plans.values():
        for path, data in plan.files.items():
            inputs.assume(path, data)
    remember_synced(project, inputs, {pair: False for pair, plan in plans.items() if plan.files})


def _outcome(pair: Pair, plan: Acceptance | None) -> AcceptedPair:
    if plan is None:
        return AcceptedPair(pair.source, pair.target, "skipped")
    state = "recorded" if plan.changes else "unchanged"
    waived, remaining = tuple(plan.waived.elements()), tuple(map(to_public_finding, plan.remaining))
    return AcceptedPair(pair.source, pair.target, state, plan.untranslated, waived, remaining, plan.postponed)
