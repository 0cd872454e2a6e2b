"""How a team edits its pages: both languages in one commit, or the translation later."""

from collections.abc import Iterable
from typing import NamedTuple

from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline

_PLENTY = 3  # commits that show a habit


class CommitHabit(NamedTuple):
    """How many commits edited pages that had both their files already."""

    together: int
    source_alone: int
    target_alone: int

    @property
    def lags(self) -> bool:
        """Whether most changes to a source come without their translation, which then follows."""
        return self.source_alone >= _PLENTY and self.source_alone > self.together and self.target_alone > 0


def count_edits(timeline: Timeline, pairs: Iterable[Pair]) -> CommitHabit:
    together: set[int] = set()
    source_alone: set[int] = set()
    target_alone: set[int] = set()
    for pair in pairs:
        has_source = has_target = False
        for commit, (source, target) in timeline.steps(pair).items():
            if has_source and has_target and source and target:
                together.add(commit)
            elif has_source and has_target and (source or target):
                (source_alone if source else target_alone).add(commit)
            has_source = has_source if source is None else bool(source)
            has_target = has_target if target is None else bool(target)
    return CommitHabit(len(together), len(source_alone - together), len(target_alone - together))
