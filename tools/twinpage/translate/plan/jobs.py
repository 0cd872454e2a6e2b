"""What is to be done for one pair."""

from dataclasses import dataclass

from twinpage.sync.comparison import Comparison
from twinpage.translate.plan.draft import PageDraft


@dataclass(frozen=True)
class PairJob:
    """A compared pair, and the drafts of the pages that are written for it."""

    comparison: Comparison
    drafts: tuple[PageDraft, ...]
    """The target's draft. A mirrored pair whose target has changed has a second one, for its source."""
    afresh: bool = False

    @property
    def is_ready(self) -> bool:
        """Whether every block has its text, and no hand edit stands in the way."""
        return not any(draft.unanswered or draft.hand_edits for draft in self.drafts)

    @property
    def is_old_debt(self) -> bool:
        """Whether the pair has fallen no further behind since its record was written."""
        comparison = self.comparison
        behind = [verdict for verdict in comparison.lasting_verdicts if comparison.is_behind(verdict)]
        return comparison.is_postponed or all(verdict.debt for verdict in behind)

    @property
    def is_due(self) -> bool:
        """Whether the pair needs writing, be it only for the banner of a generated page."""
        target = self.comparison.target
        lacks_banner = self.comparison.pair.mode.owns_target and not (target and target.generated)
        return lacks_banner or any(draft.has_work or draft.hand_edits for draft in self.drafts)
