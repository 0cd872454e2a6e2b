"""Running calls: each in its turn, and to a Result whatever happens."""

import threading
from contextlib import nullcontext, suppress
from dataclasses import replace

from steadyhand.errors import Refusal
from steadyhand.fs.turns import Turn, Turns
from steadyhand.shell import TerminalStatus
from steadyhand.tools import edit, edit_lines, read, shell, write
from steadyhand.tools.call import Call, Cancellation, ask
from steadyhand.tools.output import status_of
from steadyhand.tools.result import Result, printable, refusal_for
from steadyhand.tools.schema import Tool
from steadyhand.tools.workspace import Workspace

_DOOR = object()


class Runner:
    """Calls queue at one door, where each finds its real path and joins that file's queue."""

    def __init__(self, space: Workspace, *, fold: bool, by_anchor: bool, background: bool) -> None:
        tools = [read.tool(space.limits), write.tool(), edit.tool(fold), edit_lines.tool()]
        if space.terminals:
            tools.append(shell.tool(space.terminals, space.limits, background))
        self.offered = [tool for tool in tools if by_anchor or tool.name != "edit_lines"]
        self._tools = {tool.name: tool for tool in tools}
        self._space = space
        self._turns = Turns()
        self._closed = False

    def call(self, name: object, arguments: object) -> Result:
        if tool := self._tools.get(str(name)):
            return self._run(tool, arguments, self._turns.take(_DOOR), Cancellation())
        known = ", ".join(tool.name for tool in self.offered)
        return Result(f"[unknown tool {printable(str(name), 60)}] Use one of: {known}.", "unknown_tool")

    async def acall(self, name: object, arguments: object) -> Result:
        """Uses a thread of its own: in a shared pool, calls waiting for one file would hold up all others."""
        import asyncio

        tool = self._tools.get(str(name))
        if tool is None:
            return self.call(name, arguments)
        loop = asyncio.get_running_loop()
        future: asyncio.Future[Result] = loop.create_future()
        cancellation = Cancellation()

        def deliver(result: Result) -> None:
            if not future.cancelled():
                future.set_result(result)

        def work() -> None:
            result = self._run(tool, arguments, door, cancellation)
            with suppress(RuntimeError):  # The loop has closed, so no one is waiting.
                loop.call_soon_threadsafe(deliver, result)

        door = self._turns.take(_DOOR)  # Before the first await, so that the order is the caller's.
        try:
            threading.Thread(target=work, name="steadyhand-call", daemon=True).start()
        except RuntimeError:
            self._turns.leave(door)
            raise
        try:
            return await future
        except asyncio.CancelledError:
            cancellation.request()
            raise

    def terminals(self) -> list[TerminalStatus]:
        terminals = self._space.terminals
        return [status_of(self._space.fs, terminal) for terminal in terminals.list()] if terminals else []

    def restore(self, snapshot_id: str) -> Result:
        try:
            if self._space.trash is None:
                raise Refusal("no_snapshot", "this Toolbox has no trash. Give it one with trash=.")
            snapshot, data = self._space.trash.load(snapshot_id)
        except KeyError:
            problem = f"the trash has no readable snapshot {snapshot_id!r}. List it, and pick an ID."
            return _failure("restore", Refusal("no_snapshot", problem), changes_file=True)
        except (Refusal, OSError) as error:
            return _failure("restore", error, changes_file=True)
        tool = replace(
            write.tool(), name="restore", run=lambda call, path, **_: write.store(call, path, data)
        )
        return self._run(
            tool, {"path": snapshot.path, "content": ""}, self._turns.take(_DOOR), Cancellation()
        )

    def close(self) -> None:
        self._closed = True
        if self._space.terminals:
            self._space.terminals.close()

    def _run(self, tool: Tool, arguments: object, door: Turn, cancellation: Cancellation) -> Result:
        call = Call(self._space, cancellation)
        subject = tool.name
        try:
            with door:
                checked = tool.check(arguments)
                if "path" in checked:
                    subject = f"{tool.name} {printable(checked['path'])}"
                    call.real = self._space.locate(checked["path"], reading=tool.read_only)
                turn = self._turns.take(call.real) if call.real else nullcontext()
            with turn:
                if self._closed:
                    raise Refusal("closed", "the Toolbox is closed. Open a new one.")
                if cancellation.requested:
                    raise Refusal("cancelled", "the call was cancelled. Make it again if needed.")
                result = tool.run(call, **checked)
        except Exception as error:
            return _failure(subject, error, tool.changes_file)
        return _with_guidance(call, result)


def _failure(subject: str, error: Exception, changes_file: bool) -> Result:
    if isinstance(error, OSError):
        error = refusal_for(error)
    if not isinstance(error, Refusal):  # From a host's own back end or hasher, or a bug here.
        error = Refusal("internal_error", f"unexpected {printable(repr(error))}. Tell the user.")
    untouched = changes_file and error.code != "internal_error"
    outcome = " failed, nothing was written" if untouched else " failed"
    text = f"[{subject}{outcome}] {error.message}"
    return Result(text.encode(errors="backslashreplace").decode(), error.code)


def _with_guidance(call: Call, result: Result) -> Result:
    try:
        guidance = call.guidance and ask(call.guidance, result)
    except Refusal as refusal:  # The work is done, so it must not be reported as failed.
        guidance = f"[{refusal.message}]"
    return replace(result, text=f"{result.text}\n{guidance}") if guidance else result
