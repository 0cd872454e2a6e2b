"""A log file that is filled from a pipe, and kept within a size by dropping its middle.

Commands do not get the file itself: on Linux, `> /dev/stderr` would open it again and empty it.
"""

import os
import threading
from contextlib import ExitStack, suppress

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20
_SLACK = 4096  # How far a cut may move to fall between two lines.


class Log:
    """A log file of at most `cap` bytes, and the pipe that fills it.

    `inlet` is the end of the pipe for the command. The caller closes it once the command has it.
    """

    def __init__(self, path: str, cap: int) -> None:
        self.path = path
        self._cap = cap
        self._lock = threading.Lock()
        self._received = 0
        self._size = 0
        self._head: int | None = None  # The length of the start that is kept, once the log has been trimmed.
        self._removed = False
        self.ended = False  # Every process has closed the pipe, even one that left the command's group.
        with ExitStack() as undo:
            self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
            undo.callback(self.remove)
            self.outlet, self.inlet = os.pipe()
            undo.pop_all()
        os.set_blocking(self.outlet, False)

    @property
    def shortfall(self) -> int:
        """By how many bytes the file is shorter than what the command wrote."""
        with self._lock:
            return self._received - self._size

    def collect(self) -> None:
        """Store all that the pipe holds at this moment."""
        with self._lock:
            if self.ended:
                return
            for _ in range(_LARGEST_PIPE // _CHUNK):
                try:
                    data = os.read(self.outlet, _CHUNK)
                except BlockingIOError:
                    return
                if not data:
                    self.ended = True
                    return
                self._store(data)

    def close_pipe(self) -> None:
        """Close the end of the pipe that the log is filled from."""
        with self._lock:
            self.ended = True
            os.close(self.outlet)

    def remove(self) -> None:
        """Remove the file. What still comes through the pipe is thrown away."""
        with self._lock:
            if not self._removed:
                self._removed = True
                os.close(self._file)
                with suppress(OSError):
                    os.unlink(self.path)

    def _store(self, data: bytes) -> None:
        self._received += len(data)
        if self._removed:
            return
        with suppress(OSError):  # On a full disk the command goes on, and `shortfall` counts the loss.
            self._size += os.pwrite(self._file, data, self._size)
            if self._size > self._cap:
                self._trim()

    def _trim(self) -> None:
        """Drop the middle of the file, and keep a quarter of the cap at each end."""
        keep = self._cap // 4
        slack = min(_SLACK, keep // 2)
        if self._head is None:
            newline = os.pread(self._file, slack, keep - slack).rfind(b"\n")
            self._head = keep - slack + newline + 1 if newline >= 0 else keep
        source = self._size - keep
        source += os.pread(self._file, slack, source).find(b"\n") + 1
        dropped = self._received - self._head - (self._size - source)
        marker = b"\n[... %d bytes dropped from this log ...]\n" % dropped
        end = self._head + os.pwrite(self._file, marker, self._head)
        while chunk := os.pread(self._file, _CHUNK, source):
            end += os.pwrite(self._file, chunk, end)
            source += len(chunk)
        os.ftruncate(self._file, end)
        self._size = end
