"""Applying several changes to a file system: all of them, or none."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass

from steadyhand.fs.base import FileSystem, Kind
from steadyhand.fs.errors import Conflict, NotRegularFile, RollbackFailed
from steadyhand.fs.memory import FileNode

# A file costs two descriptors, and macOS allows 256 by default. Each step checks its own base again,
# so a longer commit is as safe against lost updates; it only finds out later.
MAX_LOCKS = 64

Lock = Callable[[Iterable[str]], AbstractContextManager[object]]
Progress = Callable[[int], object]  # Is told the index of each phase, before work on it begins.


@dataclass(frozen=True)
class FileStep:
    """The change of one entry, where None stands for no entry.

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
    def ends(self) -> list[str]:
        return [self.source, self.path] if self.source else [self.path]

    @property
    def moves(self) -> list[tuple[str, str, Kind]]:
        """Each entry that a rename moves: from where, to where, and its kind."""
        if not (self.source and self.new):
            return []
        entries = [("", self.new.kind), *self.inside]
        return [(self.source + rest, self.path + rest, kind) for rest, kind in entries]

    @property
    def paths(self) -> list[str]:
        """Every path at which something changes."""
        return [path for old, new, _ in self.moves for path in (old, new)] or [self.path]

    @property
    def contents(self) -> tuple[bytes | None, bytes | None]:
        """Before and after, as a diff shows them: a file's bytes or a link's target. A folder has none."""
        return _content(self.old), _content(self.new)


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
    """Like `reload_node`, without reading the entry."""
    folder = fs.paths.dirname(path)
    with suppress(NotADirectoryError):
        if fs.resolve(folder) == folder and (stat := fs.lstat(path)):
            return stat.kind
    return None


def plan_rename(fs: FileSystem, source: str, destination: str) -> FileStep:
    """The step that renames the entry at a real path, with a list of all that is in it now."""
    kind = find_kind(fs, source)
    if kind is None:
        raise Conflict(source)
    entries = [("", kind)]
    for rest, found in entries:
        if found == "directory":
            with suppress(PermissionError):  # A folder that cannot be listed still moves.
                for name, inner in fs._entries(source + rest).items():
                    entries.append((rest + fs.paths.sep + name, inner))
    return FileStep(destination, None, FileNode(kind), source, inside=tuple(entries[1:]))


def has_same_content(a: FileNode | None, b: FileNode | None) -> bool:
    """Whether two entries have the same kind and content. Their modes may differ."""
    return (a and (a.kind, a.data, a.target)) == (b and (b.kind, b.data, b.target))


def changes_anything(step: FileStep) -> bool:
    return not has_same_content(step.old, step.new) or _changes_mode(step)


def split_into_phases(changes: Sequence[FileStep]) -> list[list[FileStep]]:
    """Each rename alone, and the runs of steps between them. A path means one entry within a phase."""
    found: list[list[FileStep]] = []
    for change in changes:
        if not found or change.source or found[-1][0].source:
            found.append([])
        found[-1].append(change)
    return found


def commit(
    fs: FileSystem, changes: Sequence[FileStep], locked: bool = False, progress: Progress = lambda _: None
) -> None:
    """Make the changes in order, checking the bases of each phase first. If one fails, undo those before it.

    `locked` says that the caller already holds the locks.
    """
    lock: Lock = nullcontext if locked else fs.lock
    done: list[list[FileStep]] = []
    try:
        for phase in split_into_phases(changes):
            progress(len(done))
            done.append([])
            _commit_phase(fs, phase, lock, done[-1])
    except BaseException as error:
        stuck = []
        while done:
            progress(len(done) - 1)
            stuck += _undo(fs, done.pop(), lock)
        if stuck:
            raise RollbackFailed(stuck) from error
        raise


def split_into_operations(change: FileStep) -> list[FileStep]:
    """A change as single operations. Only new content for a file, or a new mode for a folder, takes one."""
    old, new = change.old, change.new
    if old is None or new is None or old.kind == new.kind == "directory":
        return [change]
    if old.kind == new.kind == "file" and not change.recreate and not _changes_mode(change):
        return [change]
    return [FileStep(change.path, old, None), FileStep(change.path, None, new)]


