"""Applying several changes to a file system: all of them, or none."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass

from steadyhand.fs.base import FileSystem, Kind
from steadyhand.fs.errors import Conflict, NotRegularFile, RollbackFailed
from steadyhand.fs.memory import Node

# A file costs two descriptors, and macOS allows 256 by default. Each step checks its own base again,
# so a longer commit is as safe against lost updates; it only finds out later.
MOST_LOCKS = 64

Lock = Callable[[Iterable[str]], AbstractContextManager[object]]
Progress = Callable[[int], object]  # Is told the index of each phase, before work on it begins.


@dataclass(frozen=True)
class Step:
    """The change of one entry, where None stands for no entry.

    With a `source`, the entry there is renamed to `path`. Then `new` gives only its kind.
    """

    path: str
    old: Node | None
    new: Node | None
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


def load(fs: FileSystem, path: str) -> Node | None:
    """The entry at a real path, with its content."""
    stat = fs.lstat(path)
    if stat is None:
        return None
    if stat.kind == "link":
        return Node("link", target=fs.readlink(path))
    return Node(stat.kind, fs.read(path) if stat.kind == "file" else b"", mode=stat.mode)


def load_again(fs: FileSystem, path: str) -> Node | None:
    """Like `load`, for a path that was real once. If one of its folders is now a link, nothing is there."""
    folder = fs.paths.dirname(path)
    try:
        return load(fs, path) if fs.resolve(folder) == folder else None
    except NotADirectoryError:
        return None


def kind_at(fs: FileSystem, path: str) -> Kind | None:
    """Like `load_again`, without reading the entry."""
    folder = fs.paths.dirname(path)
    with suppress(NotADirectoryError):
        if fs.resolve(folder) == folder and (stat := fs.lstat(path)):
            return stat.kind
    return None


def rename_step(fs: FileSystem, source: str, destination: str) -> Step:
    """The step that renames the entry at a real path, with a list of all that is in it now."""
    kind = kind_at(fs, source)
    if kind is None:
        raise Conflict(source)
    entries = [("", kind)]
    for rest, found in entries:
        if found == "directory":
            with suppress(PermissionError):  # A folder that cannot be listed still moves.
                for name, inner in fs._entries(source + rest).items():
                    entries.append((rest + fs.paths.sep + name, inner))
    return Step(destination, None, Node(kind), source, inside=tuple(entries[1:]))


def same(a: Node | None, b: Node | None) -> bool:
    """Whether two entries have the same kind and content. Their modes may differ."""
    return (a and (a.kind, a.data, a.target)) == (b and (b.kind, b.data, b.target))


def changes_anything(step: Step) -> bool:
    return not same(step.old, step.new) or _changes_mode(step)


def phases(changes: Sequence[Step]) -> list[list[Step]]:
    """Each rename alone, and the runs of steps between them. A path means one entry within a phase."""
    found: list[list[Step]] = []
    for change in changes:
        if not found or change.source or found[-1][0].source:
            found.append([])
        found[-1].append(change)
    return found


def commit(
    fs: FileSystem, changes: Sequence[Step], locked: bool = False, progress: Progress = lambda _: None
) -> None:
    """Make the changes in order, checking the bases of each phase first. If one fails, undo those before it.

    `locked` says that the caller already holds the locks.
    """
    lock: Lock = nullcontext if locked else fs.lock
    done: list[list[Step]] = []
    try:
        for phase in phases(changes):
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


def split(change: Step) -> list[Step]:
    """A change as single operations. Only new content for a file, or a new mode for a folder, takes one."""
    old, new = change.old, change.new
    if old is None or new is None or old.kind == new.kind == "directory":
        return [change]
    if old.kind == new.kind == "file" and not change.recreate and not _changes_mode(change):
        return [change]
    return [Step(change.path, old, None), Step(change.path, None, new)]


def take(fs: FileSystem, step: Step) -> bool:
    """Carry out a single operation. Returns whether there was anything to do."""
    if step.source:
        fs.rename(step.source, step.path)
    elif step.new is None:
        if not same(load(fs, step.path), step.old):
            raise Conflict(step.path)
        fs.remove(step.path)
    elif step.new.kind == "file":
        try:
            fs.replace(step.path, step.new.data, step.old.data if step.old else None, step.new.mode)
        except Conflict:
            if step.old and same(load(fs, step.path), step.new):  # Done through another of its hard links.
                return False
            raise
    elif step.new.kind == "link":
        fs.symlink(step.path, step.new.target)
    elif step.old is None and not fs.makedirs(step.path):
        return False
    elif step.new.mode is not None:
        fs.chmod(step.path, step.new.mode)
    return True


def _commit_phase(fs: FileSystem, changes: list[Step], lock: Lock, done: list[Step]) -> None:
    new_folders = {c.path for c in changes if _is_folder(c.new) and c.old and not _is_folder(c.old)}
    for start in range(0, len(changes), MOST_LOCKS):
        batch = changes[start : start + MOST_LOCKS]
        with lock(path for change in batch for path in change.ends):
            if start == 0:
                _check_bases(fs, changes, new_folders)
            steps = [step for change in batch for step in split(change)]
            # Folders first, so that the files in them can be prepared with the rest.
            folders = [step for step in steps if _adds_folder(step) and step.path not in new_folders]
            _take_all(fs, folders, done)
            _take_all(fs, [step for step in steps if step not in folders], done)


def _check_bases(fs: FileSystem, changes: Sequence[Step], new_folders: set[str]) -> None:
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
        if change.source and kind_at(fs, change.source) != (change.new and change.new.kind):
            raise Conflict(change.source)
        found = load(fs, change.path)
        if not same(found, change.old) and not (_adds_folder(change) and _is_folder(found)):
            raise Conflict(change.path)


def _content(node: Node | None) -> bytes | None:
    if node is None or node.kind not in ("file", "link"):
        return None
    return node.target.encode(errors="surrogateescape") if node.kind == "link" else node.data


def _is_folder(node: Node | None) -> bool:
    return node is not None and node.kind == "directory"


def _adds_folder(step: Step) -> bool:
    return step.old is None and _is_folder(step.new) and not step.source


def _changes_mode(step: Step) -> bool:
    modes = {node and node.mode for node in (step.old, step.new)}
    return None not in modes and len(modes) == 2


def _take_all(fs: FileSystem, steps: list[Step], done: list[Step]) -> None:
    written = {s.path: s.new.data for s in steps if s.new and s.new.kind == "file" and not s.source}
    with fs._prepare(written):
        for step in steps:
            if take(fs, step):
                done.append(step)


def _undo(fs: FileSystem, done: list[Step], lock: Lock) -> list[str]:
    """Returns the paths that could not be put back."""
    stuck = []
    for step in reversed(done):
        try:
            with lock(step.ends):
                if step.source:
                    fs.rename(step.path, step.source)
                else:
                    take(fs, Step(step.path, step.new, step.old))
        except OSError:
            stuck.append(step.path)
    return stuck
