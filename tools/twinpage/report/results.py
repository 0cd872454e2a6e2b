"""The frozen results that the API returns. JSON output is made from them, so the two have the same fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from twinpage.check.result import PairResult, findings_of
from twinpage.messages import findings
from twinpage.report.summary import notes_of


@dataclass(frozen=True)
class Location:
    path: str
    line: int


@dataclass(frozen=True)
class Finding:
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
    source: str
    target: str
    blocks: int
    """How many the source has."""
    state: str


@dataclass(frozen=True)
class Report:
    pairs: tuple[PairReport, ...]
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    """What was not judged, and why."""

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return all(finding.severity != "error" for finding in self.findings)


def build_report(results: Sequence[PairResult]) -> Report:
    pairs = (PairReport(each.pair.source, each.pair.target, each.blocks, each.state) for each in results)
    return Report(
        tuple(pairs), tuple(map(to_public_finding, findings_of(results))), notes=tuple(notes_of(results))
    )


def to_public_finding(found: findings.RuleFinding) -> Finding:
    related = Location(found.related.path, found.related.line) if found.related else None
    return Finding(
        found.rule,
        found.severity,
        found.at.path,
        found.at.line,
        found.message,
        found.help,
        related,
        found.debt,
        found.holds,
        found.kind,
    )
