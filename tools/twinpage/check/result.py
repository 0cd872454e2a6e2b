"""What a check says of one pair."""

from collections.abc import Iterable
from typing import NamedTuple

from twinpage.findings import Finding
from twinpage.project.pairs import Pair, PairState


class Result(NamedTuple):
    pair: Pair
    state: PairState
    blocks: int
    """How many the source has."""
    findings: tuple[Finding, ...]
    older: tuple[Finding, ...] = ()
    """Findings set aside because the base has them too."""


def findings_of(results: Iterable[Result]) -> list[Finding]:
    return [finding for result in results for finding in result.findings]
