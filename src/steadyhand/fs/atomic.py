"""Putting a whole file in place on the local disk in one step."""

import errno
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress

from steadyhand.fs.errors import Conflict
from steadyhand.fs.flock import try_flock

BINARY = getattr(os, "O_BINARY", 0)
_NAMELESS = getattr(os, "O_TMPFILE", 0) if os.path.isdir("/proc/self/fd") else 0


def create(path: str, data: bytes, mode: int | None = None) -> None:
    """Make a new file. Raises `Conflict` when the name is taken, even a moment before."""
    with _Draft(path, 0o666 if mode is None else 0o600) as draft:
        write_all(draft.descriptor, data)
        if mode is not None and sys.platform != "win32":
            os.fchmod(draft.descriptor, mode)
        os.fsync(draft.descriptor)
        try:
            draft.claim(path)
        except FileExistsError:
            raise Conflict(path) from None


def swap(path: str, data: bytes, old: os.stat_result, verify: Callable[[], None]) -> None:
    """Replace a file with one that has its mode and owner. `verify` gets the last word."""
    with _Draft(path, 0o600) as draft:
        write_all(draft.descriptor, data)
        _copy_metadata(path, old, draft.descriptor)
        os.fsync(draft.descriptor)
        verify()
        draft.rename(path)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


class _Draft:
    """A file beside its destination. On Linux it has no name until it is whole, so a kill leaves nothing."""

    def __init__(self, destination: str, mode: int) -> None:
        folder = os.path.dirname(destination)
        self._path = os.path.join(folder, f".steadyhand-{os.urandom(8).hex()}.tmp")
        self._named = False
        self._open = True
        if _NAMELESS:
            with suppress(OSError):  # Not every file system can.
                self.descriptor = os.open(folder, _NAMELESS | os.O_WRONLY, mode)
                return
        self.descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode)
        self._named = True

    def __enter__(self) -> "_Draft":
        return self

    def __exit__(self, *_: object) -> None:
        if sys.platform == "win32":
            self._close()
        if self._named:
            with suppress(OSError):
                os.unlink(self._path)
        self._close()

    def rename(self, path: str) -> None:
        if not self._named:
            self._link(self._path)
            self._named = True
        self._close()
        os.replace(self._path, path)
        self._named = False

    def claim(self, path: str) -> None:
        """Like `rename`, but raises `FileExistsError` instead of replacing."""
        if sys.platform == "win32":
            self._close()
            os.rename(self._path, path)
        elif not self._named:
            self._link(path)
        else:
            try_flock(self.descriptor)  # For a moment the file has two names: keep editors off until then.
            try:
                os.link(self._path, path)
            except OSError:  # Taken, or a file system without hard links.
                if os.path.lexists(path):
                    raise FileExistsError(errno.EEXIST, "File exists", path) from None
                self.rename(path)

    def _link(self, path: str) -> None:
        # Any src_dir_fd makes Python call linkat, which alone can follow the /proc link.
        os.link(f"/proc/self/fd/{self.descriptor}", path, src_dir_fd=self.descriptor)

    def _close(self) -> None:
        if self._open:
            self._open = False
            os.close(self.descriptor)


def _copy_metadata(path: str, old: os.stat_result, descriptor: int) -> None:
    if sys.platform == "win32":
        return
    for owner in (old.st_uid, -1):  # Only root may give a file away, but a member may keep its group.
        with suppress(OSError):
            os.fchown(descriptor, owner, old.st_gid)
            break
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(path):
                with suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(path, name))
    if os.fstat(descriptor).st_mode != old.st_mode:
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))  # Last, as chown clears set-user-ID.
