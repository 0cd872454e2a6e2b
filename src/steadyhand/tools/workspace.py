"""What every tool works with: the host's settings, and how a path is read."""

import errno
import os
import re
import shlex
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import FileSystem, LocalFileSystem, Stat, Trash
from steadyhand.fs.errors import os_error
from steadyhand.fs.history import CheckpointHistory
from steadyhand.fs.net_changes import NetChange, find_net_changes
from steadyhand.fs.resolve import is_within
from steadyhand.fs.steps import FileStep, get_content, load_node
from steadyhand.search.walk import FolderWalk
from steadyhand.shell.terminals import Terminals, TerminalStatus
from steadyhand.text.anchors import Hasher
from steadyhand.text.encoding import to_displayed
from steadyhand.tools.options import Hooks, Limits, Mutation
from steadyhand.tools.seen import SeenFiles
from steadyhand.tools.shown import ShownLines

if TYPE_CHECKING:
    from steadyhand.search.matcher import Matcher

_LONGEST_GIVEN_PATH = 32_768  # Characters.


@dataclass(frozen=True)
class SuggestedRead:
    """A read that a result suggests."""

    path: str
    offset: int
    limit: int | None
    anchors: bool


@dataclass(frozen=True)
class Workspace:
    """The settings and the memory of one Toolbox.

    A caller's path becomes a real path through one of the `locate` methods, which refuse what lies outside
    the root. `reading` also admits the log of a command. `name_of` turns a real path back into one for a
    result.
    """

    fs: FileSystem
    cwd: str
    root: str | None
    limits: Limits
    hooks: Hooks
    trash: Trash | None
    trash_keeps_all: bool  # If not, it keeps only files that were not shown in full.
    hasher: Hasher
    shown: ShownLines
    terminals: Terminals | None
    on_terminal_exit: Callable[[TerminalStatus], object] | None
    suggest: Callable[[SuggestedRead], str]
    guard_writes: bool
    encodings: list[tuple[re.Pattern[str], str | None]]
    seen: SeenFiles
    history: CheckpointHistory

    @cached_property
    def matcher(self) -> "Matcher":
        from steadyhand.search.matcher import Matcher

        return Matcher()

    def close(self) -> None:
        """End the process that matches lines, and every command."""
        if "matcher" in vars(self):
            self.matcher.close()
        if self.terminals:
            self.terminals.close()

    def locate(self, path: str, reading: bool, fs: FileSystem | None = None) -> str:
        """Return the real path of a file that a tool may use."""
        real_path = self._require_inside(resolve_from(fs or self.fs, self.cwd, path), reading)
        if path.endswith(("/", "/.")):
            raise os_error(errno.EISDIR, path)
        return real_path

    def locate_any(self, path: str, start: str | None = None, reading: bool = False) -> str:
        """Return the real path of a file or folder. A relative one begins at `start`, or else at `cwd`."""
        return self._require_inside(resolve_from(self.fs, start or self.cwd, path or "."), reading)

    def locate_folder(self, path: str) -> str:
        """Return the real path of a folder that exists."""
        real_path = self.locate_any(path)
        if self.require(real_path).kind != "directory":
            raise os_error(errno.ENOTDIR, real_path)
        return real_path

    def locate_entry(self, path: str, fs: FileSystem) -> str:
        """Return the real path of a file, a folder or a link itself."""
        return self._require_inside(resolve_from(fs, self.cwd, path, follow=False), reading=False)

    def require(self, real_path: str) -> Stat:
        """Describe the entry at a real path, or raise `FileNotFoundError`."""
        if (stat := self.fs.lstat(real_path)) is None:
            raise os_error(errno.ENOENT, real_path)
        return stat

    def refuse_working_directory(self, real_path: str) -> None:
        """Refuse to move or remove the working directory, the root, or a folder above them."""
        protected = (self.cwd, self.root or self.cwd)
        if any(is_within(folder, real_path, self.fs.paths) for folder in protected):
            raise Refusal(
                "invalid_path", "that would remove the working directory. Name what is in it instead."
            )

    def is_inside(self, real_path: str) -> bool:
        """Return whether a real path is within the root, as every path is when there is none."""
        return self.root is None or is_within(real_path, self.root, self.fs.paths)

    def is_log(self, real_path: str) -> bool:
        """Return whether a real path is the log of one of this Toolbox's commands."""
        return self.terminals is not None and self.terminals.owns_log(real_path)

    def name_of(self, real_path: str) -> str:
        """Return a path as results give it and the tools take it."""
        name = self._make_relative(self.cwd, real_path)
        return f"./{name}" if name.partition("/")[0] == "~" else name

    def names_of(self, changed: Iterable[NetChange]) -> tuple[str, ...]:
        """Return the sorted names of the changed entries. One that has moved has two."""
        names = set()
        for change in changed:
            names.add(self.name_of(change.origin))
            names.add(self.name_of(change.path))
        return tuple(sorted(names))

    def build_mutations(self, steps: Iterable[FileStep]) -> list[Mutation]:
        """Return what steps that are yet to be taken do at each path, for the hooks.

        A move takes the content from one path and gives it to another.
        """
        before: dict[str, bytes | None] = {}
        after: dict[str, bytes | None] = {}
        room = self.limits.write_bytes
        for change in find_net_changes(steps):
            old, new = change.before, change.after
            if change.only_moved:
                room -= self.require(change.origin).size
                if room < 0:
                    raise Refusal(
                        "too_large",
                        f"the host's hooks cannot be shown over {self.limits.write_bytes:,} bytes at once. "
                        "Move it in parts, or use the shell.",
                    )
                old = new = load_node(self.fs, change.origin)
            if old:
                before[change.origin] = get_content(old)
            if new:
                after[change.path] = get_content(new)
        mutations = []
        for path in before | after:
            mutations.append(Mutation(path, before.get(path), after.get(path), self.encoding_of(path)))
        return mutations

    def describe_restore(self, id: str) -> str:
        """Return the command that restores a snapshot, or the Python call for files not on this machine."""
        if not (self.trash and isinstance(self.fs, LocalFileSystem)):
            return f'Toolbox.restore("{id}")'
        command = f"steadyhand trash restore {id}"
        if self.trash.chosen_folder or os.environ.get("STEADYHAND_TRASH"):
            return f"STEADYHAND_TRASH={shlex.quote(self.trash.folder)} {command}"
        return command

    def encoding_of(self, real_path: str) -> str | None:
        """Return the encoding that the host has named for a file. None stands for UTF-8."""
        for pattern, encoding in self.encodings:
            if pattern.fullmatch(self._make_relative(self.root or self.cwd, real_path).lstrip("/")):
                return encoding
        return None

    def open_text(self, real_path: str) -> BinaryIO:
        """Open a file for reading as UTF-8, whatever its own encoding."""
        if not (encoding := self.encoding_of(real_path)):
            return self.fs.open(real_path)
        if self.require(real_path).size > self.limits.write_bytes:
            raise os_error(errno.EFBIG, real_path)
        return BytesIO(to_displayed(self.fs.read(real_path), encoding))

    def walk(self, top: str, ignoring: bool = True, seconds: float | None = None) -> FolderWalk:
        """Begin a walk below `top`. With `ignoring`, it skips what git ignores."""
        return FolderWalk(
            self.fs, top, home=self.root or self.cwd, ignoring=ignoring, deadline=self.deadline(seconds)
        )

    def deadline(self, seconds: float | None = None) -> float:
        """Return when a search that begins now must end, on the clock of `time.monotonic`."""
        return time.monotonic() + (seconds or self.limits.search_timeout)

    def _require_inside(self, real_path: str, reading: bool) -> str:
        if not self.is_inside(real_path) and not (reading and self.is_log(real_path)):
            raise Refusal("escapes_root", f"path escapes root. Use a path inside {self.root}.")
        return real_path

    def _make_relative(self, folder: str, real_path: str) -> str:
        """Return a path relative to the folder, with slashes, or as it is if it lies outside."""
        separator = self.fs.paths.sep
        prefix = folder.rstrip(separator) + separator
        return real_path[len(prefix) :].replace(separator, "/") if real_path.startswith(prefix) else real_path


def resolve_from(fs: FileSystem, cwd: str, path: str, follow: bool = True) -> str:
    """Return the real path for a caller's path, which may be relative to `cwd` or begin with `~`."""
    if not path or "\0" in path or len(path) > _LONGEST_GIVEN_PATH or not _is_encodable(path):
        raise Refusal("invalid_path", "the path is empty, too long, or holds a forbidden character. Mend it.")
    if path == "~" or path.startswith(("~/", "~" + fs.paths.sep)):
        path = fs.home() + path[1:]
    return fs.resolve(fs.paths.join(cwd, path), follow)


def _is_encodable(path: str) -> bool:
    try:
        path.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return False
    return True
