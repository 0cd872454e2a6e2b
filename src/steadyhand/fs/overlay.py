"""A file system that keeps its changes in memory until they are committed."""

from dataclasses import dataclass, replace
from typing import BinaryIO, Literal

from steadyhand.fs.base import FileSystem, Stat
from steadyhand.fs.commit import FileStep, changes_anything, commit, load_node, plan_rename, reload_node
from steadyhand.fs.memory import FileNode, MemoryFileSystem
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


@dataclass(frozen=True)
class _Below(FileNode):
    """Stands for the lower layer's entry at `target`, which was moved here or given another mode."""


class OverlayFileSystem(MemoryFileSystem):
    """Reads fall through to `lower`; writes stay here until `commit()`."""

    def __init__(self, lower: FileSystem) -> None:
        super().__init__()
        self.lower = lower
        self.paths = lower.paths
        self._earlier: list[FileStep] = []  # The steps up to the latest rename, which is the last of them.
        # What each path was when first changed after that. This order also suits the commit: a folder is
        # made before anything in it, and emptied before it is removed.
        self._bases: dict[str, FileNode | None] = {}
        self._originals: dict[
            str, FileNode | None
        ] = {}  # The lower entries as they were seen, by their paths.

    def home(self) -> str:
        return self.lower.home()

    def cwd(self) -> str:
        return self.lower.cwd()

    def changes(self) -> list[Change]:
        """The files and links that differ from the lower layer, in the order they were first changed."""
        changes = []
        for path in dict.fromkeys(path for step in self.steps() for path in step.paths):
            before = self._originals[path] if path in self._originals else reload_node(self.lower, path)
            after = reload_node(self, path) if self._lower_path(path) else self._node(path)
            step = FileStep(path, before, after)
            if changes_anything(step) and step.contents != (None, None):
                changes.append(Change(path, *step.contents))
        return changes

    def diff(self, root: str = "/") -> str:
        """The changes as a unified diff, with names relative to `root`."""
        root = self.resolve(root)
        return "".join(
            unified_diff(self.paths.relpath(c.path, root).replace(self.paths.sep, "/"), c.before, c.after)
            for c in self.changes()
        )

    def commit(self) -> None:
        """Make every change in the lower layer, or raise `OSError`, make none, and keep them here."""
        with self._lock:
            commit(self.lower, self.steps())
            self.discard()

    def discard(self) -> None:
        with self._lock:
            self._folders.clear()
            self._earlier.clear()
            self._bases.clear()
            self._originals.clear()

    def steps(self) -> list[FileStep]:
        """What `commit` would carry out, folders included."""
        with self._lock:
            return self._earlier + self._latest_steps()

    def original(self, lower_path: str) -> FileNode | None:
        return load_node(self.lower, lower_path)

    def _lower_path(self, real_path: str) -> str | None:
        """Where the lower layer has this entry. None if it, or a folder above it, was changed here."""
        path, separator = real_path, self.paths.sep
        while True:
            folder, _, name = path.rpartition(separator)  # Many times as fast as `paths.split`.
            if separator not in folder:
                folder += separator
            if not name:
                return real_path
            if name in self._folders.get(folder, ()):
                node = self._folders[folder][name]
                return node.target + real_path[len(path) :] if isinstance(node, _Below) else None
            path = folder

    def _latest_steps(self) -> list[FileStep]:
        steps = (FileStep(path, base, self._node(path)) for path, base in self._bases.items())
        return [step for step in steps if changes_anything(step)]

    def _mode_set_here(self, real_path: str) -> int | None:
        node = super()._node(real_path)
        return node.mode if node else None

    def _node(self, real_path: str) -> FileNode | None:
        if (below := self._lower_path(real_path)) is None:
            return super()._node(real_path)
        node, mode = self.original(below), self._mode_set_here(real_path)
        return node if node is None or mode is None else replace(node, mode=mode)

    def _stat(self, real_path: str) -> Stat | None:
        if (below := self._lower_path(real_path)) is None:
            return super()._stat(real_path)
        stat, mode = self.lower.lstat(below), self._mode_set_here(real_path)
        return stat if stat is None or mode is None else replace(stat, mode=mode)

    def _probe(self, path: str) -> tuple[str | None, str]:
        below = self._lower_path(path)
        return super()._probe(path) if below is None else self.lower._probe(below)

    def _open(self, real_path: str) -> BinaryIO:
        below = self._lower_path(real_path)
        return super()._open(real_path) if below is None else self.lower.open(below)

    def _names(self, real_path: str) -> set[str]:
        below = self._lower_path(real_path)
        names = set() if below is None else set(self.lower.listdir(below))
        return (names - self._folders.get(real_path, {}).keys()) | super()._names(real_path)

    def _put(self, real_path: str, old: FileNode | None, new: FileNode | None) -> None:
        self._bases.setdefault(real_path, old)
        if (below := self._lower_path(real_path)) is not None:
            self._originals.setdefault(below, old)
            if old and new and old.kind == new.kind == "directory":  # A copy would hide all that is in it.
                new = _Below("directory", target=below, mode=new.mode)
        super()._put(real_path, old, new)

    def _move(self, source: str, destination: str, node: FileNode | None) -> None:
        step = plan_rename(self, source, destination)
        self._earlier += [*self._latest_steps(), step]
        self._bases.clear()
        if step.new and (below := self._lower_path(source)) is not None:
            node = _Below(step.new.kind, target=below, mode=self._mode_set_here(source))
        super()._move(source, destination, node)
