"""Findings as a compiler prints them, with both sides in view."""

from collections.abc import Iterator, Sequence

from click import style

from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.messages.wording import clip, count, one_line, width
from twinpage.report.causes import Cause
from twinpage.report.digest import MOST_PLACES, USUAL, Extent, digest_of
from twinpage.report.summary import notes_of, summarize

_COLOURS = {"error": "red", "warning": "yellow"}
_COLUMNS = 100
_MOST_CAUSES = 10
_INDENT = " " * 6


def format_check_text(results: Sequence[PairResult], extent: Extent = USUAL) -> str:
    digest = digest_of(results, _MOST_CAUSES, extent)
    findings = ("\n".join(cause_lines(cause)) for cause in digest.shown)
    remarks = [f"note: {one_line(note)}" for note in notes_of(results)]
    rest = [*digest.sums, *help_lines(extent)] if digest.is_abridged else []
    return "\n\n".join(filter(None, [*findings, "\n".join(rest), *remarks, summarize(results)]))


def help_lines(extent: Extent) -> list[str]:
    """Say how to see what was left out, if there is a way."""
    return [f"To see everything: {one_line(extent.command)}"] if extent.command else []


def cause_lines(cause: Cause) -> Iterator[str]:
    """The first finding in full, and where else the same is found."""
    first = cause[0]
    *lines, help = format_finding_lines(first.finding)
    yield from lines
    for other in cause[1:MOST_PLACES]:
        message = "" if other.words == first.words else f": {clip(other.finding.message, _COLUMNS)}"
        yield f"  {style('also', fg='blue')}: {one_line(other.address + message)}"
    if rest := cause[MOST_PLACES:]:
        pages = count(len({other.pair for other in rest}), "page")
        yield f"  {style('also', fg='blue')}: {len(rest):,} more, in {pages}"
    yield help


def cause_line(cause: Cause) -> str:
    """The same in one line, without the texts and the help."""
    finding = cause[0].finding
    others = f" (and {len(cause) - 1:,} like it)" if len(cause) > 1 else ""
    text = f"{finding.at.path}:{finding.at.line}: {clip(finding.message, _COLUMNS)}{others}"
    return f"{_label(finding)}: {one_line(text)}"


def format_finding_lines(finding: RuleFinding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    yield f"{_label(finding)}: {style(one_line(finding.message), bold=True)}"
    for arrow, place in (("-->", finding.at), (":::", finding.related)):
        if place:
            yield f"  {style(arrow, fg='blue')} {one_line(place.path)}:{place.line}"
            yield from _excerpt(place, colour)
    yield f"  {style('help', fg='cyan')}: {one_line(finding.help)}"


def _label(finding: RuleFinding) -> str:
    return style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)


def _excerpt(place: Place, colour: str) -> Iterator[str]:
    text, mark = one_line(place.excerpt), one_line(place.mark)
    start = text.find(mark) if mark else -1
    if start > 0 and width(text[: start + len(mark)]) >= _COLUMNS:  # bring the mark into view
        cut = max(0, start - _COLUMNS // 4)
        text, start = (f"…{text[cut:]}", start - cut + 1) if cut else (text, start)
    if text:
        yield _INDENT + clip(text, _COLUMNS)
    if start >= 0:
        before = width(text[:start])
        yield _INDENT + " " * before + style("^" * min(width(mark), _COLUMNS - before), fg=colour, bold=True)
