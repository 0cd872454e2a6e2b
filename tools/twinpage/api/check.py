"""Checking pairs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from twinpage.api.opening import PathLike, Paths, select_from_root, use_project
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules
from twinpage.check.run import Progress, check_pairs
from twinpage.messages.findings import Severity
from twinpage.project.branch_work import work_since
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.report.results import Report, build_report


def check(root: PathLike, paths: Paths = (), base: str | None = None, *, meaning: bool = False) -> Report:
    """Report where a translation no longer matches its source. With `base`, only what is new since it.

    `meaning` turns that rule on. Its model must be on this machine already: nothing is downloaded.
    """
    with use_project(root) as project:
        if meaning:
            project = enable_meaning(project)
        pairs = select_from_root(project, paths)
        return build_report(check_project(project, pairs, base, batches=BatchOptions(required=meaning)))


def check_project(
    project: Project,
    pairs: Sequence[Pair],
    base: str | None,
    *,
    batches: BatchOptions,
    cached: bool = True,
    progress: Progress | None = None,
) -> list[PairResult]:
    """Check the pairs of an open project. With `base`, report only what the branch has brought in."""
    if not base:
        return check_pairs(project, pairs, cached=cached, progress=progress, batches=batches)
    from twinpage.check.baseline import check_branch  # a cached run without a base needs no parser

    work = work_since(project, base)
    batches = replace(batches, before=work.before, changes=work.changes)
    return check_branch(work, pairs, batches, cached, progress)


def filter_by_rule(results: Sequence[PairResult], rules: Collection[str]) -> Sequence[PairResult]:
    """Return the results with only the findings of these rules, or as they are if there is no rule."""
    if not rules:
        return results
    filtered = []
    for result in results:
        findings = tuple(finding for finding in result.findings if finding.rule in rules)
        older = tuple(finding for finding in result.older if finding.rule in rules)
        filtered.append(result._replace(findings=findings, older=older))
    return filtered


def enable_rules(project: Project, names: Iterable[str]) -> Project:
    """Return the project with these rules on. One that was off becomes a warning."""
    disabled = {name for name in names if not all_rules()[name].is_on(project.config)}
    if not disabled:
        return project
    return _set_severities(project, dict.fromkeys(sorted(disabled), "warning"))


def enable_meaning(project: Project) -> Project:
    """Return the project with the `meaning` rule on. It loads no rule, so a cached run stays quick."""
    severity = project.config.rules.get("meaning", "off")
    return _set_severities(project, {"meaning": "warning" if severity == "off" else severity})


def _set_severities(project: Project, severities: Mapping[str, Severity]) -> Project:
    config = replace(project.config, rules={**project.config.rules, **severities})
    return replace(project, config=config)
