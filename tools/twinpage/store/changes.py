"""The only way twinpage replaces a file: all of a set of changes, or none."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from twinpage.errors import TwinpageError

if TYPE_CHECKING:
    from steadyhand.fs import OverlayFileSystem


@dataclass(frozen=True)
class Change:
    path: str  # Relative to the root, with "/".
    before: bytes | None  # None: the file must not exist.
    after: bytes | None  # None: remove it.


def apply(root: Path, changes: Iterable[Change]) -> None:
    """Make the changes in the order given, with any folders they need."""
    changes = list(changes)
    _commit(root, changes)
    sweep(root, changes)


def sweep(root: Path, changes: Iterable[Change]) -> None:
    """Remove the temporary files of an attempt at these changes, or at undoing them, that was killed."""
    contents: dict[str, list[bytes]] = {}
    for change in changes:
        folder = os.path.dirname(os.path.realpath(root / change.path))
        contents.setdefault(folder, []).extend(filter(None, (change.before, change.after)))
    for folder, known in contents.items():
        for file in Path(folder).glob(".steadyhand-*.tmp"):
            with suppress(OSError):
                written = file.read_bytes()
                if any(data.startswith(written) for data in known):
                    file.unlink()


def overwrite(file: Path, data: bytes) -> None:
    """Replace a file of twinpage's own, such as a cache, whatever it holds."""
    real = Path(os.path.realpath(file))
    try:
        before = real.read_bytes() if real.is_file() else None
    except OSError as error:
        raise _explain(error, str(real.parent)) from error
    _commit(real.parent, [Change(real.name, before, data)])


def diff(root: Path, changes: Iterable[Change]) -> str:
    """What `apply` would do, as a unified diff with paths relative to the root."""
    from steadyhand.text.diff import unified_diff

    return "".join(unified_diff(change.path, change.before, change.after) for change in changes)


def _commit(root: Path, changes: Iterable[Change]) -> None:
    from steadyhand.fs import LocalFileSystem, OverlayFileSystem

    top = os.path.realpath(root)
    overlay = OverlayFileSystem(LocalFileSystem())
    try:
        for change in changes:
            if change.before != change.after:
                _stage(overlay, top, change)
        overlay.commit()
    except OSError as error:
        raise _explain(error, top) from error


def _stage(overlay: OverlayFileSystem, top: str, change: Change) -> None:
    from steadyhand.fs.resolve import is_within

    path = os.path.join(top, change.path)
    real = overlay.resolve(path)
    # Removing a link leaves its target alone, so there it is the link that must lie inside.
    touched = overlay.resolve(path, follow=False) if change.after is None else real
    if not is_within(touched, top, os.path):
        raise TwinpageError(
            f"{change.path} leads outside the project, to {touched}; nothing was written",
            "replace the link with a real file or folder, then run the command again",
        )
    if ".git" in Path(os.path.relpath(touched, top)).parts:
        raise TwinpageError(
            f"{change.path} leads into git's own folder, to {touched}; nothing was written",
            "replace the link with a real file or folder, then run the command again",
        )
    if change.after is None:
        overlay.replace(real, change.before or b"", change.before)  # Refuses a file that has changed.
        overlay.remove(touched)
        return
    if change.before is None:
        overlay.makedirs(os.path.dirname(real))
    overlay.replace(real, change.after, change.before)


def _explain(error: OSError, top: str) -> TwinpageError:
    from steadyhand.fs import Conflict, RollbackFailed

    if isinstance(error, RollbackFailed):
        names = ", ".join(_relative(path, top) for path in error.paths)
        return TwinpageError(
            f"writing failed ({error.__cause__}), and these could not be put back: {names}",
            "review them with `git diff`, then run the command again",
        )
    name = _relative(error.filename or top, top)
    if isinstance(error, Conflict):
        return TwinpageError(
            f"{name} changed while twinpage was working; nothing was written", "run the command again"
        )
    return TwinpageError(
        f"cannot write {name}: {(error.strerror or str(error)).lower()}; nothing was written",
        "check the file, its folder's permissions and the free space, then run the command again",
    )


def _relative(path: str, top: str) -> str:
    return Path(os.path.relpath(path, top)).as_posix()
