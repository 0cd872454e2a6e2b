"""Findings as Markdown, for a job summary or a comment."""

from collections.abc import Iterable, Sequence

from twinpage.check.result import PairResult
from twinpage.markdown.write.escape import code, literal, prose
from twinpage.report.causes import Cause
from twinpage.report.digest import MOST_PLACES, USUAL, Extent, digest_of
from twinpage.report.summary import notes_of, summarize

_MOST_CAUSES = 50


def format_check_markdown(results: Sequence[PairResult], extent: Extent = USUAL) -> str:
    parts = (
        summarize(results),
        *findings_markdown(results, extent),
        *(f"Note: {prose(note)}" for note in notes_of(results)),
    )
    return "\n\n".join(["## twinpage check", *parts])


def findings_markdown(results: Sequence[PairResult], extent: Extent) -> list[str]:
    """A table and a count of what did not fit, or nothing."""
    digest = digest_of(results, _MOST_CAUSES, extent)
    rows = list(map(_row, digest.shown))
    parts = [table(("Severity", "Rule", "Where", "What", "Help"), rows)] if rows else []
    help = [f"To see everything: {code(extent.command)}"] if digest.is_abridged and extent.command else []
    return [*parts, *digest.sums, *help]


def _row(cause: Cause) -> tuple[str, ...]:
    first, listed = cause[0].finding, cause[:MOST_PLACES]
    places = [literal(f"{first.at.path}:{first.at.line}"), *(literal(each.address) for each in listed[1:])]
    if len(cause) > len(listed):
        places.append(f"and {len(cause) - len(listed):,} more")
    messages = {each.words: literal(each.finding.message) for each in reversed(listed)}
    what = "<br>".join(messages[words] for words in dict.fromkeys(each.words for each in listed))
    return first.severity, first.rule, "<br>".join(places), what, literal(first.help)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
