"""Running calls: each in its turn, and to a Result whatever happens."""

import threading
from contextlib import ExitStack, suppress
from contextvars import copy_context
from dataclasses import replace
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.fs import RollbackFailed, journal
from steadyhand.fs.turns import Turn, Turns
from steadyhand.tools.call import Call, run_hook
from steadyhand.tools.near_path import guess_path
from steadyhand.tools.order import CallOrder, Claim
from steadyhand.tools.result import Result, join_names, plural, printable, to_refusal
from steadyhand.tools.schema import Tool
from steadyhand.tools.workspace import Workspace

_ENTRY = object()  # The key of the one queue in which all calls wait to enter.


class Runner:
    """Runs the calls of one Toolbox.

    Calls enter one at a time, in the order they were made. Each then waits for those that it depends on.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._entry = Turns()
        self._order = CallOrder()
        self._closed = False
        self._pending_notes: list[str] = []  # For the next result.

    def run(self, tool: Tool, arguments: object) -> Result:
        """Run a call in this thread."""
        call = Call(self.workspace, self.workspace.guard_writes)
        return self._run(tool, arguments, self._entry.take(_ENTRY), call)

    async def arun(self, tool: Tool, arguments: object) -> Result:
        """Run a call in a thread of its own. In a pool, calls that wait for one file would hold up all."""
        import asyncio

        loop = asyncio.get_running_loop()
        future: asyncio.Future[Result] = loop.create_future()
        call = Call(self.workspace, self.workspace.guard_writes, loop)

        def deliver(result: Result) -> None:
            if not future.cancelled():
                future.set_result(result)

        def work() -> None:
            result = self._run(tool, arguments, entry, call)
            with suppress(RuntimeError):  # The loop has closed, so no one is waiting.
                loop.call_soon_threadsafe(deliver, result)

        entry = self._entry.take(_ENTRY)  # Before the first await, so that the order is the caller's.
        try:
            threading.Thread(
                target=copy_context().run, args=[work], name="steadyhand-call", daemon=True
            ).start()
        except RuntimeError:
            self._entry.leave(entry)
            raise
        try:
            return await future
        except asyncio.CancelledError:
            call.cancellation.request()
            raise

    def close(self) -> None:
        """Refuse further calls, and end the workspace's processes."""
        self._closed = True
        self.workspace.close()

    def _run(self, tool: Tool, arguments: object, entry: Turn, call: Call) -> Result:
        checked: dict[str, Any] = {}
        try:
            with ExitStack() as held:
                with entry:
                    checked = tool.check(arguments)
                    claim = self._claim_place(tool, checked, call)
                if claim:
                    held.enter_context(self._order.holding(claim))
                if self._closed:
                    raise Refusal("closed", "the Toolbox is closed. Open a new one.")
                call.cancellation.check()
                recovered = claim is not None and self.recover()
                # Until now, an earlier call or a recovery could change which file the path means.
                if tool.reach_of(checked) == "file" and (recovered or not call.real_path):
                    call.real_path = self.workspace.locate(checked["path"], reading=tool.read_only)
                result = tool.run(call, **checked)
        except Exception as error:
            return self._add_notes(self._report_failure(tool, checked.get("path"), error))
        return self._add_notes(result, call)

    def _claim_place(self, tool: Tool, arguments: dict[str, Any], call: Call) -> Claim | None:
        """Take the call's place in the order. Return None for a call that waits for no other."""
        reach = None if self._order.is_nested() else tool.reach_of(arguments)
        if reach is None:
            return None
        if reach == "file" and self._order.paths_may_change():
            reach = "tree"  # Which file it means is known only once those calls are done.
        if reach == "file":
            call.real_path = self.workspace.locate(arguments["path"], reading=tool.read_only)
        return self._order.claim(reach, call.real_path)

    def recover(self) -> bool:
        """Take back what a crash left half done, and return whether there was anything."""
        workspace = self.workspace
        recovered = False
        for paths, not_restored in journal.recover(workspace.fs, workspace.is_inside):
            recovered = True
            note = f"an interrupted change to {plural(len(paths), 'path')} was taken back"
            if not_restored:
                names = join_names(map(workspace.name_of, not_restored))
                note += f", but for {names}, changed since or not writable"
            self._pending_notes.append(f"[{note}]")
        return recovered

    def _report_failure(self, tool: Tool, path: str | None, error: Exception) -> Result:
        untouched = tool.changes_file and isinstance(error, OSError | Refusal)
        if isinstance(error, RollbackFailed):
            untouched = False
            names = join_names(map(self.workspace.name_of, error.paths))
            error = Refusal(
                "rollback_failed", f"{error.__cause__}, and {names} could not be put back. Tell the user."
            )
        elif isinstance(error, OSError):
            error = self._explain(tool, path, error)
        elif not isinstance(error, Refusal):  # From a host's own back end or hasher, or a bug here.
            error = Refusal("internal_error", f"unexpected {printable(repr(error))}. Tell the user.")
        subject = tool.name if path is None else f"{tool.name} {printable(path)}"
        outcome = " failed, nothing was written" if untouched else " failed"
        return Result(f"[{subject}{outcome}] {error.message}", error.code)

    def _explain(self, tool: Tool, path: str | None, error: OSError) -> Refusal:
        """Put an `OSError` into words, with the file that it is about and a guess at a mistyped path."""
        refusal = to_refusal(error)
        real_path = error.filename
        if tool.reach == "command" or not isinstance(real_path, str):
            return refusal
        message = refusal.message
        name = self.workspace.name_of(real_path)
        if refusal.code == "not_found" and (near := guess_path(self.workspace, real_path)):
            message = f"not found. Did you mean {printable(near)}?"
        elif refusal.code == "not_found" and tool.reach != "file":
            message = "not found. Check the path."
        if tool.reach != "file" and name != path:
            message = f"{printable(name)}: {message}"
        return Refusal(refusal.code, message)

    def _add_notes(self, result: Result, call: Call | None = None) -> Result:
        """Run the `after_` hooks of a call that succeeded, and add all notes to the result."""
        pending, self._pending_notes = self._pending_notes, []
        notes = pending
        if call:
            notes = [*call.notes, *pending]
            for hook in call.after_hooks:
                try:
                    notes.append(str(run_hook(hook, result) or ""))
                except Refusal as refusal:  # The work is done, so it must not be reported as failed.
                    notes.append(f"[{refusal.message}]")
        distinct = tuple(dict.fromkeys(filter(None, notes)))
        text = "\n".join([result.text, *distinct]).encode(errors="backslashreplace").decode()
        return replace(result, text=text, notes=distinct, snapshot_id=call.snapshot_id if call else None)
