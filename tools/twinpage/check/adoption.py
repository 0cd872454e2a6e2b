"""The records that `init` writes: the one that history gives each pair."""

from collections.abc import Iterator, Sequence

from twinpage.check.workers import in_parallel
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer
from twinpage.sync.recording import record_verdicts


def plan_first_records(project: Project, pairs: Sequence[Pair]) -> Iterator[list[FileChange]]:
    """For each pair, the record that history gives it, in which stale blocks stay stale or become debt.

    A pair with no history is left for an explicit `accept`.
    """
    comparer = Comparer(project)
    has_history = list(map(project.timeline.is_complete, pairs))  # read here, once for all the workers

    def work(position: int) -> list[FileChange]:
        loaded = comparer.load(pairs[position]) if has_history[position] else None
        if loaded is None or loaded.stored or (comparison := comparer.judge(loaded)).origin != "history":
            return []
        return comparison.record_changes(record_verdicts(comparison.lasting_verdicts))

    return in_parallel(work, len(pairs))
