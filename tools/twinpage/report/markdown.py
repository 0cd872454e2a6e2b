"""Findings as Markdown, for a job summary or a comment."""

import re
from collections.abc import Iterable, Sequence

from twinpage.check.result import Result, findings_of
from twinpage.findings import Finding
from twinpage.report.summary import capped, summary
from twinpage.report.terminal import one_line


def check_markdown(results: Sequence[Result]) -> str:
    return "\n\n".join(["## twinpage check", summary(results), *findings_markdown(findings_of(results))])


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


def literal(text: str) -> str:
    """A code span: the only place where a forge reads no mention, link or HTML into someone's text."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " if "`" in text else ""
    return f"{ticks}{space}{one_line(text)}{space}{ticks}" if text else ""
