"""The failures that a file system adds to the ordinary `OSError`s."""

import errno
import os


def os_error(number: int, path: str) -> OSError:
    """Return the exception that the operating system would raise, such as `FileNotFoundError` for ENOENT."""
    return OSError(number, os.strerror(number), path)


def read_only_error(path: str) -> OSError:
    """Return the exception for a file whose mode forbids changing it."""
    return PermissionError(errno.EACCES, "File is read-only", path)


class Conflict(OSError):
    """The file is no longer what the change was planned on."""

    def __init__(self, path: str) -> None:
        super().__init__(errno.EAGAIN, "File changed after it was read", path)


class NotRegularFile(OSError):
    """A FIFO, socket or device, which could block or never end."""

    def __init__(self, path: str) -> None:
        super().__init__(errno.EINVAL, "Not a regular file", path)


class RollbackFailed(OSError):
    """A commit failed (see `__cause__`), and `paths` could not be put back as they were."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__(errno.EIO, "Could not undo a failed commit", ", ".join(paths))
        self.paths = paths
