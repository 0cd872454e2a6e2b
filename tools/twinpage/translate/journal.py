"""Write a page with its record so that the next run can finish what a kill cut short.

Without this, a new page beside its old record would look edited by hand.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from twinpage.project.changes import Change, apply
from twinpage.project.project import Project
from twinpage.translate.plan import page_tag


def write(project: Project, changes: Sequence[Change]) -> None:
    folder = _folder(project)
    note = folder / f"{page_tag(changes[0].path)}.json" if folder else None
    if note:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(json.dumps([[c.path, _text(c.before), _text(c.after)] for c in changes]))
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
            changes = [
                Change(path, _data(old), _data(new)) for path, old, new in json.loads(note.read_bytes())
            ]
        except (ValueError, TypeError):  # killed while the note was written, so before any file was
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


def _text(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()


def _data(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text)
