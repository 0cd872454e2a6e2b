"""What every tool works with: the host's settings, and how a path is read."""

import errno
import os
from collections.abc import Callable
from dataclasses import dataclass

from steadyhand.environment import Environment
from steadyhand.errors import Refusal
from steadyhand.fs import FileSystem, Trash
from steadyhand.fs.errors import os_error
from steadyhand.fs.resolve import is_within
from steadyhand.shell.terminals import Terminals, TerminalStatus
from steadyhand.text.anchors import Hasher, fnv1a
from steadyhand.tools.options import Hooks, Limits, require_function
from steadyhand.tools.shown import Shown


@dataclass(frozen=True)
class View:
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
    hasher: Hasher
    shown: Shown
    terminals: Terminals | None
    on_terminal_exit: Callable[[TerminalStatus], object] | None
    suggest: Callable[[View], str]

    def locate(self, path: str, reading: bool) -> str:
        """The real path of a file that a tool may use."""
        real = resolve_from(self.fs, self.cwd, path)
        inside = self.root is None or is_within(real, self.root, self.fs.paths)
        if not inside and not (reading and self.is_log(real)):
            raise Refusal("escapes_root", f"path escapes root. Use a path inside {self.root}.")
        if path.endswith(("/", "/.")):
            raise os_error(errno.EISDIR, path)
        return real

    def is_log(self, real: str) -> bool:
        return self.terminals is not None and self.terminals.owns_log(real)


def open_workspace(
    cwd: str | os.PathLike[str] | None,
    env: Environment | None,
    root: str | os.PathLike[str] | None,
    trash: Trash | str | os.PathLike[str] | bool | None,
    hooks: Hooks | None,
    on_terminal_exit: Callable[[TerminalStatus], object] | None,
    limits: Limits | None,
    hasher: Hasher | None,
    suggest: Callable[[View], str],
) -> Workspace:
    """Check what a Toolbox was given, and fill in the defaults."""
    _require("env", env, Environment, "Environment(fs, shell), or for variables hooks=Hooks(resolve_env=...)")
    _require("hooks", hooks, Hooks, "Hooks(after_read=..., ...)")
    _require("limits", limits, Limits, "Limits(read_lines=..., ...)")
    require_function("on_terminal_exit", on_terminal_exit)
    require_function("hasher", hasher)
    env, limits = env or Environment.local(), limits or Limits()
    if trash and not isinstance(trash, Trash):
        trash = Trash(None if trash is True else trash)
    return Workspace(
        fs=env.fs,
        cwd=_folder(env.fs, cwd or root or "."),
        root=None if root is None else _folder(env.fs, root),
        limits=limits,
        hooks=hooks or Hooks(),
        trash=trash if isinstance(trash, Trash) else None,
        hasher=hasher or fnv1a,
        shown=Shown(limits.remembered_lines),
        terminals=Terminals(env.shell, limits.terminals) if env.shell else None,
        on_terminal_exit=on_terminal_exit,
        suggest=suggest,
    )


def _require(name: str, given: object, kind: type, example: str) -> None:
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} cannot be of type {type(given).__name__}: give steadyhand.{example}")


def _folder(fs: FileSystem, path: str | os.PathLike[str]) -> str:
    text = os.fspath(path) or "."
    return resolve_from(fs, "" if fs.paths.isabs(text) else fs.cwd(), text)


def resolve_from(fs: FileSystem, cwd: str, path: str) -> str:
    if not path or "\0" in path or len(path) > 32_768 or not _is_encodable(path):
        raise Refusal("invalid_path", "the path is empty, too long, or holds a forbidden character. Mend it.")
    if path == "~" or path.startswith(("~/", "~" + fs.paths.sep)):
        path = fs.home() + path[1:]
    return fs.resolve(fs.paths.join(cwd, path))


def _is_encodable(path: str) -> bool:
    try:
        path.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return False
    return True
