"""Where steadyhand keeps what must outlive a process, away from the user's tree."""

import errno
import os
import stat
import sys


def ensure_state_folder(name: str) -> str:
    """Return a folder that is private to the user, and make it if need be.

    It is under `$XDG_STATE_HOME`, or among the temporary files if there is no home.
    """
    try:
        folder = _ensure_private_folder(_default_folder())
    except OSError:
        if sys.platform == "win32":
            raise
        from tempfile import gettempdir

        folder = _ensure_private_folder(os.path.join(gettempdir(), f"steadyhand-state-{os.geteuid()}"))
    return _ensure_private_folder(os.path.join(folder, name))


def list_state_files(name: str) -> list[str]:
    """List the files in a state folder. This makes no folder in the user's home, as every call looks here."""
    folder = os.path.join(_default_folder(), name)
    try:
        if not os.path.isdir(folder):
            if _can_make(folder):
                return []
            folder = ensure_state_folder(name)
        return [os.path.join(folder, entry) for entry in os.listdir(folder)]
    except OSError:
        return []


def _default_folder() -> str:
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(base, "steadyhand")


def _can_make(folder: str) -> bool:
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return os.path.isdir(folder) and os.access(folder, os.W_OK)


def _ensure_private_folder(folder: str) -> str:
    if not os.path.isabs(folder):
        raise FileNotFoundError(errno.ENOENT, "No home folder", folder)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    status = os.lstat(folder)
    if sys.platform != "win32" and (status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode)):
        raise PermissionError(errno.EACCES, "Not a folder of this user", folder)
    return folder
