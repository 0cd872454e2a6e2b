"""Plan the records that `init` writes, from the history of each pair."""

from collections.abc import Iterator, Sequence

from twinpage.check.workers import in_parallel
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer
from twinpage.sync.recording import record_verdicts


def plan_first_records(project: Project, pairs: Sequence[Pair]) -> Iterator[list[FileChange]]:
    """Yield for each pair the changes that store the record which history gives it.

    Stale blocks stay stale or become debt. A pair with no history is left for an explicit `accept`.
    """
    comparer = Comparer(project)
    has_history = list(map(project.timeline.is_complete, pairs))  # read here, once for all the workers

    def plan_record(position: int) -> list[FileChange]:
        if not has_history[position]:
            return []
        loaded = comparer.load(pairs[position])
        if loaded.stored:
            return []
        comparison = comparer.judge(loaded)
        if comparison.origin != "history":
            return []
        return comparison.record_changes(record_verdicts(comparison.lasting_verdicts))

    return in_parallel(plan_record, len(pairs))
