"""What each file held when the model last read or wrote it, which shows when someone else has changed it."""

import threading
from collections.abc import Sequence

from steadyhand.fs import FileSystem, Stat
from steadyhand.fs.commit import Step

MOST_FILES = 100_000

# The bytes themselves, their digest, or the size and time of a file too large to read whole.
_Version = bytes | int | tuple[int, int]
_UNSEEN = (-1, -1)  # No file has this size.


class Seen:
    """The latest file is kept as it is, since comparing bytes is much quicker than hashing them."""

    def __init__(self, fs: FileSystem, largest_kept: int) -> None:
        self._fs = fs
        self._largest_kept = largest_kept
        self._guard = threading.RLock()
        self._files: dict[str, _Version] = {}

    def add(self, real: str, version: bytes | Stat) -> None:
        if isinstance(version, Stat):
            self._put(real, (version.size, version.modified))
        else:
            self._put(real, version if len(version) <= self._largest_kept else hash(version))

    def mark_stale(self, real: str) -> None:
        self._put(real, _UNSEEN)

    def knows(self, real: str) -> bool:
        return real in self._files

    def is_stale(self, real: str, data: bytes) -> bool:
        """Whether the file, which now holds `data`, has been seen with other content."""
        known = self._files.get(real, data)
        if isinstance(known, tuple):
            stat = self._fs.lstat(real)
            return stat is None or known != (stat.size, stat.modified)
        return known != (data if isinstance(known, bytes) else hash(data))

    def follow(self, steps: Sequence[Step]) -> None:
        """Note changes of our own. A file that was stale stays so: the other change in it is still unseen."""
        with self._guard:
            for step in steps:
                if step.source in self._files:
                    self._put(step.path, self._files[step.source])
                elif step.source or step.new is None or step.new.kind != "file":
                    self._files.pop(step.path, None)
                elif step.old is None or not self.is_stale(step.path, step.old.data):
                    self.add(step.path, step.new.data)

    def _put(self, real: str, version: _Version) -> None:
        with self._guard:
            self._files.pop(real, None)
            for path, latest in reversed(self._files.items()):
                if isinstance(latest, bytes):
                    self._files[path] = hash(latest)
                break
            self._files[real] = version
            if len(self._files) > MOST_FILES:
                del self._files[next(iter(self._files))]
