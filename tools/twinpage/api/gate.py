"""Judging a branch, as `land-pr --check` does."""

from dataclasses import dataclass

from twinpage.api.opening import PathLike, use_project
from twinpage.landing.gate import run_gate
from twinpage.landing.steps import is_ready
from twinpage.report.results import Report, build_report


@dataclass(frozen=True)
class Step:
    """One thing that the gate looked at, such as the changelog, and what it found."""

    name: str
    status: str
    detail: str


@dataclass(frozen=True)
class GateReport(Report):
    """The result of `gate`. Its pairs and findings are those that the branch touches."""

    ready: bool
    steps: tuple[Step, ...]

    @property
    def ok(self) -> bool:
        return self.ready


def gate(root: PathLike, base: str | None = None, no_changelog: str | None = None) -> GateReport:
    """Judge the branch that is checked out on the result of its merge. Nothing is changed."""
    with use_project(root) as project:
        outcome = run_gate(project, project.branch(base), no_changelog)
    report = build_report(outcome.results)
    steps = []
    for step in outcome.steps:
        detail = "\n".join([step.detail, *step.notes])
        steps.append(Step(step.name, step.status, detail))
    return GateReport(
        pairs=report.pairs,
        findings=report.findings,
        notes=report.notes,
        ready=is_ready(outcome.steps),
        steps=tuple(steps),
    )
