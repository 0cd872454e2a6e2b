"""The steps that a change to files is made of, and reading the entries that they act on."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from steadyhand.fs.base import FileSystem, Kind
from steadyhand.fs.errors import Conflict


@dataclass(frozen=True)
class FileNode:
    """A file, folder or link, with its content but without its path."""

    kind: Kind
    data: bytes = b""
    target: str = ""  # Of a link.
    mode: int | None = None  # None: whatever a new file gets.
    created: int = field(default_factory=time.time_ns, compare=False, repr=False)


@dataclass(frozen=True)
class FileStep:
    """The change of one entry from `old` to `new`, where None stands for no entry.

    With a `source`, the entry there is renamed to `path`. Then `new` gives only its kind.
    """

    path: str
    old: FileNode | None
    new: FileNode | None
    source: str | None = None
    # Remove the old file, rather than give it new content, which its other hard links would get too.
    recreate: bool = False
    inside: tuple[tuple[str, Kind], ...] = ()  # What a renamed folder holds, each by the rest of its path.

    @property
    def own_paths(self) -> list[str]:
        """The step's path, and its source if it is a rename."""
        return [self.source, self.path] if self.source else [self.path]

    @property
    def moves(self) -> list[tuple[str, str, Kind]]:
        """The source, destination and kind of each entry that a rename moves."""
        if not (self.source and self.new):
            return []
        entries = [("", self.new.kind), *self.inside]
        return [(self.source + rest, self.path + rest, kind) for rest, kind in entries]

    @property
    def changed_paths(self) -> list[str]:
        """Every path at which something changes, with those inside a renamed folder."""
        paths = []
        for source, destination, _ in self.moves:
            paths += [source, destination]
        return paths or [self.path]


def load_node(fs: FileSystem, path: str) -> FileNode | None:
    """Read the entry at a real path, with its content. Return None if there is none."""
    stat = fs.lstat(path)
    if stat is None:
        return None
    if stat.kind == "link":
        return FileNode("link", target=fs.readlink(path))
    return FileNode(stat.kind, fs.read(path) if stat.kind == "file" else b"", mode=stat.mode)


def reload_node(fs: FileSystem, path: str) -> FileNode | None:
    """Read the entry at a path that was real once. Return None if one of its folders is now a link."""
    folder = fs.paths.dirname(path)
    try:
        return load_node(fs, path) if fs.resolve(folder) == folder else None
    except NotADirectoryError:
        return None


def find_kind(fs: FileSystem, path: str) -> Kind | None:
    """Return the kind of the entry that `reload_node` would give, without reading its content."""
    folder = fs.paths.dirname(path)
    with suppress(NotADirectoryError):
        if fs.resolve(folder) == folder and (stat := fs.lstat(path)):
            return stat.kind
    return None


def plan_rename(fs: FileSystem, source: str, destination: str) -> FileStep:
    """Return the step that renames the entry at a real path, with a list of all that is in it now."""
    kind = find_kind(fs, source)
    if kind is None:
        raise Conflict(source)
    entries = [("", kind)]
    for rest, entry_kind in entries:  # The list grows as folders are found.
        if entry_kind == "directory":
            with suppress(PermissionError):  # A folder that cannot be listed still moves.
                for name, inner_kind in fs._entries(source + rest).items():
                    entries.append((rest + fs.paths.sep + name, inner_kind))
    return FileStep(destination, None, FileNode(kind), source, inside=tuple(entries[1:]))


def get_content(node: FileNode | None) -> bytes | None:
    """Return what a diff shows of an entry: a file's bytes or a link's target. A folder has no content."""
    if node is None or node.kind not in ("file", "link"):
        return None
    return node.target.encode(errors="surrogateescape") if node.kind == "link" else node.data


def has_same_content(first: FileNode | None, second: FileNode | None) -> bool:
    """Return whether two entries have the same kind and content. Their modes may differ."""
    if first is None or second is None:
        return first is second
    return (first.kind, first.data, first.target) == (second.kind, second.data, second.target)


def changes_anything(step: FileStep) -> bool:
    """Return whether a step changes the kind, the content or the mode of its entry."""
    return not has_same_content(step.old, step.new) or _changes_mode(step)


def list_own_paths(steps: Sequence[FileStep]) -> list[str]:
    """Return the paths that steps name, which are those to lock while they are carried out."""
    paths = []
    for step in steps:
        paths += step.own_paths
    return paths


def split_into_phases(steps: Sequence[FileStep]) -> list[list[FileStep]]:
    """Group steps into phases: each rename alone, and each run of steps between two renames.

    Within a phase, a path always means the same entry.
    """
    phases: list[list[FileStep]] = []
    for step in steps:
        follows_rename = bool(phases and phases[-1][0].source)
        if not phases or step.source or follows_rename:
            phases.append([])
        phases[-1].append(step)
    return phases


def split_into_operations(step: FileStep) -> list[FileStep]:
    """Split a step that replaces an entry into a removal and a creation, where one operation cannot do it.

    One is enough to give a file new content, or a folder a new mode.
    """
    old, new = step.old, step.new
    if old is None or new is None or old.kind == new.kind == "directory":
        return [step]
    if old.kind == new.kind == "file" and not step.recreate and not _changes_mode(step):
        return [step]
    return [FileStep(step.path, old, None), FileStep(step.path, None, new)]


def _changes_mode(step: FileStep) -> bool:
    if step.old is None or step.new is None:
        return False
    return None not in (step.old.mode, step.new.mode) and step.old.mode != step.new.mode
