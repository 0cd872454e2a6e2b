"""Going through the unreviewed translations one at a time. Each answer is written at once."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from twinpage.api.accept import accept_group
from twinpage.messages.errors import TwinpageError
from twinpage.project.branch_work import work_since
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, apply
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.reasons import Reason
from twinpage.sync.unreviewed import SideBySide, find_unreviewed_on_branch, side_by_side
from twinpage.sync.verdicts import Fingerprints, Verdict, fingerprints


class _GroupKey(NamedTuple):
    """Names a group by its source, so that it is found again when its translation has been edited."""

    pair: Pair
    source: Fingerprints
    repeat: int
    """How many groups before it have the same source."""


class _ReviewDecision(NamedTuple):
    group: _GroupKey
    changes: Sequence[FileChange] | None
    """What accepting it wrote, or None if it was skipped."""


@dataclass
class Proofreading:
    """The translations that are still to be read, and the answers that can be taken back."""

    project: Project
    waiting: deque[_GroupKey]
    left_out: int
    """How many unreviewed groups are not known to be in sync. Accepting one would say that it is."""
    _decisions: list[_ReviewDecision] = field(default_factory=list)
    _shown_target: Fingerprints = ()

    def __iter__(self) -> Iterator[SideBySide]:
        """Yield the first translation that waits, as it stands now, until none does."""
        while self.waiting:
            comparison, verdict = self._reread(self.waiting[0])
            if verdict is None:
                self.waiting.popleft()
                continue
            self._shown_target = fingerprints(verdict.target)
            yield side_by_side(comparison.pair, verdict)

    @property
    def accepted(self) -> int:
        return sum(decision.changes is not None for decision in self._decisions)

    @property
    def skipped(self) -> int:
        return len(self._decisions) - self.accepted

    def skip(self) -> None:
        """Leave the translation that was shown unreviewed."""
        self._decisions.append(_ReviewDecision(self.waiting.popleft(), None))

    def accept(self) -> None:
        """Record the translation that was shown as reviewed. Refuse if it has changed since."""
        comparison, verdict = self._reread(self.waiting[0])
        if verdict is None or fingerprints(verdict.target) != self._shown_target:
            raise TwinpageError("these blocks changed after they were shown", "nothing was recorded")
        changes = accept_group(self.project, comparison, verdict)
        self._decisions.append(_ReviewDecision(self.waiting.popleft(), changes))

    def undo(self) -> None:
        """Take back the last answer, and ask again. An edit to the page stays."""
        group, changes = self._decisions[-1]
        reversals = [FileChange(change.path, change.after, change.before) for change in changes or ()]
        apply(self.project.root, reversals)
        self._decisions.pop()
        self.waiting.appendleft(group)

    def _reread(self, group: _GroupKey) -> tuple[Comparison, Verdict | None]:
        """Compare the pair again. There is no verdict if the group's source has changed, or it is settled."""
        self.project = self.project.reopened()
        comparison = Comparer(self.project).compare(group.pair)
        candidates = _find_groups_with_source(comparison, group.source)
        if group.repeat >= len(candidates):
            return comparison, None
        verdict = candidates[group.repeat]
        is_recorded = verdict.state == "synced" and verdict.reason is Reason.RECORDED
        is_settled = is_recorded and not verdict.unreviewed
        if is_settled or verdict.state not in ("synced", "edited"):
            return comparison, None
        return comparison, verdict


def start_proofreading(project: Project, pairs: Sequence[Pair], base: str | None) -> Proofreading:
    """Gather the unreviewed translations of these pairs. With `base`, take only the branch's."""
    waiting: deque[_GroupKey] = deque()
    left_out = 0
    for comparison, verdict in _find_unreviewed(project, pairs, base):
        if verdict.state != "synced" or comparison.origin == "none":
            left_out += 1
            continue
        source = fingerprints(verdict.source)
        repeat = _find_groups_with_source(comparison, source).index(verdict)
        waiting.append(_GroupKey(comparison.pair, source, repeat))
    return Proofreading(project, waiting, left_out)


def _find_unreviewed(
    project: Project, pairs: Sequence[Pair], base: str | None
) -> Iterator[tuple[Comparison, Verdict]]:
    if base:
        yield from find_unreviewed_on_branch(work_since(project, base), pairs)
        return
    for comparison in map(Comparer(project).compare, pairs):
        for verdict in comparison.verdicts:
            if verdict.unreviewed:
                yield comparison, verdict


def _find_groups_with_source(comparison: Comparison, source: Fingerprints) -> list[Verdict]:
    return [verdict for verdict in comparison.verdicts if fingerprints(verdict.source) == source]
