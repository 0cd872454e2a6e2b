"""Findings as Markdown, for a job summary or a comment."""

from collections.abc import Iterable, Sequence

from twinpage.check.result import PairResult
from twinpage.markdown.write.escape import code, literal, prose
from twinpage.report.causes import Cause
from twinpage.report.digest import DEFAULT_EXTENT, MOST_PLACES, Extent, build_digest
from twinpage.report.summary import list_notes, summarize

_MOST_CAUSES = 50


def format_check_markdown(results: Sequence[PairResult], extent: Extent = DEFAULT_EXTENT) -> str:
    """Return the report of `check`: a heading, the summary, a table of findings, and notes."""
    findings = format_findings_markdown(results, extent)
    notes = [f"Note: {prose(note)}" for note in list_notes(results)]
    return "\n\n".join(["## twinpage check", summarize(results), *findings, *notes])


def format_findings_markdown(results: Sequence[PairResult], extent: Extent) -> list[str]:
    """Return a table of the findings and then paragraphs that count what did not fit, if there are any."""
    digest = build_digest(results, _MOST_CAUSES, extent)
    parts = []
    if digest.shown:
        parts.append(table(("Severity", "Rule", "Where", "What", "Help"), map(_build_row, digest.shown)))
    parts += digest.count_the_rest()
    if digest.is_abridged and extent.command:
        parts.append(f"To see everything: {code(extent.command)}")
    return parts


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table. The cells are Markdown already, and only their bars are escaped."""
    lines = []
    for row in (header, ["---"] * len(header), *rows):
        cells = [cell.replace("|", "\\|") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _build_row(cause: Cause) -> tuple[str, ...]:
    first = cause[0].finding
    listed = cause[:MOST_PLACES]
    places = [literal(f"{first.at.path}:{first.at.line}")]
    places += [literal(occurrence.address) for occurrence in listed[1:]]
    if len(cause) > len(listed):
        places.append(f"and {len(cause) - len(listed):,} more")
    messages: dict[str, str] = {}
    for occurrence in listed:
        messages.setdefault(occurrence.words, literal(occurrence.finding.message))
    what = "<br>".join(messages.values())
    return first.severity, first.rule, "<br>".join(places), what, literal(first.help)
