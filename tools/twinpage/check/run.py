"""Check many pairs: from the cache where it holds, and on all cores where that pays."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from twinpage.check.cache import Cache, Row, Stamps, from_row, to_row
from twinpage.check.result import Result
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

Progress = Callable[[Iterator[Row], int], Iterable[Row]]
"""Passes on the rows of a known number of pairs, and may show how far they have come."""


def check_pairs(
    project: Project, pairs: Sequence[Pair], *, cached: bool = False, progress: Progress | None = None
) -> list[Result]:
    """The result of each pair, in the order given."""
    stamps = Stamps(project)
    keys = [stamps.key(pair) for pair in pairs]  # this also reads the history, once, before any fork
    cache = Cache(project.git.directory) if cached and project.git else None
    rows = {key: row for key in keys if cache and (row := cache.get(key, stamps))}
    pending = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in rows}
    if pending:
        fresh = _inspected(project, list(pending.values()), stamps)
        rows.update(zip(pending, progress(fresh, len(pending)) if progress else fresh, strict=True))
    if cache:
        now = Stamps(project)  # a file that was saved during the run must not be filed under its old content
        unchanged = {key: rows[key] for key, pair in pending.items() if now.key(pair) == key}
        cache.add(unchanged, most=2 * len(project.pairs) + 100)  # room for a branch and its base
    return [from_row(pair, rows[key]) for key, pair in zip(keys, pairs, strict=True)]


def _inspected(project: Project, pairs: list[Pair], stamps: Stamps) -> Iterator[Row]:
    # Imported here because a cached run needs no parser, aligner or rule.
    from twinpage.check.inspection import inspect
    from twinpage.check.workers import in_parallel
    from twinpage.sync.comparison import Comparer

    comparer = Comparer(project)

    def work(position: int) -> Row:
        project.pages.consulted.clear()
        result = inspect(project, comparer.compare(pairs[position]))
        return to_row(result, dict(project.pages.consulted), stamps)

    return in_parallel(work, len(pairs))