def apply_operation(fs: FileSystem, step: FileStep) -> bool:
    """Carry out a single operation. Returns whether there was anything to do."""
    if step.source:
        fs.rename(step.source, step.path)
    elif step.new is None:
        if not has_same_content(load_node(fs, step.path), step.old):
            raise Conflict(step.path)
        fs.remove(step.path)
    elif step.new.kind == "file":
        try:
            fs.replace(step.path, step.new.data, step.old.data if step.old else None, step.new.mode)
        except Conflict:
            if step.old and has_same_content(
                load_node(fs, step.path), step.new
            ):  # Done through another of its hard links.
                return False
            raise
    elif step.new.kind == "link":
        fs.symlink(step.path, step.new.target)
    elif step.old is None and not fs.makedirs(step.path):
        return False
    elif step.new.mode is not None:
        fs.chmod(step.path, step.new.mode)
    return True


def _commit_phase(fs: FileSystem, changes: list[FileStep], lock: Lock, done: list[FileStep]) -> None:
    new_folders = {c.path for c in changes if _is_folder(c.new) and c.old and not _is_folder(c.old)}
    for start in range(0, len(changes), MAX_LOCKS):
        batch = changes[start : start + MAX_LOCKS]
        with lock(path for change in batch for path in change.ends):
            if start == 0:
                _check_bases(fs, changes, new_folders)
            steps = [step for change in batch for step in split_into_operations(change)]
            # Folders first, so that the files in them can be prepared with the rest.
            folders = [step for step in steps if _adds_folder(step) and step.path not in new_folders]
            _take_all(fs, folders, done)
            _take_all(fs, [step for step in steps if step not in folders], done)


def _check_bases(fs: FileSystem, changes: Sequence[FileStep], new_folders: set[str]) -> None:
    """`new_folders` replace a file or link, so nothing on the disk is below them yet. Adds what will be."""
    real_folders: set[str] = set()
    for change in changes:
        folder = fs.paths.dirname(change.path)
        if folder in new_folders:
            new_folders.add(change.path)
            continue
        if folder not in real_folders and fs.resolve(folder) != folder:
            raise Conflict(change.path)
        real_folders.add(folder)
        if change.old and change.old.kind == "other":
            raise NotRegularFile(change.path)
        if change.source and find_kind(fs, change.source) != (change.new and change.new.kind):
            raise Conflict(change.source)
        found = load_node(fs, change.path)
        if not has_same_content(found, change.old) and not (_adds_folder(change) and _is_folder(found)):
            raise Conflict(change.path)


def _content(node: FileNode | None) -> bytes | None:
    if node is None or node.kind not in ("file", "link"):
        return None
    return node.target.encode(errors="surrogateescape") if node.kind == "link" else node.data


def _is_folder(node: FileNode | None) -> bool:
    return node is not None and node.kind == "directory"


def _adds_folder(step: FileStep) -> bool:
    return step.old is None and _is_folder(step.new) and not step.source


def _changes_mode(step: FileStep) -> bool:
    modes = {node and node.mode for node in (step.old, step.new)}
    return None not in modes and len(modes) == 2


def _take_all(fs: FileSystem, steps: list[FileStep], done: list[FileStep]) -> None:
    written = {s.path: s.new.data for s in steps if s.new and s.new.kind == "file" and not s.source}
    with fs._prepare(written):
        for step in steps:
            if apply_operation(fs, step):
                done.append(step)


def _undo(fs: FileSystem, done: list[FileStep], lock: Lock) -> list[str]:
    """Returns the paths that could not be put back."""
    stuck = []
    for step in reversed(done):
        try:
            with lock(step.ends):
                if step.source:
                    fs.rename(step.path, step.source)
                else:
                    apply_operation(fs, FileStep(step.path, step.new, step.old))
        except OSError:
            stuck.append(step.path)
    return stuck
