"""Findings as Markdown, for a job summary or a comment."""

from collections.abc import Iterable, Sequence

from twinpage.check.result import Result, findings_of
from twinpage.findings import Finding
from twinpage.markdown.escape import literal, prose
from twinpage.report.summary import capped, notes_of, summary


def check_markdown(results: Sequence[Result]) -> str:
    parts = (
        summary(results),
        *findings_markdown(findings_of(results)),
        *(f"Note: {prose(note)}" for note in notes_of(results)),
    )
    return "\n\n".join(["## twinpage check", *parts])


def findings_markdown(findings: Sequence[Finding]) -> list[str]:
    """A table and a count of what did not fit, or nothing."""
    shown, rest = capped(findings)
    rows = [
        (f.severity, f.rule, literal(f"{f.at.path}:{f.at.line}"), literal(f.message), literal(f.help))
        for f in shown
    ]
    parts = [table(("Severity", "Rule", "Where", "What", "Help"), rows) if rows else "", rest]
    return list(filter(None, parts))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
