"""The agent loop that the terminal and the workbench share. It reports what happens as events."""

import argparse
import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import wraps
from itertools import count

from providers import PROVIDERS, ChatError, ToolCall
from watched_shell import WatchedShell

from steadyhand import Environment, Hooks, Mutation, Result, Toolbox, log_tail, preview
from steadyhand.fs import LocalFileSystem
from steadyhand.shell import TerminalStatus

MOST_STEPS = 100  # Replies in one turn, so that a model that goes in circles stops by itself.
NEW_CHAT = "/new"
CHANGING_TOOLS = ["write", "edit", "replace", "apply_patch", "move", "delete"]
TOOLS = ["read", "glob", "grep", *CHANGING_TOOLS, "shell"]
CANCELLED = Result("[cancelled by the user]", "cancelled")
KILLED = 137  # The exit code after SIGKILL.


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--provider", choices=PROVIDERS, default="anthropic")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", help="of a compatible endpoint, such as Gemini's or a local server's")
    parser.add_argument("--root", default=".", help="the folder to work in; it does not confine the shell")
    return parser


@dataclass
class Message:
    """A message from the user that the model has not been sent yet."""

    text: str
    held: bool = False  # The turn before it was cancelled, so it waits until the user releases it.
    id: int = field(default_factory=count(1).__next__)


