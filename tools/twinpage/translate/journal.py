"""Write a page with its record so that the next run can finish what a kill cut short.

Without this, a new page beside its old record would look edited by hand.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from twinpage.errors import TwinpageError
from twinpage.project.changes import Change, apply, overwrite
from twinpage.project.project import Project
from twinpage.translate.plan import page_tag


def write(project: Project, changes: Sequence[Change]) -> None:
    folder = _folder(project)
    note = folder / f"{page_tag(changes[0].path)}.json" if folder else None
    if note:
        with suppress(TwinpageError):  # a read-only git directory must not stop the translation
            overwrite(note, json.dumps([change.packed() for change in changes]).encode())
    apply(project.root, changes)
    if note:
        with suppress(OSError):
            note.unlink()


def finish(project: Project) -> list[Change]:
    """Complete each write that stopped between two files, unless one of them has changed since."""
    finished: list[Change] = []
    folder = _folder(project)
    for note in sorted(folder.glob("*.json")) if folder else ():
        try:
            changes = [Change.unpack(*each) for each in json.loads(note.read_bytes())]
        except (ValueError, TypeError):  # damaged, so it tells nothing
            changes = []
        left = [change for change in changes if _on_disk(project, change) != change.after]
        if len(left) < len(changes) and all(_on_disk(project, change) == change.before for change in left):
            apply(project.root, left)
            finished += left
        _sweep(project, changes)
        note.unlink(missing_ok=True)
    return finished


def _sweep(project: Project, changes: Sequence[Change]) -> None:
    """A kill just before the rename leaves the new text in a temporary file, which would dirty the tree."""
    for change in changes:
        for file in (project.root / change.path).parent.glob(".steadyhand-*.tmp"):
            with suppress(OSError):
                if file.read_bytes() == change.after:
                    file.unlink()


def _folder(project: Project) -> Path | None:
    return project.git.directory / "writing-1" if project.git else None


def _on_disk(project: Project, change: Change) -> bytes | None:
    file = project.root / change.path
    return file.read_bytes() if file.is_file() else None
