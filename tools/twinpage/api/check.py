"""Checking pairs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from twinpage.api.opening import PathLike, Paths, opened, selected
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules
from twinpage.check.run import Progress, check_pairs
from twinpage.messages.findings import RuleFinding, Severity
from twinpage.project.branch_work import work_since
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.report.results import Report, build_report

_WARNING: Severity = "warning"


def check(root: PathLike, paths: Paths = (), base: str | None = None, *, meaning: bool = False) -> Report:
    """Report where a translation no longer matches its source. With `base`, only what is new since it.

    `meaning` turns that rule on. Its model must be on this machine already: nothing is downloaded.
    """
    with opened(root) as project:
        project, batches = with_meaning(project) if meaning else project, BatchOptions(required=meaning)
        return build_report(check_project(project, selected(project, paths), base, batches=batches))


def check_project(
    project: Project,
    pairs: Sequence[Pair],
    base: str | None,
    *,
    cached: bool = True,
    progress: Progress | None = None,
    batches: BatchOptions | None = None,
) -> list[PairResult]:
    batches = batches or BatchOptions()
    if not base:
        return check_pairs(project, pairs, cached=cached, progress=progress, batches=batches)
    from twinpage.check.baseline import check_branch  # a cached run without a base needs no parser

    work = work_since(project, base)
    return check_branch(
        work, pairs, replace(batches, before=work.before, changes=work.changes), cached, progress
    )


def with_meaning(project: Project) -> Project:
    """The project with the `meaning` rule on. Unlike `with_rules_on` it loads no rule, for a cached run."""
    level = project.config.rules.get("meaning", "off")
    rules = {**project.config.rules, "meaning": _WARNING if level == "off" else level}
    return replace(project, config=replace(project.config, rules=rules))


def of_rules(results: Sequence[PairResult], rules: Collection[str]) -> Sequence[PairResult]:
    """The results with the findings of these rules alone. With none, as they are."""

    def kept(findings: Iterable[RuleFinding]) -> tuple[RuleFinding, ...]:
        return tuple(finding for finding in findings if finding.rule in rules)

    return (
        [each._replace(findings=kept(each.findings), older=kept(each.older)) for each in results]
        if rules
        else results
    )


def with_rules_on(project: Project, names: Iterable[str]) -> Project:
    """The project with these rules turned on. One that is off comes on as a warning."""
    off = {name for name in names if not all_rules()[name].is_on(project.config)}
    rules = {**project.config.rules, **dict.fromkeys(sorted(off), _WARNING)}
    return replace(project, config=replace(project.config, rules=rules)) if off else project
