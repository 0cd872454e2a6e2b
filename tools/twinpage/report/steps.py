"""The steps of a gate, in each format."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from click import style

from twinpage.check.result import Result, findings_of
from twinpage.report.github import annotation, finding_annotation
from twinpage.report.machine import check_object
from twinpage.report.markdown import findings_markdown, literal, table
from twinpage.report.terminal import one_line
from twinpage.report.text import findings_text

Status = Literal["passed", "warning", "blocked", "skipped"]

_COLOURS = {"passed": "green", "warning": "yellow", "blocked": "red", "skipped": None}
_LEVELS = {"passed": "notice", "warning": "warning", "blocked": "error"}
_MOST_NOTES = 100


class Step(NamedTuple):
    name: str
    status: Status
    detail: str
    """One line, which names the files concerned."""
    notes: tuple[str, ...] = ()
    """Lines that belong under it: a draft, the blocks to mirror, the next command."""


def is_ready(steps: Sequence[Step]) -> bool:
    return all(step.status != "blocked" for step in steps)


def verdict(steps: Sequence[Step], action: str = "land") -> str:
    if blocked := [step.name for step in steps if step.status == "blocked"]:
        return f"Not ready to {action}: blocked by {', '.join(blocked)}."
    warned = [step.name for step in steps if step.status == "warning"]
    return f"Ready to {action}{', with warnings from ' + ', '.join(warned) if warned else ''}."


def steps_object(steps: Sequence[Step], results: Sequence[Result]) -> dict[str, object]:
    listed = [{"name": s.name, "status": s.status, "detail": "\n".join((s.detail, *s.notes))} for s in steps]
    return check_object(results) | {
        "ready": is_ready(steps),
        "steps": listed,
        "description": None,
        "token": None,
    }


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
    lines = list(map(finding_annotation, findings_of(results)))
    for step in steps:
        if level := _LEVELS.get(step.status):
            lines.append(
                annotation(level, "\n".join((step.detail, *_notes(step))), title=f"twinpage {step.name}")
            )
    return "\n".join(lines)


def _notes(step: Step) -> tuple[str, ...]:
    rest = len(step.notes) - _MOST_NOTES
    return (
        (*step.notes[:_MOST_NOTES], f"… and {rest:,} more; --format json has all") if rest > 1 else step.notes
    )
