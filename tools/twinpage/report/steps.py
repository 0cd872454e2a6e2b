"""The steps of a gate, in each format."""

from collections.abc import Sequence

from click import style

from twinpage.check.result import PairResult
from twinpage.landing.steps import GateStep, is_ready
from twinpage.markdown.write.escape import literal
from twinpage.messages.findings import Place
from twinpage.messages.wording import one_line
from twinpage.project.config import CONFIG_FILE
from twinpage.report.causes import sort_for_reading
from twinpage.report.digest import DEFAULT_EXTENT, Extent, build_digest
from twinpage.report.github import format_annotation, format_finding_annotation
from twinpage.report.gitlab import build_quality_issue, build_quality_issues
from twinpage.report.machine import build_check_object, format_json
from twinpage.report.markdown import format_findings_markdown, table
from twinpage.report.text import format_cause, format_cause_briefly, format_hint_lines

_COLOURS = {"passed": "green", "warning": "yellow", "blocked": "red", "skipped": None}
_ANNOTATION_LEVELS = {"blocked": "error", "warning": "warning", "passed": "notice"}
_STATUS_WIDTH = len("blocked")
_GAP = "  "
_MOST_CAUSES = 6
_MOST_NOTES = 100

# A report for a terminal that is longer than a screen is cut down to these.
_SCREEN_LINES = 40
_NOTES_OF_ALL_STEPS = 10
_FEWEST_NOTES_OF_A_STEP = 2


def build_steps_object(steps: Sequence[GateStep], results: Sequence[PairResult]) -> dict[str, object]:
    """Return the JSON object of `check`, with the steps and whether they are all ready."""
    step_objects = []
    for step in steps:
        detail = "\n".join((step.detail, *step.notes))
        step_objects.append({"name": step.name, "status": step.status, "detail": detail})
    return build_check_object(results) | {"ready": is_ready(steps), "steps": step_objects}


def format_steps_text(
    steps: Sequence[GateStep], results: Sequence[PairResult], extent: Extent = DEFAULT_EXTENT
) -> str:
    """Show the findings, and then each step that applies. What would overflow a screen is abridged."""
    steps = [step for step in steps if step.applies or extent.whole]
    digest = build_digest(results, _MOST_CAUSES, extent)
    findings = [format_cause(cause) for cause in digest.shown]
    step_lines = _format_step_lines(steps, most_notes=None)
    overflows = not extent.whole and "\n\n".join(findings).count("\n") + len(step_lines) > _SCREEN_LINES
    if overflows:
        findings[1:] = ["\n".join(map(format_cause_briefly, digest.shown[1:]))]
        step_lines = _format_step_lines(steps, most_notes=_count_notes_that_fit(steps))
    paragraphs = [*findings, "\n".join(digest.count_the_rest()), "\n".join(step_lines)]
    if overflows or digest.is_abridged:
        paragraphs += format_hint_lines(extent)
    return "\n\n".join(filter(None, paragraphs))


def format_steps_markdown(
    steps: Sequence[GateStep], results: Sequence[PairResult], extent: Extent = DEFAULT_EXTENT
) -> str:
    """Return a table of the steps that apply, and then one of the findings."""
    rows = []
    for step in steps:
        if step.applies or extent.whole:
            notes = step.notes if extent.whole else _abridge_notes(step)
            rows.append((step.status, step.name, "<br>".join(map(literal, (step.detail, *notes)))))
    return "\n\n".join(
        [table(("Status", "Step", "Detail"), rows), *format_findings_markdown(results, extent)]
    )


def format_steps_annotations(steps: Sequence[GateStep], results: Sequence[PairResult]) -> str:
    """Return GitHub Actions annotations for the steps, and then for the findings.

    What blocks comes first, since GitHub shows only ten annotations of a level for each step of a job.
    """
    lines = []
    for status, level in _ANNOTATION_LEVELS.items():
        for step in steps:
            if step.status == status:
                text = "\n".join((step.detail, *_abridge_notes(step)))
                lines.append(format_annotation(level, text, title=f"twinpage {step.name}"))
    lines += map(format_finding_annotation, sort_for_reading(results))
    return "\n".join(lines)


def format_steps_quality(steps: Sequence[GateStep], results: Sequence[PairResult]) -> str:
    """Return GitLab's Code Quality report: the findings, and each blocked step that none of them explains."""
    issues = build_quality_issues(results)
    explained = {result.pair.kind for result in results if result.findings}
    for step in steps:
        if step.status == "blocked" and step.name not in explained:
            text = "; ".join((step.detail, *_abridge_notes(step)))
            place = Place(CONFIG_FILE)  # GitLab wants a file for every issue.
            issues.append(build_quality_issue(step.name, "blocker", text, place, identity=step.name))
    return format_json(issues)


def _format_step_lines(steps: Sequence[GateStep], most_notes: int | None) -> list[str]:
    """Lay the steps out in columns of status, name and detail, with each note indented under its detail."""
    name_width = max((len(step.name) for step in steps), default=0)
    note_indent = " " * (_STATUS_WIDTH + name_width) + 3 * _GAP
    lines = []
    for step in steps:
        status = style(
            step.status.ljust(_STATUS_WIDTH), fg=_COLOURS[step.status], dim=step.status == "skipped"
        )
        lines.append(_GAP.join([status, step.name.ljust(name_width), one_line(step.detail)]))
        notes = step.notes if most_notes is None else _abridge_notes(step, most_notes)
        lines += [note_indent + one_line(note) for note in notes]
    return lines


def _count_notes_that_fit(steps: Sequence[GateStep]) -> int:
    """Return how many notes each step may show, if the steps with the most give way first."""
    for most in range(_NOTES_OF_ALL_STEPS, _FEWEST_NOTES_OF_A_STEP, -1):
        if sum(len(_abridge_notes(step, most)) for step in steps) <= _NOTES_OF_ALL_STEPS:
            return most
    return _FEWEST_NOTES_OF_A_STEP


def _abridge_notes(step: GateStep, most: int = _MOST_NOTES) -> tuple[str, ...]:
    rest = len(step.notes) - most
    if rest <= 1:  # The line that counts the rest would take as much room.
        return step.notes
    return (*step.notes[:most], f"… and {rest:,} more")
