"""What every tool works with: the host's settings, and how a path is read."""

import codecs
import errno
import os
import re
import shlex
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO

from steadyhand.environment import Environment
from steadyhand.errors import Refusal
from steadyhand.fs import FileSystem, LocalFileSystem, Stat, Trash
from steadyhand.fs.errors import os_error
from steadyhand.fs.history import CheckpointHistory
from steadyhand.fs.net_changes import NetChange, find_net_changes
from steadyhand.fs.resolve import is_within
from steadyhand.fs.steps import FileStep, get_content, load_node
from steadyhand.search.walk import FolderWalk
from steadyhand.shell.terminals import Terminals, TerminalStatus
from steadyhand.text.anchors import Hasher, fnv1a
from steadyhand.text.encoding import to_displayed
from steadyhand.text.globs import compile_glob
from steadyhand.tools.options import Hooks, Limits, Mutation, require_function
from steadyhand.tools.seen import SeenFiles
from steadyhand.tools.shown import ShownLines

if TYPE_CHECKING:
    from steadyhand.search.matcher import Matcher

KEEP_DAYS = 7  # For the default trash, whose snapshots may be the only copies.


@dataclass(frozen=True)
class SuggestedRead:
    """A read that a result suggests."""

    path: str
    offset: int
    limit: int | None
    anchors: bool


@dataclass(frozen=True)
class Workspace:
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
        if "matcher" in vars(self):
            self.matcher.close()
        if self.terminals:
            self.terminals.close()

    def locate(self, path: str, reading: bool, fs: FileSystem | None = None) -> str:
        """The real path of a file that a tool may use."""
        real_path = self._confined(resolve_from(fs or self.fs, self.cwd, path), reading)
        if path.endswith(("/", "/.")):
            raise os_error(errno.EISDIR, path)
        return real_path

    def locate_any(self, path: str, start: str | None = None, reading: bool = False) -> str:
        """The real path of a file or folder."""
        return self._confined(resolve_from(self.fs, start or self.cwd, path or "."), reading)

    def locate_folder(self, path: str) -> str:
        real_path = self.locate_any(path)
        if self.require(real_path).kind != "directory":
            raise os_error(errno.ENOTDIR, real_path)
        return real_path

    def locate_entry(self, path: str, fs: FileSystem) -> str:
        """The real path of a file, a folder or a link itself."""
        return self._confined(resolve_from(fs, self.cwd, path, follow=False), reading=False)

    def require(self, real_path: str) -> Stat:
        if (stat := self.fs.lstat(real_path)) is None:
            raise os_error(errno.ENOENT, real_path)
        return stat

    def refuse_working_directory(self, real_path: str) -> None:
        if any(is_within(folder, real_path, self.fs.paths) for folder in (self.cwd, self.root or self.cwd)):
            raise Refusal(
                "invalid_path", "that would remove the working directory. Name what is in it instead."
            )

    def is_inside(self, real_path: str) -> bool:
        return self.root is None or is_within(real_path, self.root, self.fs.paths)

    def is_log(self, real_path: str) -> bool:
        return self.terminals is not None and self.terminals.owns_log(real_path)

    def name_of(self, real_path: str) -> str:
        """A path as results give it and the tools take it."""
        name = self._below(self.cwd, real_path)
        return f"./{name}" if name.partition("/")[0] == "~" else name

    def names_of(self, changed: Iterable[NetChange]) -> tuple[str, ...]:
        return tuple(sorted({self.name_of(path) for each in changed for path in (each.origin, each.path)}))

    def mutations(self, steps: Iterable[FileStep]) -> list[Mutation]:
        """What steps that are yet to be taken do at each path. A move takes from one and gives to another."""
        before: dict[str, bytes | None] = {}
        after: dict[str, bytes | None] = {}
        room = self.limits.write_bytes
        for outcome in find_net_changes(steps):
            old, new = outcome.before, outcome.after
            if outcome.only_moved:
                room -= self.require(outcome.origin).size
                if room < 0:
                    problem = (
                        f"the host's hooks cannot be shown over {self.limits.write_bytes:,} bytes at once"
                    )
                    raise Refusal("too_large", f"{problem}. Move it in parts, or use the shell.")
                old = new = load_node(self.fs, outcome.origin)
            if old:
                before[outcome.origin] = get_content(old)
            if new:
                after[outcome.path] = get_content(new)
        paths = before | after
        return [Mutation(path, before.get(path), after.get(path), self.encoding_of(path)) for path in paths]

    def describe_restore(self, id: str) -> str:
        """How to restore a snapshot. The command reaches only this machine's disk."""
        if not (self.trash and isinstance(self.fs, LocalFileSystem)):
            return f'Toolbox.restore("{id}")'
        command = f"steadyhand trash restore {id}"
        if self.trash.chosen_folder or os.environ.get("STEADYHAND_TRASH"):
            return f"STEADYHAND_TRASH={shlex.quote(self.trash.folder)} {command}"
        return command

    def encoding_of(self, real_path: str) -> str | None:
        """The one that the host has named for this file. None stands for UTF-8."""
        for pattern, encoding in self.encodings:
            if pattern.fullmatch(self._below(self.root or self.cwd, real_path).lstrip("/")):
                return encoding
        return None

    def open_text(self, real_path: str) -> BinaryIO:
        """A file as UTF-8."""
        if not (encoding := self.encoding_of(real_path)):
            return self.fs.open(real_path)
        if self.require(real_path).size > self.limits.write_bytes:
            raise os_error(errno.EFBIG, real_path)
        return BytesIO(to_displayed(self.fs.read(real_path), encoding))

    def walk(self, top: str, ignoring: bool = True, seconds: float | None = None) -> FolderWalk:
        return FolderWalk(
            self.fs, top, home=self.root or self.cwd, ignoring=ignoring, deadline=self.deadline(seconds)
        )

    def deadline(self, seconds: float | None = None) -> float:
        return time.monotonic() + (seconds or self.limits.search_timeout)

    def _confined(self, real_path: str, reading: bool) -> str:
        if not self.is_inside(real_path) and not (reading and self.is_log(real_path)):
            raise Refusal("escapes_root", f"path escapes root. Use a path inside {self.root}.")
        return real_path

    def _below(self, folder: str, real_path: str) -> str:
        """Relative to the folder, with slashes, if it is inside."""
        separator = self.fs.paths.sep
        prefix = folder.rstrip(separator) + separator
        return real_path[len(prefix) :].replace(separator, "/") if real_path.startswith(prefix) else real_path


