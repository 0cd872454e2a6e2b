"""A file system that keeps its changes in memory until they are committed."""

from dataclasses import dataclass, replace
from typing import BinaryIO, Literal

from steadyhand.fs.base import FileSystem, Stat
from steadyhand.fs.commit import commit
from steadyhand.fs.memory import MemoryFileSystem
from steadyhand.fs.steps import (
    FileNode,
    FileStep,
    changes_anything,
    get_content,
    load_node,
    plan_rename,
    reload_node,
)
from steadyhand.text.diff import unified_diff


@dataclass(frozen=True)
class Change:
    """What a commit would do to a file or link. The content of a link is its target."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def kind(self) -> Literal["added", "modified", "deleted"]:
        if self.before is None:
            return "added"
        return "deleted" if self.after is None else "modified"


@dataclass(frozen=True)
class _LowerEntry(FileNode):
    """Stands for the lower layer's entry at `target`, which was moved here or given another mode."""


class OverlayFileSystem(MemoryFileSystem):
    """A file system over another. Reads fall through to `lower`; writes stay here until `commit()`."""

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
        """Return the files and links that differ from the lower layer, in order of their first change."""
        paths = []
        for step in self.steps():
            paths += step.changed_paths
        changes = []
        for path in dict.fromkeys(paths):
            before = self._originals[path] if path in self._originals else reload_node(self.lower, path)
            after = reload_node(self, path) if self._lower_path(path) else self._node(path)
            change = Change(path, get_content(before), get_content(after))
            has_content = change.before is not None or change.after is not None
            if has_content and changes_anything(FileStep(path, before, after)):
                changes.append(change)
        return changes

    def diff(self, root: str = "/") -> str:
        """Return the changes as a unified diff, with names relative to `root`."""
        root = self.resolve(root)
        diffs = []
        for change in self.changes():
            name = self.paths.relpath(change.path, root).replace(self.paths.sep, "/")
            diffs.append(unified_diff(name, change.before, change.after))
        return "".join(diffs)

    def commit(self) -> None:
        """Make every change in the lower layer, or raise `OSError`, make none, and keep them here."""
        with self._lock:
            commit(self.lower, self.steps())
            self.discard()

    def discard(self) -> None:
        """Forget every change."""
        with self._lock:
            self._folders.clear()
            self._earlier.clear()
            self._bases.clear()
            self._originals.clear()

    def steps(self) -> list[FileStep]:
        """Return the steps that `commit` would carry out, with those on folders."""
        with self._lock:
            return self._earlier + self._latest_steps()

    def original(self, lower_path: str) -> FileNode | None:
        """Read an entry of the lower layer."""
        return load_node(self.lower, lower_path)

    def _lower_path(self, real_path: str) -> str | None:
        """Return where the lower layer has this entry, or None if it or a folder above was changed here."""
        path = real_path
        separator = self.paths.sep
        while True:
            folder, _, name = path.rpartition(separator)  # Many times as fast as `paths.split`.
            if separator not in folder:
                folder += separator
            if not name:
                return real_path
            if name in self._folders.get(folder, ()):
                node = self._folders[folder][name]
                return node.target + real_path[len(path) :] if isinstance(node, _LowerEntry) else None
            path = folder

    def _latest_steps(self) -> list[FileStep]:
        steps = (FileStep(path, base, self._node(path)) for path, base in self._bases.items())
        return [step for step in steps if changes_anything(step)]

    def _mode_set_here(self, real_path: str) -> int | None:
        node = super()._node(real_path)
        return node.mode if node else None

    def _node(self, real_path: str) -> FileNode | None:
        if (lower_path := self._lower_path(real_path)) is None:
            return super()._node(real_path)
        node = self.original(lower_path)
        mode = self._mode_set_here(real_path)
        return node if node is None or mode is None else replace(node, mode=mode)

    def _stat(self, real_path: str) -> Stat | None:
        if (lower_path := self._lower_path(real_path)) is None:
            return super()._stat(real_path)
        stat = self.lower.lstat(lower_path)
        mode = self._mode_set_here(real_path)
        return stat if stat is None or mode is None else replace(stat, mode=mode)

    def _probe(self, path: str) -> tuple[str | None, str]:
        lower_path = self._lower_path(path)
        return super()._probe(path) if lower_path is None else self.lower._probe(lower_path)

    def _open(self, real_path: str) -> BinaryIO:
        lower_path = self._lower_path(real_path)
        return super()._open(real_path) if lower_path is None else self.lower.open(lower_path)

    def _names(self, real_path: str) -> set[str]:
        lower_path = self._lower_path(real_path)
        names = set() if lower_path is None else set(self.lower.listdir(lower_path))
        return (names - self._folders.get(real_path, {}).keys()) | super()._names(real_path)

    def _put(self, real_path: str, old: FileNode | None, new: FileNode | None) -> None:
        self._bases.setdefault(real_path, old)
        if (lower_path := self._lower_path(real_path)) is not None:
            self._originals.setdefault(lower_path, old)
            if old and new and old.kind == new.kind == "directory":  # A copy would hide all that is in it.
                new = _LowerEntry("directory", target=lower_path, mode=new.mode)
        super()._put(real_path, old, new)

    def _move(self, source: str, destination: str, node: FileNode | None) -> None:
        step = plan_rename(self, source, destination)
        self._earlier += [*self._latest_steps(), step]
        self._bases.clear()
        if step.new and (lower_path := self._lower_path(source)) is not None:
            node = _LowerEntry(step.new.kind, target=lower_path, mode=self._mode_set_here(source))
        super()._move(source, destination, node)
