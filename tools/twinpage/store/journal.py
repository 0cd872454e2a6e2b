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

_COMMIT, _PAGES = "uncommitted.json", "writing-1"


@dataclass(frozen=True)
class ChangeSet:
    """Changes that belong together. For a commit, they come with its parent and its message."""

    changes: Sequence[FileChange]
    parent: str = ""
    message: str = ""


@dataclass(frozen=True)
class Journal:
    """One entry for each page that is being written, and one for the commit that is being made."""

    root: Path
    directory: Path | None
    """None outside a git repository, where nothing is recorded."""

    def write(self, changes: Sequence[FileChange]) -> None:
        """Write a page with its record."""
        name = f"{_PAGES}/{state.page_tag(changes[0].path)}.json"
        with suppress(TwinpageError):  # A read-only git directory must not stop the translation.
            self.record(ChangeSet(changes), name)
        apply(self.root, changes)
        self.clear(name)

    def finish(self) -> list[FileChange]:
        """Complete each page's write that stopped between two files, and return what was written."""
        finished: list[FileChange] = []
        for file in self._entries():
            edits = None
            with suppress(TwinpageError):  # A damaged entry tells nothing.
                edits = state.load(file, _unpack)
            if edits and self._is_under_way(edits):
                left = self.unwritten(edits.changes)
                apply(self.root, left)
                finished += left
            remove_temporary_files(self.root, edits.changes if edits else ())
            file.unlink(missing_ok=True)
        return finished

    def uncommitted(self, head: str | None, subject: str) -> ChangeSet | None:
        """What a run wrote on top of `head` for a commit that starts with `subject`, and did not commit.

        This also removes the temporary files of a killed run, so call it before asking for a clean tree.
        """
        edits = state.load(self.directory / _COMMIT, _unpack) if self.directory else None
        for file in self._entries():
            with suppress(TwinpageError):
                remove_temporary_files(self.root, (state.load(file, _unpack) or ChangeSet(())).changes)
        remove_temporary_files(self.root, edits.changes if edits else ())
        is_ours = edits and edits.parent == head and edits.message.startswith(subject)
        return edits if edits and is_ours and self._is_under_way(edits) else None

    def record(self, edits: ChangeSet, name: str = _COMMIT) -> None:
        if self.directory:
            changes = [[each.path, _text(each.before), _text(each.after)] for each in edits.changes]
            state.save(self.directory / name, vars(edits) | {"changes": changes})

    def clear(self, name: str = _COMMIT) -> None:
        if self.directory:
            with suppress(OSError):
                (self.directory / name).unlink()

    def unwritten(self, changes: Sequence[FileChange]) -> list[FileChange]:
        return [change for change in changes if self._on_disk(change) != change.after]

    def _entries(self) -> list[Path]:
        return sorted(self.directory.glob(f"{_PAGES}/*.json")) if self.directory else []

    def _is_under_way(self, edits: ChangeSet) -> bool:
        """Whether some are written and the rest untouched. Once anyone edits a file, they are theirs."""
        left = self.unwritten(edits.changes)
        return len(left) < len(edits.changes) and all(self._on_disk(each) == each.before for each in left)

    def _on_disk(self, change: FileChange) -> bytes | None:
        try:
            file = self.root / files_at(self.root).follow(change.path)
        except Unreadable:
            return None
        return file.read_bytes() if file.is_file() else None


def _text(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()


def _unpack(stored: Any) -> ChangeSet:
    fields = {"changes": stored} if isinstance(stored, list) else stored
    changes = [
        FileChange(path, *(None if text is None else b64decode(text) for text in sides))
        for path, *sides in fields["changes"]
    ]
    return ChangeSet(**fields | {"changes": changes})
