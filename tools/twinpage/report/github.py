"""Findings as GitHub Actions annotations."""

from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.messages.findings import RuleFinding
from twinpage.messages.wording import printable
from twinpage.report.causes import in_reading_order
from twinpage.report.summary import notes_of, summarize

_DATA = {ord("%"): "%25", ord("\n"): "%0A"}
_PROPERTY = _DATA | {ord(":"): "%3A", ord(","): "%2C"}


def format_check_annotations(results: Sequence[PairResult]) -> str:
    notes = (annotation("notice", note, title="twinpage") for note in notes_of(results))
    return "\n".join([*map(finding_annotation, in_reading_order(results)), *notes, summarize(results)])


def finding_annotation(finding: RuleFinding) -> str:
    related = f"\nsee also: {finding.related.path}:{finding.related.line}" if finding.related else ""
    text = f"{finding.message}{related}\nhelp: {finding.help}"
    place = {"file": finding.at.path, "line": str(finding.at.line)}
    return annotation(finding.severity, text, **place, title=f"twinpage {finding.rule}")


def annotation(level: str, text: str, **properties: str) -> str:
    """One workflow command. Escaping keeps a page's text from starting another."""
    listed = ",".join(f"{name}={printable(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {listed}::{printable(text).translate(_DATA)}"
