"""Recording pairs as in sync."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from twinpage import findings
from twinpage.api.opening import PathLike, Paths, from_root, opened, waivable
from twinpage.check.acceptance import Acceptance, groups_at, groups_of, plan_acceptance
from twinpage.check.settled import remember
from twinpage.errors import TwinpageError
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.regex import lazy_regex
from twinpage.report.results import Finding, finding_of
from twinpage.store.changes import apply
from twinpage.sync.comparison import Comparer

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


@dataclass(frozen=True)
class AcceptReport:
    pairs: tuple[AcceptedPair, ...]


def accept(root: PathLike, paths: Paths, waive: Iterable[str] = ()) -> AcceptReport:
    """Record these pairs as in sync, and excuse today's findings of the rules in `waive`.

    A path that ends in `:LINE` names only the block on that line.
    """
    if not paths:
        raise TwinpageError("no path was named, so nothing was accepted", 'name "." to accept every pair')
    with opened(root) as project:
        return accept_paths(project, list(map(str, from_root(project, paths))), waivable(waive))


def accept_paths(project: Project, paths: Sequence[str], waive: Collection[str]) -> AcceptReport:
    """`paths` start at the current folder, and each may end in `:LINE`."""
    whole = []
    lines: dict[Pair, list[tuple[str, int]]] = {}
    for given in paths:
        if (match := _WITH_LINE.fullmatch(given)) and not os.path.lexists(given):
            path = project.page_at(match[1])
            for pair in project.pages.pairs_of(path):
                lines.setdefault(pair, []).append((path, int(match[2])))
        else:
            whole.append(given)
    pairs = project.select(whole) if whole else []
    lines = {pair: places for pair, places in lines.items() if pair not in pairs}
    pairs = [*pairs, *lines]
    comparer = Comparer(project)

    def plan(pair: Pair) -> Acceptance:
        comparison = comparer.compare(pair)
        named = (group for place in lines.get(pair, ()) for group in groups_at(comparison, *place))
        return plan_acceptance(project, comparison, waive, list(dict.fromkeys(named)) or None)

    complete = [pair for pair in pairs if {pair.source, pair.target} <= project.tree.paths]
    plans = {pair: plan(pair) for pair in complete or pairs}  # with nothing to accept, the first says why
    _write(project, plans.values())
    return AcceptReport(tuple(_outcome(pair, plans.get(pair)) for pair in pairs))


def accept_finding(
    project: Project, pair: Pair, finding: findings.Finding, waive: bool = False
) -> AcceptedPair:
    """Accept the blocks of one finding, or waive it, and leave the rest of the pair as it is."""
    comparison = Comparer(project).compare(pair)
    rules = waivable(finding.rule) if waive else ()
    plan = plan_acceptance(project, comparison, rules, groups_of(comparison, finding), finding)
    _write(project, [plan])
    return _outcome(pair, plan)


def _write(project: Project, plans: Collection[Acceptance]) -> None:
    changes = [change for plan in plans for change in plan.changes]
    project.verify_committable([change.path for change in changes])
    apply(project.root, changes)
    remember(project, (plan.settled for plan in plans))


def _outcome(pair: Pair, plan: Acceptance | None) -> AcceptedPair:
    if plan is None:
        return AcceptedPair(pair.source, pair.target, "skipped")
    state = "recorded" if plan.changes else "unchanged"
    waived, remaining = tuple(plan.waived.elements()), tuple(map(finding_of, plan.remaining))
    return AcceptedPair(pair.source, pair.target, state, plan.untranslated, waived, remaining)
