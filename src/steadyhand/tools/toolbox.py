"""The Toolbox: the tools, set up for one place. They load when the first one is made."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Literal, Self

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from steadyhand.environment import Environment
    from steadyhand.fs import Trash
    from steadyhand.shell import TerminalStatus
    from steadyhand.text.anchors import Hasher
    from steadyhand.tools.options import Hooks, Limits
    from steadyhand.tools.result import Result
    from steadyhand.tools.workspace import View

StrPath = str | os.PathLike[str]


class Toolbox:
    """Every tool returns a `Result`, and never raises. Safe to share between threads.

    cwd: where relative paths start. By default `root`, or else the current folder.
    env: the machine to work on. By default this one.
    root: the file tools refuse any path that resolves outside it. The shell is not confined.
    trash: where to keep what a change replaces: a `Trash`, a folder, or True for the user's own.
    on_terminal_exit: called once, from another thread, when a background terminal's shell exits.
    match: "unicode" lets `edit` overlook NFC, curly quotes and no-break spaces after an exact miss.
    hasher: makes an anchor's hash from the bytes of a line.
    offer_edit_lines: whether `schemas` lists `edit_lines`.
    background: False hides the terminal actions, and kills a command at its time-out.
    """

    def __init__(
        self,
        cwd: StrPath | None = None,
        *,
        env: Environment | None = None,
        root: StrPath | None = None,
        trash: Trash | StrPath | bool | None = None,
        hooks: Hooks | None = None,
        on_terminal_exit: Callable[[TerminalStatus], object] | None = None,
        limits: Limits | None = None,
        match: Literal["exact", "unicode"] = "exact",
        hasher: Hasher | None = None,
        offer_edit_lines: bool = False,
        background: bool = True,
    ) -> None:
        from steadyhand.tools.runner import Runner
        from steadyhand.tools.workspace import open_workspace

        if match not in ("exact", "unicode"):
            raise ValueError(f"unknown match {match!r}: choose 'exact' or 'unicode'")
        space = open_workspace(cwd, env, root, trash, hooks, on_terminal_exit, limits, hasher, self._suggest)
        self._runner = Runner(
            space, fold=match == "unicode", by_anchor=offer_edit_lines, background=background
        )

    def read(self, path: StrPath, offset: int = 1, limit: int | None = None, anchors: bool = False) -> Result:
        return self._call("read", path=path, offset=offset, limit=limit, anchors=anchors)

    def write(self, path: StrPath, content: str) -> Result:
        return self._call("write", path=path, content=content)

    def edit(self, path: StrPath, old_text: str, new_text: str, replace_all: bool = False) -> Result:
        return self._call("edit", path=path, old_text=old_text, new_text=new_text, replace_all=replace_all)

    def edit_lines(self, path: StrPath, edits: Sequence[Mapping[str, str]]) -> Result:
        return self._call("edit_lines", path=path, edits=edits)

    def shell(self, command: str | None = None, **arguments: Any) -> Result:
        """Also takes action, cwd, timeout, name, notify_on_exit, id, offset, limit and signal."""
        return self._call("shell", command=command, **arguments)

    def call(self, name: str, arguments: object) -> Result:
        """Run a tool as a model asks for it. `arguments` is a mapping, or its JSON text."""
        return self._runner.call(name, arguments)

    async def acall(self, name: str, arguments: object) -> Result:
        """`call` for asyncio. Cancelling kills a command; a file is changed wholly or not at all."""
        return await self._runner.acall(name, arguments)

    def schemas(self, api: Literal["anthropic", "openai", "mcp"] = "anthropic") -> list[dict[str, Any]]:
        """The definitions of the tools on offer, in the form that this API takes."""
        return [tool.export(api) for tool in self._runner.offered]

    def terminals(self) -> list[TerminalStatus]:
        """The background terminals, each with the end of its output."""
        return self._runner.terminals()

    def restore(self, snapshot_id: str) -> Result:
        """Put a snapshot from the trash back. What it replaces goes to the trash in turn."""
        return self._runner.restore(snapshot_id)

    def close(self) -> None:
        """Kill every command that was started here, and remove the logs."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, tool: str, /, **arguments: object) -> Result:
        paths = {key: os.fspath(value) for key, value in arguments.items() if isinstance(value, os.PathLike)}
        return self.call(tool, arguments | paths)

    @staticmethod
    def _suggest(view: View) -> str:
        """How a model makes this read. The command line suggests a command instead."""
        limit = f", limit={view.limit}" if view.limit else ""
        return f"read with offset={view.offset}{limit}" + (", anchors=true" if view.anchors else "")
