"""Which findings a report for people shows, and the lines that sum up the others."""

from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.result import PairResult, tally_by_rule
from twinpage.messages.wording import count
from twinpage.report.causes import Cause, Occurrence, flatten_causes, group_by_cause
from twinpage.report.ranking import is_backlog

MOST_PLACES = 4
"""So many places are named for one cause."""
_SMALL_BACKLOG = 3
"""A backlog of so few causes is quicker read than looked up, and so is shown."""


class Extent(NamedTuple):
    """How much of a report was asked for."""

    whole: bool = False
    """Whether to show every finding by itself, and leave nothing out."""
    lists_backlog: bool = False
    """Whether to show what is merely behind like any other finding, and not as a sum."""
    command: str = "twinpage check --all"
    """The command that shows the whole of the same report. Empty where none can any more."""


DEFAULT_EXTENT = Extent()


class Digest(NamedTuple):
    """The causes that a report shows, and the findings that it only counts."""

    shown: Sequence[Cause]
    left_out: Sequence[Occurrence] = ()
    backlog: Sequence[Occurrence] = ()

    @property
    def is_abridged(self) -> bool:
        """Whether the whole report would show more."""
        return bool(self.left_out or self.backlog) or any(len(cause) > MOST_PLACES for cause in self.shown)

    def count_the_rest(self) -> list[str]:
        """Return a line for each severity of which findings were left out, and one for the backlog."""
        left_out = [occurrence.finding for occurrence in self.left_out]
        lines = []
        for severity in ("error", "warning"):
            if findings := [finding for finding in left_out if finding.severity == severity]:
                lines.append(f"… and {count(len(findings), f'more {severity}')}: {tally_by_rule(findings)}.")
        if self.backlog:
            lines.append(_describe_backlog(self.backlog))
        return lines


def build_digest(results: Sequence[PairResult], most_causes: int, extent: Extent) -> Digest:
    """Choose the causes to show: the `most_causes` most urgent, unless the whole report was asked for."""
    causes = group_by_cause(results)
    if extent.whole:
        return Digest([[occurrence] for occurrence in flatten_causes(causes)])
    backlog = [cause for cause in causes if is_backlog(cause[0].finding)]
    if extent.lists_backlog or len(backlog) <= _SMALL_BACKLOG:
        backlog = []
    else:
        causes = [cause for cause in causes if not is_backlog(cause[0].finding)]
    return Digest(causes[:most_causes], flatten_causes(causes[most_causes:]), flatten_causes(backlog))


def _describe_backlog(backlog: Sequence[Occurrence]) -> str:
    stale = [occurrence for occurrence in backlog if occurrence.finding.rule != "missing"]
    parts = []
    if stale:
        pages = count(len({occurrence.pair for occurrence in stale}), "page")
        parts.append(f"{count(len(stale), 'stale block')} in {pages}")
    if missing := len(backlog) - len(stale):
        parts.append(count(missing, "missing page"))
    debts = sum(occurrence.finding.debt for occurrence in backlog)
    if debts == len(backlog):
        label = "Debt"
    elif debts:
        label = "Debt and backlog"
    else:
        label = "Backlog"
    return f"{label} (warnings only): {'; '.join(parts)}."
