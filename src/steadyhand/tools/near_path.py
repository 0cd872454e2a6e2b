"""Guessing what a path that does not exist was meant to be."""

from contextlib import suppress

from steadyhand.errors import Refusal
from steadyhand.tools.workspace import Workspace

_PATIENCE = 0.1  # Seconds to look for the name in other folders.
_LIKENESS = 0.75
_MAX_NAMES = 5000


def guess_path(workspace: Workspace, real_path: str) -> str | None:
    """The path with a slip in one name mended, or else a file of that name in another folder."""
    with suppress(OSError, Refusal):
        found = _mended(workspace, real_path) or _elsewhere(workspace, workspace.fs.paths.basename(real_path))
        return found and workspace.name_of(found)
    return None


def _mended(workspace: Workspace, real_path: str) -> str | None:
    from difflib import get_close_matches

    fs, missing = workspace.fs, real_path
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


def _elsewhere(workspace: Workspace, name: str) -> str | None:
    walk = workspace.walk(workspace.locate_folder("."), seconds=_PATIENCE)
    for path, kind in walk.entries():
        if kind == "file" and path.rpartition("/")[2] == name:
            return walk.real_path(path)
    return None
