"""Which findings a report for people shows, and the lines that sum up the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.check.result import PairResult, tally_by_rule
from twinpage.messages.wording import count
from twinpage.report.causes import Cause, Occurrence, causes_of, is_backlog, occurrences_of

MOST_PLACES = 4  # that are named for one cause
_SMALL_BACKLOG = 3  # causes; so few are quicker read than looked up


@dataclass(frozen=True)
class Extent:
    """How much of a report was asked for."""

    whole: bool = False
    """Whether to show every finding by itself, and leave nothing out."""
    lists_backlog: bool = False
    """Whether to show what is merely behind like any other finding, and not as a sum."""
    command: str = "twinpage check --all"
    """Shows the whole of the same report. Empty where nothing can any more."""


USUAL = Extent()


@dataclass(frozen=True)
class Digest:
    shown: Sequence[Cause]
    left_out: Sequence[Occurrence] = ()
    backlog: Sequence[Occurrence] = ()

    @property
    def is_abridged(self) -> bool:
        return bool(self.left_out or self.backlog) or any(len(cause) > MOST_PLACES for cause in self.shown)

    @property
    def sums(self) -> list[str]:
        """A line for each severity that was left out, and one for the backlog."""
        lines = []
        for severity in ("error", "warning"):
            if findings := [each.finding for each in self.left_out if each.finding.severity == severity]:
                lines.append(f"… and {count(len(findings), f'more {severity}')}: {tally_by_rule(findings)}.")
        return [*lines, _backlog_line(self.backlog)] if self.backlog else lines


def digest_of(results: Sequence[PairResult], most: int, extent: Extent) -> Digest:
    """Choose at most `most` causes."""
    causes = causes_of(occurrences_of(results))
    if extent.whole:
        return Digest([[occurrence] for cause in causes for occurrence in cause])
    backlog = [cause for cause in causes if is_backlog(cause[0].finding)]
    if extent.lists_backlog or len(backlog) <= _SMALL_BACKLOG:
        backlog = []
    else:
        causes = [cause for cause in causes if not is_backlog(cause[0].finding)]
    return Digest(causes[:most], _flat(causes[most:]), _flat(backlog))


def _flat(causes: Sequence[Cause]) -> list[Occurrence]:
    return [occurrence for cause in causes for occurrence in cause]


def _backlog_line(backlog: Sequence[Occurrence]) -> str:
    blocks = [each for each in backlog if each.finding.rule != "missing"]
    parts = []
    if blocks:
        pages = count(len({each.pair for each in blocks}), "page")
        parts.append(f"{count(len(blocks), 'stale block')} in {pages}")
    if absent := len(backlog) - len(blocks):
        parts.append(count(absent, "missing page"))
    labels = sorted({"debt" if each.finding.debt else "backlog" for each in backlog}, reverse=True)
    label = " and ".join(labels).capitalize()
    return f"{label} (warnings only): {'; '.join(parts)}."
