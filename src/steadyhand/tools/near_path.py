"""Guessing what a path that does not exist was meant to be."""

from contextlib import suppress

from steadyhand.errors import Refusal
from steadyhand.tools.workspace import Workspace

_PATIENCE = 0.1  # Seconds to look for the name in other folders.
_LIKENESS = 0.75
_MAX_NAMES = 5000


def guess_path(workspace: Workspace, real_path: str) -> str | None:
    """Return the path with a slip in one name mended, or else a file of that name in another folder."""
    with suppress(OSError, Refusal):
        guess = _mend_name(workspace, real_path)
        if guess is None:
            guess = _find_elsewhere(workspace, workspace.fs.paths.basename(real_path))
        return workspace.name_of(guess) if guess else None
    return None


def _mend_name(workspace: Workspace, real_path: str) -> str | None:
    """Return a path that exists, and differs only by a similar name for the first one that is missing."""
    from difflib import get_close_matches

    fs = workspace.fs
    missing = real_path
    while (folder := fs.paths.dirname(missing)) != missing and not fs.lstat(folder):
        missing = folder
    if fs.lstat(missing) or not workspace.is_inside(folder):
        return None
    names = {name.lower(): name for name in fs.listdir(folder)[:_MAX_NAMES]}
    for close in get_close_matches(fs.paths.basename(missing).lower(), names, cutoff=_LIKENESS):
        mended: str = fs.paths.join(folder, names[close]) + real_path[len(missing) :]
        if workspace.is_inside(fs.resolve(mended)) and fs.lstat(mended):
            return mended
    return None


def _find_elsewhere(workspace: Workspace, name: str) -> str | None:
    walk = workspace.walk(workspace.locate_folder("."), seconds=_PATIENCE)
    for path, kind in walk.entries():
        if kind == "file" and path.rpartition("/")[2] == name:
            return walk.real_path(path)
    return None
