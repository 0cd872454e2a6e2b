"""A file system that keeps its changes in memory until they are committed."""

from dataclasses import dataclass
from typing import BinaryIO, Literal

from steadyhand.fs.base import FileSystem, Stat
from steadyhand.fs.commit import Step, changes_anything, commit, load
from steadyhand.fs.memory import MemoryFileSystem, Node
from steadyhand.text.diff import unified_diff


@dataclass(frozen=True)
class Change:
    """What a commit would do to a file or link. The content of a link is its target."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def kind(self) -> Literal["added", "modified", "deleted"]:
        return "added" if self.before is None else "deleted" if self.after is None else "modified"


class OverlayFileSystem(MemoryFileSystem):
    """Reads fall through to `lower`; writes stay here until `commit()`."""

    def __init__(self, lower: FileSystem) -> None:
        super().__init__()
        self.lower = lower
        self.paths = lower.paths
        # What each path was when first changed. That order also suits the commit: a folder is made
        # before anything in it, and emptied before it is removed.
        self._bases: dict[str, Node | None] = {}

    def home(self) -> str:
        return self.lower.home()

    def cwd(self) -> str:
        return self.lower.cwd()

    def changes(self) -> list[Change]:
        """The files and links that differ from the lower layer, in the order they were first changed."""
        changes = (Change(step.path, *step.contents) for step in self.steps())
        return [change for change in changes if change.before is not None or change.after is not None]

    def diff(self, root: str = "/") -> str:
        """The changes as a unified diff, with names relative to `root`."""
        root = self.resolve(root)
        return "".join(
            unified_diff(self.paths.relpath(c.path, root).replace(self.paths.sep, "/"), c.before, c.after)
            for c in self.changes()
        )

    def commit(self) -> None:
        """Make every change in the lower layer, or raise `OSError`, make none, and keep them here."""
        with self._guard:
            commit(self.lower, self.steps())
            self.discard()

    def discard(self) -> None:
        with self._guard:
            self._folders.clear()
            self._bases.clear()

    def steps(self) -> list[Step]:
        """What `commit` would carry out, folders included."""
        with self._guard:
            steps = (Step(path, base, self._node(path)) for path, base in self._bases.items())
            return [step for step in steps if changes_anything(step)]

    def _set_folder_mode(self, folder: str, mode: int) -> None:
        if self._is_upper(folder):  # Copying a lower folder up would hide all that is in it.
            super()._set_folder_mode(folder, mode)

    def _is_upper(self, real: str) -> bool:
        """A removed or changed entry hides the lower one, and a folder made here hides all below it."""
        while real and real not in self._bases:
            real = real.rpartition(self.paths.sep)[0]
        return bool(real)

    def _node(self, real: str) -> Node | None:
        return super()._node(real) if self._is_upper(real) else load(self.lower, real)

    def _stat(self, real: str) -> Stat | None:
        return super()._stat(real) if self._is_upper(real) else self.lower.lstat(real)

    def _probe(self, path: str) -> tuple[str | None, str]:
        return super()._probe(path) if self._is_upper(path) else self.lower._probe(path)

    def _open(self, real: str) -> BinaryIO:
        return super()._open(real) if self._is_upper(real) else self.lower.open(real)

    def _names(self, real: str) -> set[str]:
        below = set() if self._is_upper(real) else set(self.lower.listdir(real))
        return (below - self._folders.get(real, {}).keys()) | super()._names(real)

    def _put(self, real: str, old: Node | None, new: Node | None) -> None:
        self._bases.setdefault(real, old)
        super()._put(real, old, new)
