"""Progress bars. They show on a terminal, and never in a pipe."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_PAIRS_WORTH_A_BAR = 100
_SECONDS_BETWEEN_REDRAWS = 0.1
_COLUMNS_BEFORE_THE_NOTE = 52


@contextmanager
def progress_bar(title: str = "Translating") -> Iterator[Callable[[int, int, str], None] | None]:
    """Show a bar, and yield a function that takes how much is done, the total, and what is being waited for.

    Without a terminal, yield None.
    """
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    note = TextColumn("{task.description}", style="dim", markup=False)  # it may quote a server
    columns = (TextColumn(title), BarColumn(20), MofNCompleteColumn(), TimeRemainingColumn(), note)
    console = Console(stderr=True)
    # No thread redraws it, since a check forks its workers meanwhile.
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=None)

        def show(done: int, total: int, waiting_for: str) -> None:
            room = max(console.width - _COLUMNS_BEFORE_THE_NOTE, 0)
            bar.update(task, completed=done, total=total, description=waiting_for[:room], refresh=True)

        yield show


def track_pairs(results: Iterator[T], total: int) -> Iterator[T]:
    """Pass on one result for each of `total` pairs, and show a bar if they are many."""
    if total < _PAIRS_WORTH_A_BAR:
        yield from results
        return
    with progress_bar("Checking") as show:
        drawn_at = 0.0
        for done, result in enumerate(results, 1):
            if show and (done == total or time.monotonic() > drawn_at + _SECONDS_BETWEEN_REDRAWS):
                show(done, total, "")
                drawn_at = time.monotonic()
            yield result
