"""Progress bars. They show on a terminal, and never in a pipe."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_WORTH_A_BAR = 100  # pairs
_REDRAW = 0.1  # seconds


@contextmanager
def progress_bar(title: str = "Translating") -> Iterator[Callable[[int, int, str], None] | None]:
    """Gives a function to tell how much is done, of how much, and what is being waited for."""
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
            note = waiting_for[: max(console.width - 52, 0)]
            bar.update(task, completed=done, total=total, description=note, refresh=True)

        yield show


def with_progress(pairs: Iterator[T], total: int) -> Iterator[T]:
    """Pass on the work for `total` pairs, with a bar if it is long."""
    if total < _WORTH_A_BAR:
        yield from pairs
        return
    with progress_bar("Checking") as show:
        drawn = 0.0
        for done, pair in enumerate(pairs, 1):
            if show and (done == total or time.monotonic() > drawn + _REDRAW):
                show(done, total, "")
                drawn = time.monotonic()
            yield pair
