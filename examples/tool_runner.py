"""Run the model's tool calls, so that each can be watched, and cancelled without losing what it did."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import replace

from chat import ToolCall

from steadyhand import Environment, Hooks, Mutation, Result, Toolbox, log_tail
from steadyhand.fs import LocalFileSystem
from steadyhand.shell import Command, Job, LocalShell, TerminalStatus

CHANGING_TOOLS = ["write", "edit", "replace", "apply_patch", "move", "delete"]
TOOLS = ["read", "glob", "grep", *CHANGING_TOOLS, "shell"]
CANCELLED = Result("[cancelled by the user]", "cancelled")
KILLED = 137  # The exit code after SIGKILL.


class WatchedShell(LocalShell):
    """A shell that keeps hold of its latest job, so that the job can be shown and stopped."""

    job: Job | None = None

    def start(self, command: Command) -> Job:
        """Start the command with one log for both streams, which keeps their lines in order."""
        job = super().start(replace(command, merge_stderr=True))
        self.job = job
        return job


class ToolRunner:
    """A Toolbox that runs one call at a time, and notes which place in a file the call touched."""

    def __init__(self, root: str, on_terminal_exit: Callable[[TerminalStatus], None]) -> None:
        self._root = os.path.realpath(root)
        self._fs = LocalFileSystem()
        self._shell = WatchedShell()
        self.place: dict = {}  # The `path` and `line` that the latest call read, or changed first.
        self.box = Toolbox(
            env=Environment(self._fs, self._shell),
            root=self._root,
            tools=TOOLS,
            hooks=Hooks(after_mutate=self._note_change),
            on_terminal_exit=on_terminal_exit,
        )

    async def run(self, call: ToolCall) -> Result:
        """Run a call, and return its result even if the task is cancelled meanwhile.

        The cancellation is left pending on the task, for the caller to raise.
        """
        self.place = {}
        result = await self._run_to_its_end(call)
        if call.name == "read" and result.paths:
            self.place = {"path": result.paths[0], "line": result.line if result.line > 1 else None}
        return result

    def read_output(self) -> str:
        """Return the end of what the running call's command has printed so far."""
        job = self._shell.job
        return log_tail(self._fs, job.stdout) if job else ""

    async def _run_to_its_end(self, call: ToolCall) -> Result:
        self._shell.job = None  # A cancelled call may have started one since it was last cleared.
        running = asyncio.create_task(self.box.acall(call.name, call.arguments))
        was_killed = False
        while not running.done():
            try:
                await asyncio.wait([running])
            except asyncio.CancelledError:
                if job := self._shell.job:
                    job.signal("SIGKILL")  # The call then returns the output. Cancelling would discard it.
                    was_killed = True
                elif call.name not in CHANGING_TOOLS:
                    # A change that has begun may still be made, so only its own result tells the truth.
                    running.cancel()
        self._shell.job = None
        if running.cancelled():
            return CANCELLED
        result = running.result()
        if was_killed and result.exit_code == KILLED:
            text = f"{result.stdout.rstrip()}\n{CANCELLED.text}".lstrip("\n")
            return replace(CANCELLED, text=text)
        return result

    def _note_change(self, mutation: Mutation) -> None:
        """Note the first file that the call edits. A file that it creates counts only until then."""
        is_deletion = mutation.after is None
        if not is_deletion and not self.place.get("line"):
            path = os.path.relpath(mutation.path, self._root)
            self.place = {"path": path, "line": _find_first_changed_line(mutation)}


def _find_first_changed_line(mutation: Mutation) -> int | None:
    """Return the number of the first line that differs, or None for a new file."""
    if mutation.before is None:
        return None
    old_lines = mutation.before.split(b"\n")
    new_lines = mutation.after.split(b"\n")
    for number, (old, new) in enumerate(zip(old_lines, new_lines, strict=False), 1):
        if old != new:
            return number
    return min(len(old_lines), len(new_lines))
