"""What a check says of one pair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.messages.findings import RuleFinding
from twinpage.messages.wording import count, tally
from twinpage.project.pairs import Pair, PairState


class PairResult(NamedTuple):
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
    return [finding for result in results for finding in result.findings]


def describe_state(result: PairResult) -> str:
    return "in sync" if result.state == "synced" else result.state


def tally_by_severity(findings: Sequence[RuleFinding]) -> str:
    severities = Counter(finding.severity for finding in findings)
    return ", ".join(count(number, severity) for severity, number in sorted(severities.items()))


def tally_by_rule(findings: Sequence[RuleFinding]) -> str:
    return tally(finding.rule for finding in findings)
