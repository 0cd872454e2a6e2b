"""Guessing what a path that does not exist was meant to be."""

from contextlib import suppress

from steadyhand.errors import Refusal
from steadyhand.tools.workspace import Workspace

_PATIENCE = 0.1  # Seconds to look for the name in other folders.
_LIKENESS = 0.75
_MOST_NAMES = 5000


def near_path(space: Workspace, real: str) -> str | None:
    """The path with a slip in one name mended, or else a file of that name in another folder."""
    with suppress(OSError, Refusal):
        found = _mended(space, real) or _elsewhere(space, space.fs.paths.basename(real))
        return found and space.name_of(found)
    return None


def _mended(space: Workspace, real: str) -> str | None:
    from difflib import get_close_matches

    fs, missing = space.fs, real
    while (folder := fs.paths.dirname(missing)) != missing and not fs.lstat(folder):
        missing = folder
    if fs.lstat(missing) or not space.is_inside(folder):
        return None
    names = {name.lower(): name for name in fs.listdir(folder)[:_MOST_NAMES]}
    for close in get_close_matches(fs.paths.basename(missing).lower(), names, cutoff=_LIKENESS):
        mended: str = fs.paths.join(folder, names[close]) + real[len(missing) :]
        if space.is_inside(fs.resolve(mended)) and fs.lstat(mended):
            return mended
    return None


def _elsewhere(space: Workspace, name: str) -> str | None:
    walk = space.walk(space.locate_folder("."), seconds=_PATIENCE)
    for path, kind in walk.entries():
        if kind == "file" and path.rpartition("/")[2] == name:
            return walk.real(path)
    return None
