"""What a run of steps comes to for each entry, however often it was changed or moved on the way."""

from collections.abc import Iterable
from dataclasses import dataclass

from steadyhand.fs.commit import FileStep
from steadyhand.fs.memory import FileNode


@dataclass
class NetChange:
    """`before` is None for a new entry, and `after` for one that is gone."""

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
        """A folder that was removed and made again counts as the same one."""
        stayed = self.before == self.after or (self.is_folder and None not in (self.before, self.after))
        return self.origin != self.path or not stayed


def find_net_changes(steps: Iterable[FileStep]) -> list[NetChange]:
    """One for each file and link that differs. Folders are given only when nothing else does."""
    present: dict[str, NetChange] = {}  # By where the entry is now.
    gone: dict[str, NetChange] = {}  # By where it was at first.
    for step in steps:
        for source, path, kind in step.moves:
            moved = present.pop(source, None) or NetChange(source, path, FileNode(kind), FileNode(kind), True)
            moved.path = path
            present[path] = moved
        if step.source:
            continue
        outcome = present.setdefault(step.path, NetChange(step.path, step.path, step.old, step.new))
        if outcome.only_moved:
            outcome.before, outcome.only_moved = step.old, False
        outcome.after = step.new
        if step.new is None:
            del present[step.path]
            if outcome.before:
                outcome.path = outcome.origin
                gone[outcome.origin] = outcome
    for path, outcome in present.items():
        if outcome.before is None:
            outcome.origin = path
            outcome.before = gone.pop(path).before if path in gone else None
    every = [*gone.values(), *present.values()]
    differing = [each for each in every if each.differs]
    return [each for each in differing if not each.is_folder] or differing
