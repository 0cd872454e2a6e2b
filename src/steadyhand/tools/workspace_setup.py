"""Checking the arguments of a Toolbox, and building its workspace from them."""

import codecs
import os
import re
from collections.abc import Callable, Mapping

from steadyhand.environment import Environment
from steadyhand.fs import FileSystem, Trash
from steadyhand.fs.history import CheckpointHistory
from steadyhand.shell.terminals import Terminals, TerminalStatus
from steadyhand.text.anchors import Hasher, fnv1a
from steadyhand.text.globs import compile_glob
from steadyhand.tools.options import Hooks, Limits, require_function
from steadyhand.tools.seen import SeenFiles
from steadyhand.tools.shown import ShownLines
from steadyhand.tools.workspace import SuggestedRead, Workspace, resolve_from

KEEP_DAYS = 7  # For the default trash, whose snapshots may be the only copies.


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
    _require_type(
        "env", env, Environment, "Environment(fs, shell), or for variables hooks=Hooks(resolve_env=...)"
    )
    _require_type("hooks", hooks, Hooks, "Hooks(after_read=..., ...)")
    _require_type("limits", limits, Limits, "Limits(read_lines=..., ...)")
    require_function("on_terminal_exit", on_terminal_exit)
    require_function("hasher", hasher)
    env = env or Environment.local()
    limits = limits or Limits()
    trash_keeps_all = trash is not None
    if trash is None:
        trash = Trash(keep_days=KEEP_DAYS)
    elif trash and not isinstance(trash, Trash):
        trash = Trash(None if trash is True else trash)
    return Workspace(
        fs=env.fs,
        cwd=_resolve_folder(env.fs, cwd or root or "."),
        root=None if root is None else _resolve_folder(env.fs, root),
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
        encodings=_compile_encodings(encodings or {}, _resolve_folder(env.fs, root or cwd or ".")),
        seen=SeenFiles(env.fs, limits.edit_bytes),
        history=CheckpointHistory(limits.checkpoint_bytes),
    )


def _compile_encodings(given: Mapping[str, str], top: str) -> list[tuple[re.Pattern[str], str | None]]:
    """Compile each glob, and pair it with its encoding, or with None for UTF-8."""
    if not isinstance(given, Mapping):
        raise TypeError("encodings must map globs to encodings: give, for example, {'*.txt': 'gbk'}")
    rules = []
    for glob, encoding in given.items():
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r} for {glob!r}: give one such as 'gbk'") from None
        is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        anchored = glob.removeprefix(top) if glob.startswith(top + "/") else glob
        rules.append((compile_glob(anchored, anywhere=True), None if is_utf8 else encoding))
    return rules


def _require_type(name: str, given: object, kind: type, example: str) -> None:
    if given is not None and not isinstance(given, kind):
        raise TypeError(f"{name} cannot be of type {type(given).__name__}: give steadyhand.{example}")


def _resolve_folder(fs: FileSystem, path: str | os.PathLike[str]) -> str:
    text = os.fspath(path) or "."
    return resolve_from(fs, "" if fs.paths.isabs(text) else fs.cwd(), text)
