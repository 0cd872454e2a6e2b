"""Findings as a compiler prints them, with both sides in view."""

from collections.abc import Iterator, Sequence

from click import style

from twinpage.check.result import Result, findings_of
from twinpage.findings import Finding, Place
from twinpage.report.summary import capped, notes_of, summary
from twinpage.wording import clip, one_line, width

_COLOURS = {"error": "red", "warning": "yellow"}
_COLUMNS = 100
_INDENT = " " * 6


def check_text(results: Sequence[Result]) -> str:
    remarks = [f"note: {one_line(note)}" for note in notes_of(results)]
    return "\n\n".join([*findings_text(findings_of(results)), *remarks, summary(results)])


def findings_text(findings: Sequence[Finding]) -> list[str]:
    """One paragraph a finding, up to the cap, and then a count of the rest."""
    shown, rest = capped(findings)
    return [*("\n".join(finding_lines(finding)) for finding in shown), *([rest] if rest else [])]


def finding_lines(finding: Finding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    label = style(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True)
    yield f"{label}: {style(one_line(finding.message), bold=True)}"
    for arrow, place in (("-->", finding.at), (":::", finding.related)):
        if place:
            yield f"  {style(arrow, fg='blue')} {one_line(place.path)}:{place.line}"
            yield from _excerpt(place, colour)
    yield f"  {style('help', fg='cyan')}: {one_line(finding.help)}"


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
