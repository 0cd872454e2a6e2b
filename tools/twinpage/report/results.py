"""The frozen results that the API returns. JSON output is made from them, so the two have the same fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from twinpage.check.result import PairResult, findings_of
from twinpage.messages.findings import RuleFinding
from twinpage.report.summary import list_notes


@dataclass(frozen=True)
class Location:
    """A line of a file, counted from 1."""

    path: str
    line: int


@dataclass(frozen=True)
class Finding:
    """Something that a rule found wrong, with where it is and what to do about it."""

    rule: str
    severity: str
    path: str
    line: int
    message: str
    help: str
    related: Location | None
    """The counterpart in the other file of the pair."""
    debt: bool
    """Whether it was already there when the pair was recorded, and so blocks no one."""
    holds: bool | None
    """Of a stale block that the `meaning` rule has read: whether its translation still seems to hold."""
    kind: str = ""
    """Which of its rule's kinds of finding it is, if the rule has several."""


@dataclass(frozen=True)
class PairReport:
    """A source and one of its translations, and whether the two are in sync."""

    source: str
    target: str
    blocks: int
    """How many the source has."""
    state: str


@dataclass(frozen=True)
class Report:
    """The pairs that were checked, and what was found in them."""

    pairs: tuple[PairReport, ...]
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    """What was not judged, and why."""

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return all(finding.severity != "error" for finding in self.findings)


def build_report(results: Sequence[PairResult]) -> Report:
    """Return the public form of the checker's results."""
    pairs = []
    for result in results:
        pairs.append(PairReport(result.pair.source, result.pair.target, result.blocks, result.state))
    findings = tuple(map(to_public_finding, findings_of(results)))
    return Report(tuple(pairs), findings, notes=tuple(list_notes(results)))


def to_public_finding(finding: RuleFinding) -> Finding:
    """Return the public form of a finding, without the excerpts and the fingerprints."""
    related = Location(finding.related.path, finding.related.line) if finding.related else None
    return Finding(
        rule=finding.rule,
        severity=finding.severity,
        path=finding.at.path,
        line=finding.at.line,
        message=finding.message,
        help=finding.help,
        related=related,
        debt=finding.debt,
        holds=finding.holds,
        kind=finding.kind,
    )
