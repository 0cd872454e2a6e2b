"""Findings as a compiler prints them, with both sides in view."""

from collections.abc import Iterator, Sequence

from click import style

from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.messages.wording import clip, count, one_line, width
from twinpage.report.causes import Cause
from twinpage.report.digest import DEFAULT_EXTENT, MOST_PLACES, Extent, build_digest
from twinpage.report.summary import list_notes, summarize

_COLOURS = {"error": "red", "warning": "yellow"}
_COLUMNS = 100
_LEAD_IN = _COLUMNS // 4
"""The characters that are kept before a mark, when the start of a long line is cut to show it."""
_MOST_CAUSES = 10
_INDENT = " " * 6


def format_check_text(results: Sequence[PairResult], extent: Extent = DEFAULT_EXTENT) -> str:
    """Return the report of `check` for a terminal: the findings, what was left out, notes and a summary."""
    digest = build_digest(results, _MOST_CAUSES, extent)
    paragraphs = [format_cause(cause) for cause in digest.shown]
    if digest.is_abridged:
        paragraphs.append("\n".join([*digest.count_the_rest(), *format_hint_lines(extent)]))
    paragraphs += [f"note: {one_line(note)}" for note in list_notes(results)]
    paragraphs.append(summarize(results))
    return "\n\n".join(filter(None, paragraphs))


def format_hint_lines(extent: Extent) -> list[str]:
    """Return the line that says how to see what was left out, if there is a way."""
    return [f"To see everything: {one_line(extent.command)}"] if extent.command else []


def format_cause(cause: Cause) -> str:
    """Show a cause's first finding in full, and say where else the same is found."""
    first = cause[0]
    *lines, help = format_finding_lines(first.finding)
    also = f"  {style('also', fg='blue')}:"
    for occurrence in cause[1:MOST_PLACES]:
        text = occurrence.address
        if occurrence.words != first.words:
            text += f": {clip(occurrence.finding.message, _COLUMNS)}"
        lines.append(f"{also} {one_line(text)}")
    if rest := cause[MOST_PLACES:]:
        pages = count(len({occurrence.pair for occurrence in rest}), "page")
        lines.append(f"{also} {len(rest):,} more, in {pages}")
    return "\n".join([*lines, help])


def format_cause_briefly(cause: Cause) -> str:
    """Show a cause in one line, without the texts and the help."""
    finding = cause[0].finding
    text = f"{finding.at.path}:{finding.at.line}: {clip(finding.message, _COLUMNS)}"
    if len(cause) > 1:
        text += f" (and {len(cause) - 1:,} like it)"
    return f"{_format_label(finding)}: {one_line(text)}"


def format_finding_lines(finding: RuleFinding) -> Iterator[str]:
    """Yield the message, each side's place and text, and last the help."""
    colour = _COLOURS[finding.severity]
    yield f"{_format_label(finding)}: {style(one_line(finding.message), bold=True)}"
    for arrow, place in (("-->", finding.at), (":::", finding.related)):
        if place:
            yield format_place_line(arrow, place.path, place.line)
            yield from _format_excerpt(place, colour)
    yield f"  {style('help', fg='cyan')}: {one_line(finding.help)}"


def format_place_line(arrow: str, path: str, line: int) -> str:
    """Return the line that names one side's file and line, such as `--> docs/en/cache.md:12`."""
    return f"  {style(arrow, fg='blue')} {one_line(path)}:{line}"


def _format_label(finding: RuleFinding) -> str:
    return style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)


def _format_excerpt(place: Place, colour: str) -> Iterator[str]:
    """Yield a place's text, and under it the carets for its mark."""
    text = one_line(place.excerpt)
    mark = one_line(place.mark)
    mark_start = text.find(mark) if mark else -1
    if mark_start > _LEAD_IN and width(text[: mark_start + len(mark)]) >= _COLUMNS:
        text = f"…{text[mark_start - _LEAD_IN :]}"
        mark_start = len("…") + _LEAD_IN
    if text:
        yield _INDENT + clip(text, _COLUMNS)
    if mark_start >= 0:
        column = width(text[:mark_start])
        carets = "^" * min(width(mark), _COLUMNS - column)
        yield _INDENT + " " * column + style(carets, fg=colour, bold=True)
