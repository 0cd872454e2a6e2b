"""Putting a whole file in place on the local disk in one step.

The data goes into a draft: a temporary file in the same folder, which is flushed and then given the name.
"""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from steadyhand.fs.errors import Conflict
from steadyhand.fs.flock import try_flock

BINARY = getattr(os, "O_BINARY", 0)
_DRAFT_PREFIX = ".steadyhand-"
_FEW_FILES = 8  # So many are not worth starting threads for.
_FLUSH_THREADS = 16
_NAMELESS = getattr(os, "O_TMPFILE", 0) if os.path.isdir("/proc/self/fd") else 0

_prepared: ContextVar[dict[str, "_Draft"]] = ContextVar("prepared")


def create(path: str, data: bytes, mode: int | None = None) -> None:
    """Make a new file. Raises `Conflict` when the name is taken, even a moment before."""
    with _open_flushed_draft(path, data, private=mode is not None) as draft:
        if mode is not None and sys.platform != "win32":
            os.fchmod(draft.descriptor, mode)
        try:
            draft.claim(path)
        except FileExistsError:
            raise Conflict(path) from None


def swap(path: str, data: bytes, old: os.stat_result, verify: Callable[[], None]) -> None:
    """Replace a file with one that has its mode and owner. `verify` runs last, and raises to prevent that."""
    with _open_flushed_draft(path, data, private=True) as draft:
        _copy_metadata(path, old, draft.descriptor)
        verify()
        draft.rename(path)


@contextmanager
def prepare_drafts(files: Mapping[str, bytes], private: bool = False) -> Iterator[None]:
    """Write and flush drafts for `create` and `swap` to use in the block.

    Flushed together, the drafts share their waits for the disk.
    """
    if len(files) <= _FEW_FILES:
        yield
        return
    from concurrent.futures import ThreadPoolExecutor

    drafts: dict[str, _Draft] = {}
    with ExitStack() as stack:
        for path, data in files.items():
            # Its folder may not exist yet. A real error recurs in `create` or `swap`.
            with suppress(OSError):
                drafts[path] = stack.enter_context(_Draft(path, data, private or os.path.lexists(path)))
        with ThreadPoolExecutor(_FLUSH_THREADS) as pool:
            list(pool.map(os.fsync, [draft.descriptor for draft in drafts.values()]))
        token = _prepared.set(drafts)
        stack.callback(_prepared.reset, token)
        yield


@contextmanager
def _open_flushed_draft(path: str, data: bytes, private: bool) -> Iterator["_Draft"]:
    ready = _prepared.get({}).pop(path, None)
    if ready and ready.data is data and ready.private == private:
        with ready:
            yield ready
        return
    with _Draft(path, data, private) as draft:
        os.fsync(draft.descriptor)
        yield draft


def remove_drafts(files: Iterable[tuple[str, bytes]]) -> None:
    """Remove each draft that lies beside one of these paths and holds its data, or the start of that."""
    folders: dict[str, list[bytes]] = {}
    for path, data in files:
        folders.setdefault(os.path.dirname(path), []).append(data)
    for folder, contents in folders.items():
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.startswith(_DRAFT_PREFIX) and name.endswith(".tmp"):
                    with open(os.path.join(folder, name), "rb") as file:
                        written = file.read()
                    if any(data.startswith(written) for data in contents):
                        os.unlink(file.name)


def write_all(descriptor: int, data: bytes) -> None:
    """Write all of `data`, however many calls that takes."""
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


class _Draft:
    """A file beside its destination. On Linux it has no name until it is whole, so a kill leaves nothing."""

    def __init__(self, destination: str, data: bytes, private: bool) -> None:
        self.data = data
        self.private = private  # Readable by no one else until it is given its final mode.
        self._path = os.path.join(os.path.dirname(destination), f"{_DRAFT_PREFIX}{os.urandom(8).hex()}.tmp")
        self._has_name = False
        self.descriptor = self._create(0o600 if private else 0o666)
        self._is_open = True
        try:
            write_all(self.descriptor, data)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> "_Draft":
        return self

    def __exit__(self, *_: object) -> None:
        if sys.platform == "win32":
            self._close()
        if self._has_name:
            self._has_name = False
            with suppress(OSError):
                os.unlink(self._path)
        self._close()

    def rename(self, path: str) -> None:
        """Move the draft to `path`, over any file that is there."""
        if not self._has_name:
            self._link(self._path)
            self._has_name = True
        self._close()
        os.replace(self._path, path)
        self._has_name = False

    def claim(self, path: str) -> None:
        """Give the draft the name `path`, or raise `FileExistsError` if that is taken."""
        if sys.platform == "win32":
            self._close()
            os.rename(self._path, path)
        elif not self._has_name:
            self._link(path)
        else:
            try_flock(self.descriptor)  # For a moment the file has two names: keep editors off until then.
            try:
                os.link(self._path, path)
            except OSError:  # Taken, or a file system without hard links.
                if os.path.lexists(path):
                    raise FileExistsError(errno.EEXIST, "File exists", path) from None
                self.rename(path)

    def _create(self, mode: int) -> int:
        if _NAMELESS:
            with suppress(OSError):  # Not every file system can.
                return os.open(os.path.dirname(self._path), _NAMELESS | os.O_WRONLY, mode)
        descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode)
        self._has_name = True
        return descriptor

    def _link(self, path: str) -> None:
        # Any src_dir_fd makes Python call linkat, which alone can follow the /proc link.
        os.link(f"/proc/self/fd/{self.descriptor}", path, src_dir_fd=self.descriptor)

    def _close(self) -> None:
        if self._is_open:
            self._is_open = False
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
