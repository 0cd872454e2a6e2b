"""The steps of a gate, in each format."""

from collections.abc import Sequence

from click import style

from twinpage.check.result import PairResult
from twinpage.landing.steps import GateStep, is_ready
from twinpage.markdown.write.escape import literal
from twinpage.messages.findings import Place
from twinpage.messages.wording import one_line
from twinpage.project.config import CONFIG_FILE
from twinpage.report.causes import in_reading_order
from twinpage.report.digest import USUAL, Extent, digest_of
from twinpage.report.github import annotation, finding_annotation
from twinpage.report.gitlab import quality_issue, quality_issues
from twinpage.report.machine import build_check_object, format_json
from twinpage.report.markdown import findings_markdown, table
from twinpage.report.text import cause_line, cause_lines, help_lines

_COLOURS = {"passed": "green", "warning": "yellow", "blocked": "red", "skipped": None}
_LEVELS = {"blocked": "error", "warning": "warning", "passed": "notice"}
_MOST_NOTES = 100
_SCREEN = 40  # lines
_MOST_CAUSES, _ROOM_FOR_NOTES, _FEWEST_NOTES = 6, 10, 2


def build_steps_object(steps: Sequence[GateStep], results: Sequence[PairResult]) -> dict[str, object]:
    listed = [{"name": s.name, "status": s.status, "detail": "\n".join((s.detail, *s.notes))} for s in steps]
    return build_check_object(results) | {"ready": is_ready(steps), "steps": listed}


def format_steps_text(
    steps: Sequence[GateStep], results: Sequence[PairResult], extent: Extent = USUAL
) -> str:
    """The findings, then one line for each step that applies. What would overflow a screen is abridged."""
    steps = [step for step in steps if step.applies or extent.whole]
    digest = digest_of(results, _MOST_CAUSES, extent)
    findings = ["\n".join(cause_lines(cause)) for cause in digest.shown]
    lines = _step_lines(steps, most_notes=None)
    is_abridged = digest.is_abridged
    if not extent.whole and "\n\n".join(findings).count("\n") + len(lines) > _SCREEN:
        findings[1:] = ["\n".join(map(cause_line, digest.shown[1:]))]
        lines = _step_lines(steps, _notes_that_fit(steps))
        is_abridged = True
    parts = [
        *findings,
        "\n".join(digest.sums),
        "\n".join(lines),
        *(help_lines(extent) if is_abridged else ()),
    ]
    return "\n\n".join(filter(None, parts))


def format_steps_markdown(
    steps: Sequence[GateStep], results: Sequence[PairResult], extent: Extent = USUAL
) -> str:
    rows = []
    for step in steps:
        if step.applies or extent.whole:
            notes = step.notes if extent.whole else _notes(step)
            rows.append((step.status, step.name, "<br>".join(map(literal, (step.detail, *notes)))))
    return "\n\n".join([table(("Status", "Step", "Detail"), rows), *findings_markdown(results, extent)])


def format_steps_annotations(steps: Sequence[GateStep], results: Sequence[PairResult]) -> str:
    """What blocks comes first, since GitHub shows only ten annotations of a level for each step of a job."""
    lines = [
        annotation(level, "\n".join((step.detail, *_notes(step))), title=f"twinpage {step.name}")
        for status, level in _LEVELS.items()
        for step in steps
        if step.status == status
    ]
    findings = in_reading_order(results)
    return "\n".join([*lines, *map(finding_annotation, findings)])


def format_steps_quality(steps: Sequence[GateStep], results: Sequence[PairResult]) -> str:
    """The findings, and each blocked step that none of them explains. GitLab wants a file for those too."""
    issues = quality_issues(results)
    explained = {result.pair.kind for result in results if result.findings}
    for step in steps:
        if step.status == "blocked" and step.name not in explained:
            text = "; ".join((step.detail, *_notes(step)))
            issues.append(quality_issue(step.name, "blocker", text, Place(CONFIG_FILE), step.name))
    return format_json(issues)


def _step_lines(steps: Sequence[GateStep], most_notes: int | None) -> list[str]:
    names = max((len(step.name) for step in steps), default=0)
    lines = []
    for step in steps:
        status = style(f"{step.status:<7}", fg=_COLOURS[step.status], dim=step.status == "skipped")
        lines.append(f"{status}  {step.name:<{names}}  {one_line(step.detail)}")
        notes = step.notes if most_notes is None else _notes(step, most_notes)
        lines += [" " * (names + 13) + one_line(note) for note in notes]
    return lines


def _notes_that_fit(steps: Sequence[GateStep]) -> int:
    """How many notes each step may show, if the steps with the most give way first."""
    most = _ROOM_FOR_NOTES
    while most > _FEWEST_NOTES and sum(len(_notes(step, most)) for step in steps) > _ROOM_FOR_NOTES:
        most -= 1
    return most


def _notes(step: GateStep, most: int = _MOST_NOTES) -> tuple[str, ...]:
    rest = len(step.notes) - most
    return (*step.notes[:most], f"… and {rest:,} more") if rest > 1 else step.notes
