"""What the tools need from a file system."""

import errno
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from types import ModuleType
from typing import BinaryIO, Literal

from steadyhand.fs.errors import NotRegularFile, os_error
from steadyhand.fs.resolve import resolve
from steadyhand.fs.turns import Turns

Kind = Literal["file", "directory", "link", "other"]

WRITE_BITS = 0o222  # A file whose mode has none of these is read-only.

_TURNS = Turns()


@dataclass(frozen=True)
class Stat:
    """What `lstat` tells about an entry."""

    kind: Kind
    size: int
    mode: int
    modified: int = field(compare=False)  # In nanoseconds since the epoch.


class FileSystem(ABC):
    """The operations that the tools need on files. Subclass it for files that are kept elsewhere.

    Paths are absolute strings, and failures are the `OSError`s that POSIX would give. A real path is one that
    `resolve` has returned: none of its folders is a link.

    Implement the abstract methods, and test them with `steadyhand.contract.FileSystemContract`.
    """

    paths: ModuleType = posixpath
    # A name for these files that holds from one process to the next. With one, a change to several files
    # is journaled on this machine, and taken back after a crash.
    journal_name: str | None = None

    @abstractmethod
    def lstat(self, path: str) -> Stat | None:
        """Describe the entry itself, not what it links to. Return None when there is none."""

    @abstractmethod
    def readlink(self, path: str) -> str:
        """Return the target of a link."""

    @abstractmethod
    def listdir(self, path: str) -> list[str]:
        """Return the names in a folder, sorted."""

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """Open a regular file for reading. Refuse anything else, without blocking."""

    @abstractmethod
    def replace(self, path: str, data: bytes, expected: bytes | None, mode: int | None = None) -> None:
        """Store `data` in one step, through links, if the file holds `expected` (None: if it is absent).

        Raises `Conflict` if it does not, and `PermissionError` if it is read-only.
        A file keeps its mode; `mode` is for a new one.
        """

    @abstractmethod
    def remove(self, path: str) -> None:
        """Remove a file that is not read-only, a link itself, or an empty folder."""

    @abstractmethod
    def mkdir(self, path: str) -> None:
        """Make a folder whose parent exists. Raises `FileExistsError` if the path is taken."""

    @abstractmethod
    def symlink(self, path: str, target: str) -> None:
        """Make `path` a link to `target`."""

    @abstractmethod
    def rename(self, source: str, destination: str) -> None:
        """Give any entry, or a link itself, another path. Raises `FileExistsError` if that is taken."""

    @abstractmethod
    def chmod(self, folder: str, mode: int) -> None:
        """Set a folder's mode."""

    def home(self) -> str:
        """Return the folder that `~` stands for."""
        return "/"

    def cwd(self) -> str:
        """Return the folder that a Toolbox's relative `cwd` and `root` start from."""
        return self.home()

    @contextmanager
    def lock(self, paths: Iterable[str]) -> Iterator[None]:
        """Keep other threads' mutations off these real paths. Extend it to keep other processes off too."""
        with ExitStack() as held:
            for path in sorted(set(paths)):
                held.enter_context(_TURNS.take((self._identity(), path)))
            yield

    def resolve(self, path: str, follow: bool = True) -> str:
        """Return the real path. With `follow=False`, a link at the very end is left as it is."""
        return resolve(path, self._probe, self.paths, follow)

    def read(self, path: str) -> bytes:
        """Return all the bytes of a regular file."""
        with self.open(path) as file:
            return file.read()

    def makedirs(self, path: str) -> list[str]:
        """Make a folder at a real path, with its parents. Return those that were made, outermost first."""
        missing = []
        made = []
        while (parent := self.paths.dirname(path)) != path and not self.lstat(path):
            missing.append(path)
            path = parent
        with ExitStack() as undo:
            for folder in reversed(missing):
                with suppress(FileExistsError):  # Another writer needed it too.
                    self.mkdir(folder)
                    made.append(folder)
                    undo.callback(remove_if_empty, self, folder)
            undo.pop_all()
        return made

    def _prepare(self, files: Mapping[str, bytes]) -> AbstractContextManager[None]:
        """Announce that `replace` is about to store these files, for a back end that is quicker in bulk."""
        return nullcontext()

    def _entries(self, folder: str) -> dict[str, Kind]:
        """Return the kind of each entry of a real folder, in order of their names."""
        stats = {name: self.lstat(self.paths.join(folder, name)) for name in self.listdir(folder)}
        return {name: stat.kind for name, stat in stats.items() if stat}

    def _remove_drafts(self, files: Iterable[tuple[str, bytes]]) -> None:  # noqa: B027
        """Remove the temporary files that a process left when it was killed while storing these."""

    def _probe(self, path: str) -> tuple[str | None, str]:
        """Return an entry's kind (None when it is absent) and, for a link, its target."""
        stat = self.lstat(path)
        if stat is None:
            return None, ""
        return stat.kind, self.readlink(path) if stat.kind == "link" else ""

    def _identity(self) -> Hashable:
        """Return a value that is equal for file systems which see the same files, and so share locks."""
        return id(self)


def remove_if_empty(fs: FileSystem, folder: str) -> None:
    """Remove a folder, unless something has been put in it."""
    with suppress(OSError):
        fs.remove(folder)


def require_file(path: str, kind: Kind | None) -> None:
    """Raise the error that opening the path would, unless `kind` is that of a regular file."""
    if kind is None:
        raise os_error(errno.ENOENT, path)
    if kind == "directory":
        raise os_error(errno.EISDIR, path)
    if kind != "file":
        raise NotRegularFile(path)
