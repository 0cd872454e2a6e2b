"""The Toolbox: the tools, set up for one place.

The tools are imported inside its methods, so that importing the class itself costs next to nothing.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

from steadyhand.tools import public

if TYPE_CHECKING:
    from steadyhand.tools.workspace import SuggestedRead

StrPath = str | os.PathLike[str]
Api = Literal["anthropic", "openai", "openai-responses", "gemini", "mcp"]


class Toolbox:
    """The tools, set up for one place. Each returns a `Result`, and never raises. Threads may share one.

    cwd: where relative paths start. By default `root`, or else the current folder.
    env: the machine to work on. By default this one.
    root: the file tools refuse any path that resolves outside it. The shell is not confined.
    trash: by default, the user's own trash keeps each discarded file that was not shown in full. A `Trash`,
        a folder or True (the user's own) keeps all that any change replaces. False keeps nothing.
    on_terminal_exit: called once, from another thread, when a background terminal's shell exits.
    match: "unicode" lets `edit` overlook NFC, curly quotes and no-break spaces after an exact miss.
    hasher: makes an anchor's hash from the bytes of a line.
    background: False hides the terminal actions, and kills a command at its time-out.
    tools: what `schemas` offers and `call` accepts: names, or "all". By default read, write, edit and shell.
    guard_writes: refuse to discard someone else's change, or the rest of a file that was read in part.
    encodings: the encoding of the files that each glob names. The first that fits counts.
    shell_name: what the model calls the shell tool.
    """

    def __init__(
        self,
        cwd: StrPath | None = None,
        *,
        env: public.Environment | None = None,
        root: StrPath | None = None,
        trash: public.Trash | StrPath | bool | None = None,
        hooks: public.Hooks | None = None,
        on_terminal_exit: Callable[[public.TerminalStatus], object] | None = None,
        limits: public.Limits | None = None,
        match: Literal["exact", "unicode"] = "exact",
        hasher: Callable[[bytes], str] | None = None,
        background: bool = True,
        tools: Iterable[str] | Literal["all"] | None = None,
        guard_writes: bool = True,
        encodings: Mapping[str, str] | None = None,
        shell_name: str = "shell",
    ) -> None:
        from steadyhand.tools.catalog import build_all_tools, choose_tools
        from steadyhand.tools.runner import Runner
        from steadyhand.tools.workspace_setup import open_workspace

        if match not in ("exact", "unicode"):
            raise ValueError(f"unknown match {match!r}: choose 'exact' or 'unicode'")
        workspace = open_workspace(
            cwd=cwd,
            env=env,
            root=root,
            trash=trash,
            hooks=hooks,
            on_terminal_exit=on_terminal_exit,
            limits=limits,
            hasher=hasher,
            suggest=self._suggest,
            guard_writes=guard_writes,
            encodings=encodings,
        )
        self._tools = build_all_tools(
            workspace, fold=match == "unicode", background=background, shell_name=shell_name
        )
        self._offered = choose_tools(self._tools, tools)
        self._accepted = {tool.name: tool for tool in self._offered}
        if self._accepted.keys() & {"changes", "undo"}:
            workspace.history.checkpoint()  # A model that forgot to make one can still go back to the start.
        self._runner = Runner(workspace)
        self._runner.recover()

    def read(
        self,
        path: StrPath,
        offset: int = 1,
        limit: int | None = None,
        anchors: bool = False,
        *,
        truncate: bool = True,
    ) -> public.Result:
        """Read a page of numbered lines. With `truncate=False`, no limit on a page or a line applies."""
        arguments = {"path": path, "offset": offset, "limit": limit, "anchors": anchors}
        if truncate:
            return self._call("read", **arguments)
        from dataclasses import replace

        tool = self._tools["read"]
        return self._runner.run(
            replace(tool, run=partial(tool.run, truncate=False)), _convert_paths(arguments)
        )

    def write(self, path: StrPath, content: str) -> public.Result:
        """Create a file, or replace all of one."""
        return self._call("write", path=path, content=content)

    def edit(self, path: StrPath, old_text: str, new_text: str, replace_all: bool = False) -> public.Result:
        """Replace literal text, which must occur once unless `replace_all` is set."""
        return self._call("edit", path=path, old_text=old_text, new_text=new_text, replace_all=replace_all)

    def edit_lines(self, path: StrPath, edits: Sequence[Mapping[str, str]]) -> public.Result:
        """Replace, delete or insert lines by their anchors. Each edit has `op`, `at` and `text`."""
        return self._call("edit_lines", path=path, edits=edits)

    def glob(self, pattern: str, path: StrPath | None = None, **arguments: Any) -> public.Result:
        """List the files that a pattern names. Also takes ignored, offset and limit."""
        return self._call("glob", pattern=pattern, path=path, **arguments)

    def grep(self, pattern: str, path: StrPath | None = None, **arguments: Any) -> public.Result:
        """Find the lines that match a regular expression.

        Also takes glob, context, ignore_case, literal, files_only, ignored, offset and limit.
        """
        return self._call("grep", pattern=pattern, path=path, **arguments)

    def replace(
        self, old_text: str, new_text: str, path: StrPath | None = None, **arguments: Any
    ) -> public.Result:
        """Replace a text in every file below a folder, or in none.

        Also takes glob, whole_word, regex, ignore_case and ignored.
        """
        return self._call("replace", old_text=old_text, new_text=new_text, path=path, **arguments)

    def move(self, source: StrPath, destination: StrPath, overwrite: bool = False) -> public.Result:
        """Move a file, link or folder. `destination` is its whole new path."""
        return self._call("move", source=source, destination=destination, overwrite=overwrite)

    def delete(self, path: StrPath) -> public.Result:
        """Delete a file, a link, or a folder with all that is in it."""
        return self._call("delete", path=path)

    def apply_patch(self, patch: str) -> public.Result:
        """Apply a patch in the format of OpenAI's models, to all its files or none."""
        return self._call("apply_patch", patch=patch)

    def checkpoint(self) -> str:
        """Make a checkpoint, and return its mark for `changes` and `undo`."""
        return self._call("checkpoint").mark or "none"

    def changes(self, mark: str | None = None, offset: int = 0) -> public.Result:
        """Show what the file tools have changed since a checkpoint, by default the latest."""
        return self._call("changes", mark=mark, offset=offset)

    def undo(self, mark: str | None = None, skip_conflicts: bool = False) -> public.Result:
        """Take back all that `changes` shows, or nothing."""
        return self._call("undo", mark=mark, skip_conflicts=skip_conflicts)

    def shell(self, command: str | None = None, **arguments: Any) -> public.Result:
        """Run a command. Also takes cwd and timeout, or an action on a terminal with its arguments."""
        return self._call("shell", command=command, **arguments)

    def call(self, name: str, arguments: object) -> public.Result:
        """Run a tool as a model asks for it. `arguments` is a mapping, or its JSON text."""
        tool = self._accepted.get(str(name))
        return self._runner.run(tool, arguments) if tool else self._report_unknown_tool(name)

    async def acall(self, name: str, arguments: object) -> public.Result:
        """Run `call` under asyncio. Cancelling kills a command; a file is changed wholly or not at all."""
        tool = self._accepted.get(str(name))
        return await self._runner.arun(tool, arguments) if tool else self._report_unknown_tool(name)

    def schemas(self, api: Api = "anthropic", *, strict: bool = False) -> list[dict[str, Any]]:
        """Return the definitions of the tools on offer, in the form that this API takes."""
        return [tool.export(api, strict) for tool in self._offered]

    def terminals(self) -> list[public.TerminalStatus]:
        """Return the background terminals, each with the end of its output."""
        from steadyhand.tools.output import read_status

        workspace = self._runner.workspace
        if workspace.terminals is None:
            return []
        return [read_status(workspace.fs, terminal) for terminal in workspace.terminals.list()]

    def restore(self, snapshot_id: str) -> public.Result:
        """Put back a snapshot from the trash, or all those of one call."""
        from steadyhand.tools import restore

        return self._runner.run(restore.build_tool(), {"id": snapshot_id})

    def close(self) -> None:
        """Kill every command that was started here, and remove the logs."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, key: str, /, **arguments: object) -> public.Result:
        """Run a tool for the host, which may use every tool, offered or not."""
        tool = self._tools.get(key)
        if tool and tool.name not in self._accepted:
            return self._runner.run(tool, _convert_paths(arguments))
        return self.call(tool.name if tool else key, _convert_paths(arguments))

    def _report_unknown_tool(self, name: object) -> public.Result:
        from steadyhand.tools.result import Result, printable

        known = ", ".join(tool.name for tool in self._offered)
        return Result(f"[unknown tool {printable(str(name), 60)}] Use one of: {known}.", "unknown_tool")

    @staticmethod
    def _suggest(view: SuggestedRead) -> str:
        """Return the words that tell a model to make this read. The command line gives a command instead."""
        limit = f", limit={view.limit}" if view.limit else ""
        return f"read with offset={view.offset}{limit}" + (", anchors=true" if view.anchors else "")


def _convert_paths(arguments: Mapping[str, object]) -> dict[str, object]:
    converted = {}
    for key, value in arguments.items():
        converted[key] = os.fspath(value) if isinstance(value, os.PathLike) else value
    return converted
