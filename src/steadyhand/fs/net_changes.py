"""The net effect of a series of steps on each entry, however often it was changed or moved on the way."""

from collections.abc import Iterable
from dataclasses import dataclass

from steadyhand.fs.steps import FileNode, FileStep


@dataclass
class NetChange:
    """The net change to one entry, which was at `origin` and is now at `path`.

    `before` is None for a new entry, and `after` for one that is gone.
    """

    origin: str
    path: str
    before: FileNode | None
    after: FileNode | None
    only_moved: bool = False  # Then the two nodes give its kind, but not its content.

    @property
    def is_folder(self) -> bool:
        return all(node.kind == "directory" for node in (self.before, self.after) if node)

    @property
    def differs(self) -> bool:
        """Whether the entry has changed or moved. A folder that was removed and made again has not."""
        if self.origin != self.path:
            return True
        if self.is_folder and self.before and self.after:
            return False
        return self.before != self.after


def find_net_changes(steps: Iterable[FileStep]) -> list[NetChange]:
    """Return the net change to each file and link that differs. Folders are given only if nothing else is."""
    present: dict[str, NetChange] = {}  # By where the entry is now.
    gone: dict[str, NetChange] = {}  # By where it was at first.
    for step in steps:
        if step.source:
            _add_rename(step, present)
        else:
            _add_change(step, present, gone)
    for path, change in present.items():
        if change.before is None:  # A new entry where another was removed counts as a change to that one.
            change.origin = path
            change.before = gone.pop(path).before if path in gone else None
    differing = [change for change in [*gone.values(), *present.values()] if change.differs]
    files_and_links = [change for change in differing if not change.is_folder]
    return files_and_links or differing


def _add_rename(step: FileStep, present: dict[str, NetChange]) -> None:
    for source, destination, kind in step.moves:
        change = present.pop(source, None)
        if change is None:
            change = NetChange(source, destination, FileNode(kind), FileNode(kind), only_moved=True)
        change.path = destination
        present[destination] = change


def _add_change(step: FileStep, present: dict[str, NetChange], gone: dict[str, NetChange]) -> None:
    change = present.setdefault(step.path, NetChange(step.path, step.path, step.old, step.new))
    if change.only_moved:
        change.before = step.old
        change.only_moved = False
    change.after = step.new
    if step.new is None:
        del present[step.path]
        if change.before:
            change.path = change.origin
            gone[change.origin] = change
