"""What a check says of one pair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.messages.findings import RuleFinding
from twinpage.messages.wording import count, tally
from twinpage.project.pairs import Pair, PairState


class PairResult(NamedTuple):
    """The state of one pair, and its findings."""

    pair: Pair
    state: PairState
    blocks: int
    """How many the source has."""
    findings: tuple[RuleFinding, ...]
    older: tuple[RuleFinding, ...] = ()
    """Findings set aside because the base has them too."""
    used_history: bool = False
    """Whether it depends on commits, and not on the files alone."""
    notes: tuple[str, ...] = ()
    """What was not judged, and why: whole sentences, which many pairs may share."""


def findings_of(results: Iterable[PairResult]) -> list[RuleFinding]:
    """Return the findings of all these results, without the older ones."""
    findings: list[RuleFinding] = []
    for result in results:
        findings += result.findings
    return findings


def describe_state(result: PairResult) -> str:
    """Return the pair's state as a report words it."""
    return "in sync" if result.state == "synced" else result.state


def tally_by_severity(findings: Sequence[RuleFinding]) -> str:
    """Count findings in words: "1 error, 2 warnings"."""
    severities = Counter(finding.severity for finding in findings)
    return ", ".join(count(number, severity) for severity, number in sorted(severities.items()))


def tally_by_rule(findings: Sequence[RuleFinding]) -> str:
    """Say in words how many findings each rule has."""
    return tally(finding.rule for finding in findings)
