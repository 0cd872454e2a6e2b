"""A file system that keeps its changes in memory until they are committed.

The overlay holds only the entries that were changed, and asks the lower layer about any other path. A rename
copies nothing. After `/old` is renamed to `/new`, the overlay holds a mark that `/old` is gone and a redirect
from `/new` to `/old`, so `/new/a.txt` is read from the lower layer's `/old/a.txt`.

It also notes the steps that a commit must take. Changes to one path merge into one step, but never across a
rename, after which that path may mean another file.
"""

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
class _Redirect(FileNode):
    """Stands for the lower layer's entry at the path `target`, which was moved here or given another mode."""


class OverlayFileSystem(MemoryFileSystem):
    """A file system over another. Reads fall through to `lower`; writes stay here until `commit()`."""

    def __init__(self, lower: FileSystem) -> None:
        super().__init__()
        self.lower = lower
        self.paths = lower.paths
        self._steps_to_last_rename: list[FileStep] = []  # That rename is the last of them.
        # For each path that was changed since, what it held before. The order of first changes suits a
        # commit: a folder is made before anything in it, and emptied before it is removed.
        self._before_change: dict[str, FileNode | None] = {}
        # What the lower layer held when it was read, by the path there.
        self._lower_nodes: dict[str, FileNode | None] = {}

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
            was_read = path in self._lower_nodes
            before = self._lower_nodes[path] if was_read else reload_node(self.lower, path)
            after = reload_node(self, path) if self._find_lower_path(path) else self._node(path)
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
            self._steps_to_last_rename.clear()
            self._before_change.clear()
            self._lower_nodes.clear()

    def steps(self) -> list[FileStep]:
        """Return the steps that `commit` would carry out, with those on folders."""
        with self._lock:
            return self._steps_to_last_rename + self._list_steps_since_rename()

    def read_lower(self, lower_path: str) -> FileNode | None:
        """Read an entry of the lower layer."""
        return load_node(self.lower, lower_path)

    def _find_lower_path(self, real_path: str) -> str | None:
        """Return the path at which to ask the lower layer about this one, or None if it has no say.

        That depends on the nearest entry that the overlay holds, at this path or above it.
        """
        path = real_path
        separator = self.paths.sep
        while True:
            folder, _, name = path.rpartition(separator)  # Many times as fast as `paths.split`.
            if separator not in folder:  # The top folder keeps its slash.
                folder += separator
            if not name:  # Nothing on the way to the top was changed.
                return real_path
            if name in self._folders.get(folder, ()):
                node = self._folders[folder][name]
                if not isinstance(node, _Redirect):  # It was written or removed here.
                    return None
                return node.target + real_path[len(path) :]
            path = folder

    def _list_steps_since_rename(self) -> list[FileStep]:
        steps = (FileStep(path, old, self._node(path)) for path, old in self._before_change.items())
        return [step for step in steps if changes_anything(step)]

    def _get_own_mode(self, real_path: str) -> int | None:
        node = super()._node(real_path)
        return node.mode if node else None

    # The rest overrides the storage of `MemoryFileSystem`, so that it falls through to the lower layer.

    def _node(self, real_path: str) -> FileNode | None:
        if (lower_path := self._find_lower_path(real_path)) is None:
            return super()._node(real_path)
        node = self.read_lower(lower_path)
        mode = self._get_own_mode(real_path)
        return node if node is None or mode is None else replace(node, mode=mode)

    def _stat(self, real_path: str) -> Stat | None:
        if (lower_path := self._find_lower_path(real_path)) is None:
            return super()._stat(real_path)
        stat = self.lower.lstat(lower_path)
        mode = self._get_own_mode(real_path)
        return stat if stat is None or mode is None else replace(stat, mode=mode)

    def _probe(self, path: str) -> tuple[str | None, str]:
        lower_path = self._find_lower_path(path)
        return super()._probe(path) if lower_path is None else self.lower._probe(lower_path)

    def _open(self, real_path: str) -> BinaryIO:
        lower_path = self._find_lower_path(real_path)
        return super()._open(real_path) if lower_path is None else self.lower.open(lower_path)

    def _names(self, real_path: str) -> set[str]:
        lower_path = self._find_lower_path(real_path)
        lower_names = set() if lower_path is None else set(self.lower.listdir(lower_path))
        changed_names = self._folders.get(real_path, {}).keys()  # With those that were removed.
        return (lower_names - changed_names) | super()._names(real_path)

    def _put(self, real_path: str, old: FileNode | None, new: FileNode | None) -> None:
        self._before_change.setdefault(real_path, old)
        if (lower_path := self._find_lower_path(real_path)) is not None:
            self._lower_nodes.setdefault(lower_path, old)
            # A folder only gets another mode. Without a redirect, it would look empty from now on.
            if old and new and old.kind == new.kind == "directory":
                new = _Redirect("directory", target=lower_path, mode=new.mode)
        super()._put(real_path, old, new)

    def _move(self, source: str, destination: str, node: FileNode | None) -> None:
        step = plan_rename(self, source, destination)
        self._steps_to_last_rename += [*self._list_steps_since_rename(), step]
        self._before_change.clear()
        if step.new and (lower_path := self._find_lower_path(source)) is not None:
            node = _Redirect(step.new.kind, target=lower_path, mode=self._get_own_mode(source))
        super()._move(source, destination, node)
