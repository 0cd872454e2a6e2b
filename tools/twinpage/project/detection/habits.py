"""How a team edits its pages: both languages in one commit, or the translation later."""

from collections.abc import Iterable
from typing import NamedTuple

from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline

_COMMITS_IN_A_HABIT = 3


class CommitHabit(NamedTuple):
    """How many commits edited pages that had both their files already."""

    together: int
    source_alone: int
    target_alone: int

    @property
    def lags(self) -> bool:
        """Whether most changes to a source come without their translation, which then follows."""
        source_goes_ahead = self.source_alone >= _COMMITS_IN_A_HABIT and self.source_alone > self.together
        return source_goes_ahead and self.target_alone > 0


def count_edits(timeline: Timeline, pairs: Iterable[Pair]) -> CommitHabit:
    """Count the commits that edited both sides of these pairs, and those that edited one side alone."""
    together: set[int] = set()
    source_alone: set[int] = set()
    target_alone: set[int] = set()
    for pair in pairs:
        has_source = has_target = False
        for commit, (source_blob, target_blob) in timeline.steps(pair).items():
            if has_source and has_target:
                if source_blob and target_blob:
                    together.add(commit)
                elif source_blob:
                    source_alone.add(commit)
                elif target_blob:
                    target_alone.add(commit)
            if source_blob is not None:
                has_source = source_blob != ""
            if target_blob is not None:
                has_target = target_blob != ""
    return CommitHabit(len(together), len(source_alone - together), len(target_alone - together))
