"""Findings as GitHub Actions annotations."""

from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.messages.findings import RuleFinding
from twinpage.messages.wording import printable
from twinpage.report.causes import sort_for_reading
from twinpage.report.summary import list_notes, summarize

_TEXT_ESCAPES = {ord("%"): "%25", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _TEXT_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def format_check_annotations(results: Sequence[PairResult]) -> str:
    """Return an annotation for each finding and each note, and then the summary as plain text."""
    notes = (format_annotation("notice", note, title="twinpage") for note in list_notes(results))
    return "\n".join([*map(format_finding_annotation, sort_for_reading(results)), *notes, summarize(results)])


def format_finding_annotation(finding: RuleFinding) -> str:
    """Return the annotation that GitHub shows on a finding's line."""
    related = f"\nsee also: {finding.related.path}:{finding.related.line}" if finding.related else ""
    text = f"{finding.message}{related}\nhelp: {finding.help}"
    place = {"file": finding.at.path, "line": str(finding.at.line)}
    return format_annotation(finding.severity, text, **place, title=f"twinpage {finding.rule}")


def format_annotation(level: str, text: str, **properties: str) -> str:
    """Return one workflow command. Escaping keeps a page's text from starting another."""
    settings = []
    for name, value in properties.items():
        settings.append(f"{name}={printable(value).translate(_PROPERTY_ESCAPES)}")
    return f"::{level} {','.join(settings)}::{printable(text).translate(_TEXT_ESCAPES)}"