def from_any_thread(method: Callable) -> Callable:
    """Run an Agent's method on its event loop, and then let the agent look for work."""

    @wraps(method)
    def schedule(agent: "Agent", *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            agent._loop.call_soon_threadsafe(method, agent, *arguments)
            agent._loop.call_soon_threadsafe(agent._changed.set)

    return schedule


class Agent:
    """Make it inside the event loop. Its methods, but for `run`, may then be called from any thread.

    Events are dicts with a `type`. A turn opens with prompt or wake, goes on with reasoning, text, call and
    result, and closes with idle. The others can come at any time: waiting, exit, notice, error and cleared.
    """

    def __init__(self, options: argparse.Namespace, emit: Callable[[dict], None]) -> None:
        if not os.path.isdir(options.root):
            raise SystemExit(f"{options.root} is not a folder. Give one with --root.")
        self._emit = lambda type, **fields: emit({"type": type, **fields})
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._turn: asyncio.Task | None = None
        self._waiting: list[Message] = []
        self._shown_waiting: list[dict] = []
        self._exits: list[str] = []  # What to tell the model about terminals, at the start of its next turn.
        self._wake = False  # Whether one of those is reason enough for a turn.
        self._stopped = False  # By the user, so that only the user may start the next turn.
        self._finishing = False
        self._signals: dict[str, str] = {}  # The last that the user has sent to each terminal.
        self._watchers: dict[str, asyncio.Task] = {}  # For each of those terminals.
        self._earlier: set[str] = set()  # The terminals of earlier chats, unless this one has used them.
        self._root = os.path.realpath(options.root)
        self._place: dict = {}  # The path and line that the running call read, or changed first.
        self._fs, self._shell = LocalFileSystem(), WatchedShell()
        self.box = Toolbox(
            env=Environment(self._fs, self._shell),
            root=self._root,
            tools=TOOLS,
            hooks=Hooks(after_mutate=self._on_change),
            on_terminal_exit=self._on_exit,
        )
        try:
            self._chat = PROVIDERS[options.provider](self.box, options.model, options.base_url)
        except ImportError as error:
            raise SystemExit(f"{error}. Install it with: pip install {options.provider}") from None
        except Exception as error:  # Such as a missing API key, or an address that the SDK cannot parse.
            raise SystemExit(str(error)) from None

    @from_any_thread
    def submit(self, text: str) -> None:
        """Send a message, after those that are already waiting. NEW_CHAT forgets the conversation."""
        self._waiting.append(Message(text))
        if self._turn:
            self._show_waiting()

    @from_any_thread
    def cancel(self) -> None:
        """End the turn, and hold the waiting messages, so that the agent stays stopped."""
        for message in self._waiting:
            message.held = True
        self._show_waiting()
        if self._turn:
            self._stopped, self._wake = True, False
            self._turn.cancel()

    @from_any_thread
    def release(self, id: int | None = None) -> None:
        """Send a held message after all. None stands for all of them."""
        for message in self._waiting:
            message.held &= id not in (None, message.id)
        self._show_waiting()

    @from_any_thread
    def withdraw(self, id: int | None = None) -> None:
        """Drop a waiting message. None stands for all of them."""
        self._waiting = [message for message in self._waiting if id not in (None, message.id)]
        self._show_waiting()

    @from_any_thread
    def finish(self) -> None:
        """End `run` once there is nothing left to answer."""
        self._finishing = True

    def terminals(self) -> list[dict]:
        """The status of each terminal, and the last `signal` that the user has sent it."""
        return [asdict(status) | {"signal": self._signals.get(status.id)} for status in self.box.terminals()]

    def stop_terminal(self, id: str, signal: str) -> Result:
        """Signal all its processes. Its end is reported once none is left, and does not wake the model."""
        status = self._status_of(id)
        if status and status.alive:
            self._signals[id] = signal
            self._watch(id)
        return self.box.shell(action="terminal_signal", id=id, signal=signal)

    def output_so_far(self) -> str:
        """The end of what the running call's command has printed."""
        job = self._shell.job
        return log_tail(self._fs, job.stdout) if job else ""

    async def run(self) -> None:
        if warning := self._chat.key_warning():
            self._emit("notice", text=warning)
        with self.box:
            while True:
                if message := next((message for message in self._waiting if not message.held), None):
                    self._waiting.remove(message)
                    self._show_waiting()
                    await self._take(message.text)
                elif self._wake:
                    self._emit("wake", text="The agent goes on, as a terminal has exited.")
                    await self._take_turn([])
                elif self._finishing:
                    return
                else:
                    self._changed.clear()
                    await self._changed.wait()

    async def _take(self, text: str) -> None:
        if text.strip() == NEW_CHAT:
            self._chat.clear()
            self._earlier = {status.id for status in self.box.terminals()}
            self._exits, self._wake = [], False
            self._shown_waiting = []
            self._emit("cleared")
            self._show_waiting()
        else:
            self._stopped = False
            self._emit("prompt", text=text)
            await self._take_turn([text])

    async def _take_turn(self, prompts: list[str]) -> None:
        for text in self._exits + prompts:
            self._chat.add_prompt(text)
        self._exits, self._wake = [], False
        self._turn = turn = asyncio.create_task(self._answer())
        await asyncio.wait([turn])
        self._turn = None
        if turn.cancelled():
            self._emit("notice", text="Cancelled.")
        elif error := turn.exception():
            reason = error if isinstance(error, ChatError) else f"{error!r}. Send a message to go on."
            self._emit("error", text=f"The turn failed: {reason}")
        self._emit("idle")

    async def _answer(self) -> None:
        for _ in range(MOST_STEPS):
            calls = await self._chat.reply(lambda kind, text: self._emit(kind, text=text))
            if not calls:
                return
            # Both APIs demand a result for every call, also for those that a cancellation cuts off.
            results = [(call, CANCELLED) for call in calls]
            try:
                for index, call in enumerate(calls):
                    results[index] = call, await self._call(call)
                    if asyncio.current_task().cancelling():
                        raise asyncio.CancelledError
            finally:
                self._chat.add_results(results)
        raise ChatError(f"no answer after {MOST_STEPS} steps. Send a message to go on.")

    async def _call(self, call: ToolCall) -> Result:
        """Run a call and report it. A cancellation is left pending on the task, for the caller to raise."""
        arguments = call.arguments
        with suppress(TypeError, ValueError):
            arguments = json.loads(arguments)
        self._emit("call", text=preview(call.name, arguments), name=call.name, arguments=arguments)
        self._place = {}
        result = await self._run_to_its_end(call)
        self._earlier.discard(result.terminal_id)
        if call.name == "read" and result.paths:
            self._place = {"path": result.paths[0], "line": result.line if result.line > 1 else None}
        self._emit("result", **_report(result), **self._place)
        return result

    async def _run_to_its_end(self, call: ToolCall) -> Result:
        self._shell.job = None  # A cancelled call may have started one since it was last cleared.
        running = asyncio.create_task(self.box.acall(call.name, call.arguments))
        killed = False
        while not running.done():
            try:
                await asyncio.wait([running])
            except asyncio.CancelledError:
                if job := self._shell.job:
                    job.signal("SIGKILL")  # The call then returns the output. Cancelling would discard it.
                    killed = True
                elif call.name not in CHANGING_TOOLS:
                    # A change that has begun may still be made, so only its own result tells the truth.
                    running.cancel()
        self._shell.job = None
        if running.cancelled():
            return CANCELLED
        result = running.result()
        if killed and result.exit_code == KILLED:
            text = f"{result.stdout.rstrip()}\n{CANCELLED.text}".lstrip("\n")
            return replace(CANCELLED, text=text)
        return result

    def _on_change(self, mutation: Mutation) -> None:
        """Of several files, the first that was edited is more worth a look than one that was created."""
        if mutation.after is not None and not self._place.get("line"):
            path = os.path.relpath(mutation.path, self._root)
            self._place = {"path": path, "line": _first_changed_line(mutation)}

    def _status_of(self, id: str) -> TerminalStatus | None:
        return next((status for status in self.box.terminals() if status.id == id), None)

    @from_any_thread
    def _watch(self, id: str) -> None:
        if id not in self._watchers:
            self._watchers[id] = asyncio.create_task(self._report_when_stopped(id))

    async def _report_when_stopped(self, id: str) -> None:
        """The Toolbox tells only of the shell's exit, and a child can outlast that."""
        while (status := await asyncio.to_thread(self._status_of, id)) and status.alive:
            await asyncio.sleep(0.1)
        if status:
            self._report_exit(status, by_user=True)

    @from_any_thread
    def _on_exit(self, status: TerminalStatus) -> None:
        if status.id not in self._signals:
            self._report_exit(status, by_user=False)

    def _report_exit(self, status: TerminalStatus, by_user: bool) -> None:
        if status.id in self._earlier:
            return
        how = "was stopped by the user" if by_user else f"exited with code {status.exit_code}"
        if status.alive:
            how += ", and left processes running"
        self._exits.append(f"Terminal {status.id} {how}. Its last output:\n{status.output}")
        self._wake |= not (by_user or self._stopped)
        self._emit("exit", **asdict(status), by_user=by_user)

    def _show_waiting(self) -> None:
        messages = [asdict(message) for message in self._waiting]
        if messages != self._shown_waiting:
            self._shown_waiting = messages
            self._emit("waiting", messages=messages)


def _report(result: Result) -> dict:
    """The fields of a result that a front end needs, so that none has to parse its wording."""
    return {name: getattr(result, name) for name in ("text", "is_error", "code", "exit_code", "terminal_id")}


def _first_changed_line(mutation: Mutation) -> int | None:
    if mutation.before is None:
        return None
    old, new = mutation.before.split(b"\n"), mutation.after.split(b"\n")
    differing = (number for number, (a, b) in enumerate(zip(old, new, strict=False), 1) if a != b)
    return next(differing, min(len(old), len(new)))
