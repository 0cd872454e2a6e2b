"""The one resolver: from a path to the real place it names, a component at a time."""

import errno
from collections.abc import Callable
from types import ModuleType

from steadyhand.fs.errors import os_error

MAX_LINKS = 40

# Given a path whose folders are real: its kind (None when absent) and, for a link, its target.
Probe = Callable[[str], tuple[str | None, str]]


def resolve(path: str, probe: Probe, paths: ModuleType, follow: bool) -> str:
    """Follow links as the kernel does. The end of the path need not exist; a loop raises ELOOP."""
    real_path, pending = _split(path, paths)
    kind: str | None = "directory"
    links = 0
    while pending:
        name = pending.pop()
        if kind not in ("directory", None):
            raise os_error(errno.ENOTDIR, path)
        if name == "..":
            if kind is None:
                raise os_error(errno.ENOENT, path)
            real_path = paths.dirname(real_path)
            continue
        parent = real_path
        real_path = parent.rstrip(paths.sep) + paths.sep + name
        kind, target = probe(real_path) if kind else (None, "")
        if kind == "link" and (pending or follow):
            links += 1
            if links > MAX_LINKS:
                raise os_error(errno.ELOOP, path)
            top, names = _split(target, paths)
            real_path = top if paths.isabs(target) else parent
            kind = "directory"
            pending += names
    return real_path


def is_within(path: str, folder: str, paths: ModuleType) -> bool:
    """Return whether a real path is a real folder or lies below it."""
    path = paths.normcase(path)
    folder = paths.normcase(folder)
    return bool(path == folder or path.startswith(folder.rstrip(paths.sep) + paths.sep))


def _split(path: str, paths: ModuleType) -> tuple[str, list[str]]:
    """Return the top folder of a path, and its components in reverse, as a stack."""
    drive, rest = paths.splitdrive(path)
    names = rest.replace(paths.sep, "/").split("/")
    return drive + paths.sep, [name for name in reversed(names) if name not in ("", ".")]
