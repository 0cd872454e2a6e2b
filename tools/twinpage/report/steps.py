"""The steps of a gate, in each format."""

from collections.abc import Sequence

from click import style

from twinpage.check.result import Result, findings_of
from twinpage.findings import Place
from twinpage.landing.steps import Step, is_ready
from twinpage.markdown.escape import literal
from twinpage.project.config import CONFIG_FILE
from twinpage.report.github import annotation, finding_annotation
from twinpage.report.gitlab import quality_issue, quality_issues
from twinpage.report.machine import check_object, json_text
from twinpage.report.markdown import findings_markdown, table
from twinpage.report.text import findings_text
from twinpage.wording import one_line

_COLOURS = {"passed": "green", "warning": "yellow", "blocked": "red", "skipped": None}
_LEVELS = {"blocked": "error", "warning": "warning", "passed": "notice"}
_MOST_NOTES = 100


def steps_object(steps: Sequence[Step], results: Sequence[Result]) -> dict[str, object]:
    listed = [{"name": s.name, "status": s.status, "detail": "\n".join((s.detail, *s.notes))} for s in steps]
    return check_object(results) | {"ready": is_ready(steps), "steps": listed}


def steps_text(steps: Sequence[Step], results: Sequence[Result]) -> str:
    """The findings, then one line a step."""
    names = max(len(step.name) for step in steps)
    lines = []
    for step in steps:
        status = style(f"{step.status:<7}", fg=_COLOURS[step.status], dim=step.status == "skipped")
        lines.append(f"{status}  {step.name:<{names}}  {one_line(step.detail)}")
        lines += [" " * (names + 13) + one_line(note) for note in _notes(step)]
    return "\n\n".join([*findings_text(findings_of(results)), "\n".join(lines)])


def steps_markdown(steps: Sequence[Step], results: Sequence[Result]) -> str:
    rows = [(s.status, s.name, "<br>".join(map(literal, (s.detail, *_notes(s))))) for s in steps]
    return "\n\n".join([table(("Status", "Step", "Detail"), rows), *findings_markdown(findings_of(results))])


def steps_annotations(steps: Sequence[Step], results: Sequence[Result]) -> str:
    """What blocks comes first, since GitHub shows only ten annotations of a level for each step of a job."""
    lines = [
        annotation(level, "\n".join((step.detail, *_notes(step))), title=f"twinpage {step.name}")
        for status, level in _LEVELS.items()
        for step in steps
        if step.status == status
    ]
    findings = sorted(findings_of(results), key=lambda finding: finding.severity != "error")
    return "\n".join([*lines, *map(finding_annotation, findings)])


def steps_quality(steps: Sequence[Step], results: Sequence[Result]) -> str:
    """The findings, and each blocked step that none of them explains. GitLab wants a file for those too."""
    issues = quality_issues(results)
    explained = {result.pair.kind for result in results if result.findings}
    for step in steps:
        if step.status == "blocked" and step.name not in explained:
            text = "; ".join((step.detail, *_notes(step)))
            issues.append(quality_issue(step.name, "blocker", text, Place(CONFIG_FILE), step.name))
    return json_text(issues)


def _notes(step: Step) -> tuple[str, ...]:
    rest = len(step.notes) - _MOST_NOTES
    return (
        (*step.notes[:_MOST_NOTES], f"… and {rest:,} more; --format json has all") if rest > 1 else step.notes
    )
