"""The crash journal: changes are recorded before they are made, so that the next run can finish them.

Without it, a new page beside its old record would look edited by hand, and files that were written for
a commit would look like the user's own work.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.store import state
from twinpage.store.changes import FileChange, apply, remove_temporary_files
from twinpage.store.own_files import files_at

_COMMIT_ENTRY = "uncommitted.json"
_PAGE_ENTRIES = "writing-1"


@dataclass(frozen=True)
class ChangeSet:
    """Changes that belong together. For a commit, they come with its parent and its message."""

    changes: Sequence[FileChange]
    parent: str = ""
    message: str = ""


@dataclass(frozen=True)
class Journal:
    """The writes that are under way: one entry for each page, and one for the commit that is being made.

    A page's entry is made by `write`, and taken up after a crash by `finish`. The commit's is made by
    `record`, removed by `clear`, and taken up by `uncommitted`.
    """

    root: Path
    directory: Path | None
    """None outside a git repository, where nothing is recorded."""

    def write(self, changes: Sequence[FileChange]) -> None:
        """Write a page with its record, keeping an entry for as long as that takes."""
        name = f"{_PAGE_ENTRIES}/{state.page_tag(changes[0].path)}.json"
        with suppress(TwinpageError):  # A read-only git directory must not stop the translation.
            self.record(ChangeSet(changes), name)
        apply(self.root, changes)
        self.clear(name)

    def finish(self) -> list[FileChange]:
        """Complete each page's write that stopped between two files, and return what was written."""
        finished: list[FileChange] = []
        for file in self._page_entries():
            changes = _load_page_entry(file)
            if self._is_under_way(changes):
                remaining = self.unwritten(changes)
                apply(self.root, remaining)
                finished += remaining
            remove_temporary_files(self.root, changes)
            file.unlink(missing_ok=True)
        return finished

    def uncommitted(self, head: str | None, subject: str) -> ChangeSet | None:
        """Return what a run wrote on top of `head` and did not commit, if its message starts with `subject`.

        This also removes the temporary files of a killed run, so call it before asking for a clean tree.
        """
        if self.directory is None:
            return None
        change_set = state.load(self.directory / _COMMIT_ENTRY, _unpack)
        for file in self._page_entries():
            remove_temporary_files(self.root, _load_page_entry(file))
        if change_set is None:
            return None
        remove_temporary_files(self.root, change_set.changes)
        is_same_commit = change_set.parent == head and change_set.message.startswith(subject)
        return change_set if is_same_commit and self._is_under_way(change_set.changes) else None

    def record(self, change_set: ChangeSet, name: str = _COMMIT_ENTRY) -> None:
        """Store an entry for changes that are about to be made. By default it is the commit's entry."""
        if self.directory:
            state.save(self.directory / name, _pack(change_set))

    def clear(self, name: str = _COMMIT_ENTRY) -> None:
        """Remove an entry whose changes are complete, or were undone."""
        if self.directory:
            with suppress(OSError):
                (self.directory / name).unlink()

    def unwritten(self, changes: Sequence[FileChange]) -> list[FileChange]:
        """Return the changes that the files on disk do not show yet."""
        return [change for change in changes if self._read_from_disk(change) != change.after]

    def _page_entries(self) -> list[Path]:
        return sorted(self.directory.glob(f"{_PAGE_ENTRIES}/*.json")) if self.directory else []

    def _is_under_way(self, changes: Sequence[FileChange]) -> bool:
        """Tell whether some changes are written and the other files are untouched.

        Once a person has edited one of the files, the changes are no longer twinpage's to finish.
        """
        remaining = self.unwritten(changes)
        if len(remaining) == len(changes):
            return False
        return all(self._read_from_disk(change) == change.before for change in remaining)

    def _read_from_disk(self, change: FileChange) -> bytes | None:
        try:
            file = self.root / files_at(self.root).follow(change.path)
        except Unreadable:
            return None
        return file.read_bytes() if file.is_file() else None


def _load_page_entry(file: Path) -> Sequence[FileChange]:
    try:
        change_set = state.load(file, _unpack)
    except TwinpageError:  # A damaged entry tells nothing.
        return ()
    return change_set.changes if change_set else ()


def _pack(change_set: ChangeSet) -> dict[str, Any]:
    changes = []
    for change in change_set.changes:
        changes.append([change.path, _to_base64(change.before), _to_base64(change.after)])
    return vars(change_set) | {"changes": changes}


def _unpack(stored: Any) -> ChangeSet:
    # Earlier releases stored a page's changes as a bare list.
    fields = {"changes": stored} if isinstance(stored, list) else stored
    changes = []
    for path, before, after in fields["changes"]:
        changes.append(FileChange(path, _from_base64(before), _from_base64(after)))
    return ChangeSet(**fields | {"changes": changes})


def _to_base64(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()


def _from_base64(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text)