def open_workspace(
    *,
    cwd: str | os.PathLike[str] | None,
    env: Environment | None,
    root: str | os.PathLike[str] | None,
    trash: Trash | str | os.PathLike[str] | bool | None,
    hooks: Hooks | None,
    on_terminal_exit: Callable[[TerminalStatus], object] | None,
    limits: Limits | None,
    hasher: Hasher | None,
    suggest: Callable[[SuggestedRead], str],
    guard_writes: bool,
    encodings: Mapping[str, str] | None,
) -> Workspace:
    """Check what a Toolbox was given, and fill in the defaults."""
    _require("env", env, Environment, "Environment(fs, shell), or for variables hooks=Hooks(resolve_env=...)")
    _require("hooks", hooks, Hooks, "Hooks(after_read=..., ...)")
    _require("limits", limits, Limits, "Limits(read_lines=..., ...)")
    require_function("on_terminal_exit", on_terminal_exit)
    require_function("hasher", hasher)
    env, limits = env or Environment.local(), limits or Limits()
    trash_keeps_all = trash is not None
    if trash is None:
        trash = Trash(keep_days=KEEP_DAYS)
    elif trash and not isinstance(trash, Trash):
        trash = Trash(None if trash is True else trash)
    return Workspace(
        fs=env.fs,
        cwd=_folder(env.fs, cwd or root or "."),
        root=None if root is None else _folder(env.fs, root),
        limits=limits,
        hooks=hooks or Hooks(),
        trash=trash if isinstance(trash, Trash) else None,
        trash_keeps_all=trash_keeps_all,
        hasher=hasher or fnv1a,
        shown=ShownLines(limits.remembered_lines),
        terminals=Terminals(env.shell, limits.terminals) if env.shell else None,
        on_terminal_exit=on_terminal_exit,
        suggest=suggest,
        guard_writes=guard_writes,
        encodings=_encodings(encodings or {}, _folder(env.fs, root or cwd or ".")),
        seen=SeenFiles(env.fs, limits.edit_bytes),
        history=CheckpointHistory(limits.checkpoint_bytes),
    )


def _encodings(given: Mapping[str, str], top: str) -> list[tuple[re.Pattern[str], str | None]]:
    if not isinstance(given, Mapping):
        raise TypeError("encodings must map globs to encodings: give, for example, {'*.txt': 'gbk'}")
    rules = []
    for glob, encoding in given.items():
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r} for {glob!r}: give one such as 'gbk'") from None
        is_usual = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        anchored = glob.removeprefix(top) if glob.startswith(top + "/") else glob
        rules.append((compile_glob(anchored, anywhere=True), None if is_usual else encoding))
    return rules


def _require(name: str, given: object, kind: type, example: str) -> None:
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} cannot be of type {type(given).__name__}: give steadyhand.{example}")


def _folder(fs: FileSystem, path: str | os.PathLike[str]) -> str:
    text = os.fspath(path) or "."
    return resolve_from(fs, "" if fs.paths.isabs(text) else fs.cwd(), text)


def resolve_from(fs: FileSystem, cwd: str, path: str, follow: bool = True) -> str:
    if not path or "\0" in path or len(path) > 32_768 or not _is_encodable(path):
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
