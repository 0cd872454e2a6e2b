"""A log file that children append to directly, kept within a size by dropping its middle."""

import os
from contextlib import suppress

_CHUNK = 1 << 18
_SLACK = 4096  # How far a cut may move to fall between two lines.


class Log:
    def __init__(self, path: str, cap: int) -> None:
        self.path = path
        self._cap = cap
        self._head: int | None = None
        self._marker = b""
        self._dropped = 0

    def create(self) -> int:
        """The descriptor for the children. Its lock lasts until the last of them has closed it."""
        import fcntl

        descriptor = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_EXCL, 0o600)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor

    def has_writers(self) -> bool:
        """Also true of a process that has left the command's group."""
        import fcntl

        try:
            with open(self.path, "rb", buffering=0) as file:
                # Shared, or two threads that ask at once would take each other for writers.
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    @property
    def shortfall(self) -> int:
        """By how many bytes the file is shorter than what was written to it."""
        return self._dropped - len(self._marker)

    def is_over_cap(self) -> bool:
        try:
            return os.stat(self.path).st_size > self._cap
        except OSError:
            return False

    def trim(self) -> None:
        """Keep a quarter of the cap at each end. Stop the writers first, or their last words may be lost."""
        keep = self._cap // 4
        slack = min(_SLACK, keep // 2)
        with open(self.path, "r+b", buffering=0) as file:
            descriptor = file.fileno()
            if self._head is None:
                newline = os.pread(descriptor, slack, keep - slack).rfind(b"\n")
                self._head = keep - slack + newline + 1 if newline >= 0 else keep
            source = os.fstat(descriptor).st_size - keep
            source += os.pread(descriptor, slack, source).find(b"\n") + 1
            self._dropped += source - self._head - len(self._marker)
            self._marker = b"\n[... %d bytes dropped from this log ...]\n" % self._dropped
            end = self._head + os.pwrite(descriptor, self._marker, self._head)
            # A write under way when the group was stopped still lands, so copy to the true end.
            limit = source + 2 * keep
            while source < limit and (chunk := os.pread(descriptor, _CHUNK, source)):
                end += os.pwrite(descriptor, chunk, end)
                source += len(chunk)
            os.ftruncate(descriptor, end)
