"""Going through the unreviewed translations one at a time. Each answer is written at once."""

from collections import deque
from collections.abc import Iterator, Sequence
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
    place: _GroupKey
    changes: Sequence[FileChange] | None
    """None if it was skipped."""


class Proofreading:
    """The translations that are still to be read, and the answers that can be taken back."""

    def __init__(self, project: Project, pairs: Sequence[Pair], base: str | None = None) -> None:
        self._project = project
        self._answers: list[_ReviewDecision] = []
        self._shown: Fingerprints = ()
        self.waiting: deque[_GroupKey] = deque()
        self.left_out = 0
        """How many are not in sync. Accepting one of those would say that it is."""
        for comparison, verdict in _unreviewed(project, pairs, base):
            if verdict.state == "synced" and comparison.origin != "none":
                source = fingerprints(verdict.source)
                self.waiting.append(
                    _GroupKey(comparison.pair, source, _alike(comparison, source).index(verdict))
                )
            else:
                self.left_out += 1

    def __iter__(self) -> Iterator[SideBySide]:
        """Yield the first translation that waits, as it stands now, until none does."""
        while self.waiting:
            if found := self._find(self.waiting[0]):
                comparison, verdict = found
                self._shown = fingerprints(verdict.target)
                yield side_by_side(comparison.pair, verdict)
            else:
                self.waiting.popleft()

    @property
    def accepted(self) -> int:
        return sum(answer.changes is not None for answer in self._answers)

    @property
    def skipped(self) -> int:
        return len(self._answers) - self.accepted

    def skip(self) -> None:
        self._answers.append(_ReviewDecision(self.waiting.popleft(), None))

    def accept(self) -> None:
        """Refuses if the blocks have changed since they were shown."""
        found = self._find(self.waiting[0])
        if found is None or fingerprints(found[1].target) != self._shown:
            raise TwinpageError("these blocks changed after they were shown", "nothing was recorded")
        changes = accept_group(self._project, *found)
        self._answers.append(_ReviewDecision(self.waiting.popleft(), changes))

    def undo(self) -> None:
        """Take back the last answer, and ask again. An edit to the page stays."""
        place, changes = self._answers[-1]
        apply(self._project.root, [FileChange(each.path, each.after, each.before) for each in changes or ()])
        self._answers.pop()
        self.waiting.appendleft(place)

    def _find(self, place: _GroupKey) -> tuple[Comparison, Verdict] | None:
        """Read the pair again. Return None if the group's source has changed, or it has been accepted."""
        self._project = self._project.reopened()
        comparison = Comparer(self._project).compare(place.pair)
        for verdict in _alike(comparison, place.source)[place.repeat : place.repeat + 1]:
            is_settled = verdict.state == "synced" and verdict.reason is Reason.RECORDED
            if verdict.state in ("synced", "edited") and (verdict.unreviewed or not is_settled):
                return comparison, verdict
        return None


def _unreviewed(
    project: Project, pairs: Sequence[Pair], base: str | None
) -> Iterator[tuple[Comparison, Verdict]]:
    if base:
        yield from find_unreviewed_on_branch(work_since(project, base), pairs)
        return
    for comparison in map(Comparer(project).compare, pairs):
        yield from ((comparison, verdict) for verdict in comparison.verdicts if verdict.unreviewed)


def _alike(comparison: Comparison, source: Fingerprints) -> list[Verdict]:
    return [verdict for verdict in comparison.verdicts if fingerprints(verdict.source) == source]
