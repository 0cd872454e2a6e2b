"""The only way twinpage replaces a file: all of a set of changes, or none."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.store.own_files import FilesOnDisk, files_at

if TYPE_CHECKING:
    from steadyhand.fs import OverlayFileSystem


@dataclass(frozen=True)
class FileChange:
    """A file to create, replace or remove, with the bytes that it is expected to hold until then."""

    path: str  # Relative to the root, with "/".
    before: bytes | None  # None: the file must not exist.
    after: bytes | None  # None: remove it.


def apply(root: Path, changes: Iterable[FileChange]) -> None:
    """Make the changes in the order given, with any folders they need."""
    changes = resolve_links(root, changes)
    _commit(root, changes)
    remove_temporary_files(root, changes)


def resolve_links(root: Path, changes: Iterable[FileChange]) -> list[FileChange]:
    """Return each change at the path of the file that it reaches. Raises if a link may not be followed."""
    files = files_at(root)
    return [_resolve_change(files, change) for change in changes]


def remove_temporary_files(root: Path, changes: Iterable[FileChange]) -> None:
    """Remove the temporary files of an attempt at these changes, or at undoing them, that was killed."""
    files = files_at(root)
    contents_by_folder: dict[Path, list[bytes]] = {}
    for change in changes:
        with suppress(Unreadable):
            folder = (root / files.follow(change.path)).parent
            contents = [data for data in (change.before, change.after) if data]
            contents_by_folder.setdefault(folder, []).extend(contents)
    for folder, contents in contents_by_folder.items():
        for file in folder.glob(".steadyhand-*.tmp"):
            if file.is_symlink():
                continue
            with suppress(OSError):
                written = file.read_bytes()
                if any(data.startswith(written) for data in contents):  # Otherwise it is someone else's.
                    file.unlink()


def overwrite(file: Path, data: bytes) -> None:
    """Replace a file of twinpage's own, such as a cache, whatever it holds."""
    real = Path(os.path.realpath(file))
    try:
        before = real.read_bytes() if real.is_file() else None
    except OSError as error:
        raise _explain_failure(error, str(real.parent)) from error
    _commit(real.parent, [FileChange(real.name, before, data)])


def diff(root: Path, changes: Iterable[FileChange]) -> str:
    """Return what `apply` would do, as a unified diff with paths relative to the root."""
    from steadyhand.text.diff import unified_diff

    return "".join(unified_diff(change.path, change.before, change.after) for change in changes)


def _resolve_change(files: FilesOnDisk, change: FileChange) -> FileChange:
    try:
        real = files.follow_to_write(change.path)
    except Unreadable as error:
        raise TwinpageError(f"{change.path} {error.message}; nothing was written", error.help) from None
    if change.after is None:  # Removing a link leaves the file behind it alone.
        folder, name = posixpath.split(change.path)
        real = posixpath.normpath(f"{files.follow(folder)}/{name}")
    return replace(change, path=real)


def _commit(root: Path, changes: Iterable[FileChange]) -> None:
    """Stage the changes in memory, and then write all of them or none."""
    from steadyhand.fs import LocalFileSystem, OverlayFileSystem

    real_root = os.path.realpath(root)
    overlay = OverlayFileSystem(LocalFileSystem())
    try:
        for change in changes:
            if change.before != change.after:
                _stage(overlay, os.path.join(real_root, change.path), change)
        overlay.commit()
    except OSError as error:
        raise _explain_failure(error, real_root) from error


def _stage(overlay: OverlayFileSystem, path: str, change: FileChange) -> None:
    real = overlay.resolve(path)
    if change.after is None:
        overlay.replace(real, change.before or b"", change.before)  # Refuses a file that has changed.
        overlay.remove(path)
        return
    if change.before is None:
        overlay.makedirs(os.path.dirname(real))
    overlay.replace(real, change.after, change.before)


def _explain_failure(error: OSError, real_root: str) -> TwinpageError:
    from steadyhand.fs import Conflict, RollbackFailed

    if isinstance(error, RollbackFailed):
        names = ", ".join(_relative(path, real_root) for path in error.paths)
        return TwinpageError(
            f"writing failed ({error.__cause__}), and these could not be put back: {names}",
            "review them with `git diff`, then run the command again",
        )
    name = _relative(error.filename or real_root, real_root)
    if isinstance(error, Conflict):
        return TwinpageError(
            f"{name} changed while twinpage was working; nothing was written", "run the command again"
        )
    return TwinpageError(
        f"cannot write {name}: {(error.strerror or str(error)).lower()}; nothing was written",
        "check the file, its folder's permissions and the free space, then run the command again",
    )


def _relative(path: str, real_root: str) -> str:
    return Path(os.path.relpath(path, real_root)).as_posix()
