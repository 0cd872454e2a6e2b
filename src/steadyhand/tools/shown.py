"""The lines that were shown to the model, so that `edit_lines` can tell when one has changed.

An anchor's hash has only 16 bits and covers only the two ends of a range, so it can miss a change. What is
kept here catches those. `seen.py` does the like for whole files.
"""

import threading
from collections.abc import Callable, Iterable
from itertools import islice

from steadyhand.text.lines import Line


class ShownLines:
    """A 64-bit digest of each line that was shown. The files used longest ago are forgotten first."""

    def __init__(self, max_lines: int) -> None:
        self._max_lines = max_lines
        self._lock = threading.Lock()
        # By real path and line number. A digest of None agrees with no line.
        self._files: dict[str, dict[int, int | None]] = {}
        self._count = 0

    def has(self, real_path: str, number: int) -> bool:
        """Return whether a line with this number was shown."""
        return number in self._files.get(real_path, {})

    def agrees(self, real_path: str, number: int, content: bytes) -> bool:
        """Return False if something else was shown as this line, and True otherwise."""
        digest = hash(content)
        return self._files.get(real_path, {}).get(number, digest) == digest

    def add(self, real_path: str, lines: Iterable[Line]) -> None:
        """Note that these lines were shown. A line that was cut does not count."""
        digests = {line.number: hash(line.content) for line in lines if not line.cut}
        with self._lock:
            known = self._take(real_path)
            for number in digests:
                known.pop(number, None)  # So that it counts as the newest.
            known.update(digests)
            self._put(real_path, known)

    def move(self, real_path: str, moved: Callable[[int], int | None]) -> None:
        """Follow the lines through an edit of our own."""
        with self._lock:
            known = self._take(real_path)
            old = dict(known)
            for number, digest in old.items():
                if (target := moved(number)) is not None and target != number:
                    # If an equal line was shown at that number, its old anchor would now name this one.
                    known[target] = None if old.get(target) == digest else digest
            self._put(real_path, known)

    def _take(self, real_path: str) -> dict[int, int | None]:
        known = self._files.pop(real_path, {})
        self._count -= len(known)
        return known

    def _put(self, real_path: str, known: dict[int, int | None]) -> None:
        for number in list(islice(known, max(len(known) - self._max_lines, 0))):
            del known[number]
        while self._count + len(known) > self._max_lines:
            self._take(next(iter(self._files)))
        if known:
            self._files[real_path] = known
            self._count += len(known)
