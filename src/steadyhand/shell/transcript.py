"""One numbering for the lines of a terminal that has two logs, so that one offset pages both."""

import threading
from collections.abc import Mapping
from typing import NamedTuple


class LineRun(NamedTuple):
    """Lines that follow one another in a log."""

    log: str
    start: int
    length: int


class Transcript:
    """The order of a terminal's lines, which are numbered as they are noticed and keep their numbers."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs: list[LineRun] = []
        self._counts: dict[str, int] = {}

    def update(self, counts: Mapping[str, int]) -> list[LineRun]:
        """Take note of how many whole lines each log has now, and return all the runs, in order."""
        with self._lock:
            if any(counts[log] < known for log, known in self._counts.items()):  # A log has been trimmed.
                self._runs = []
                self._counts = {}
            for log, count in counts.items():
                start = self._counts.get(log, 0)
                if count > start:
                    if self._runs and self._runs[-1].log == log:
                        start = self._runs.pop().start
                    self._runs.append(LineRun(log, start, count - start))
                    self._counts[log] = count
            return list(self._runs)
