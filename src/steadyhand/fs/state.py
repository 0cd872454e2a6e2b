"""Where steadyhand keeps what must outlive a process, away from the user's tree."""

import errno
import os
import stat
import sys


def ensure_state_folder(name: str) -> str:
    """A folder private to the user: under `$XDG_STATE_HOME`, or among temporary files if there is no home."""
    try:
        folder = _private(_usual())
    except OSError:
        if sys.platform == "win32":
            raise
        from tempfile import gettempdir

        folder = _private(os.path.join(gettempdir(), f"steadyhand-state-{os.geteuid()}"))
    return _private(os.path.join(folder, name))


def list_state_files(name: str) -> list[str]:
    """The files in `state_folder(name)`. Makes no folder in the user's home, as every call looks here."""
    folder = os.path.join(_usual(), name)
    try:
        if not os.path.isdir(folder):
            if _can_make(folder):
                return []
            folder = ensure_state_folder(name)
        return [os.path.join(folder, entry) for entry in os.listdir(folder)]
    except OSError:
        return []


def _usual() -> str:
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(base, "steadyhand")


def _can_make(folder: str) -> bool:
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return os.path.isdir(folder) and os.access(folder, os.W_OK)


def _private(folder: str) -> str:
    if not os.path.isabs(folder):
        raise FileNotFoundError(errno.ENOENT, "No home folder", folder)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    found = os.lstat(folder)
    if sys.platform != "win32" and (found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode)):
        raise PermissionError(errno.EACCES, "Not a folder of this user", folder)
    return folder
