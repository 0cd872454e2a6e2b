"""The agent loop that the terminal and the workbench share. It reports what happens as events.

A turn starts with a message from the user, or when a background terminal exits. In it, the agent asks the
model for a reply and runs the reply's tool calls, again and again, until a reply has none. Messages that
arrive meanwhile wait for a turn of their own.

Events are dicts with a `type`. A turn opens with prompt or wake, goes on with reasoning, text, call and
result, and closes with idle. The others can come at any time: waiting, exit, notice, error and cleared.
"""

import argparse
import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import wraps
from itertools import count

from chat import Chat, ChatError, ToolCall
from providers import PROVIDERS
from tool_runner import CANCELLED, ToolRunner

from steadyhand import Result, Toolbox, preview
from steadyhand.shell import TerminalStatus

MOST_STEPS = 100  # Replies in one turn, so that a model that goes in circles stops by itself.
NEW_CHAT = "/new"
# What a front end gets of a result, so that none has to parse its wording.
RESULT_FIELDS = ("text", "is_error", "code", "exit_code", "terminal_id")


def build_parser(description: str) -> argparse.ArgumentParser:
    """Return a parser of the options that an Agent needs."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--provider", choices=PROVIDERS, default="anthropic")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", help="of a compatible endpoint, such as Gemini's or a local server's")
    parser.add_argument("--root", default=".", help="the folder to work in; it does not confine the shell")
    return parser


def _open_chat(options: argparse.Namespace, box: Toolbox) -> Chat:
    try:
        return PROVIDERS[options.provider](box, options.model, options.base_url)
    except ImportError as error:
        raise SystemExit(f"{error}. Install it with: pip install {options.provider}") from None
    except Exception as error:  # Such as a missing API key, or an address that the SDK cannot parse.
        raise SystemExit(str(error)) from None


@dataclass
class Message:
    """A message from the user that the model has not been sent yet."""

    text: str
    held: bool = False  # The turn before it was cancelled, so it waits until the user releases it.
    id: int = field(default_factory=count(1).__next__)


def from_any_thread(method: Callable) -> Callable:
    """Make an Agent's method run on its event loop, and then let the agent look for work."""

    @wraps(method)
    def schedule(agent: "Agent", *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            agent._loop.call_soon_threadsafe(method, agent, *arguments)
            agent._loop.call_soon_threadsafe(agent._may_have_work.set)

    return schedule


class Agent:
    """A model with tools, which answers the user's messages one turn at a time.

    Create it inside the event loop. Its methods, except for `run`, may then be called from any thread.
    """

    def __init__(self, options: argparse.Namespace, on_event: Callable[[dict], None]) -> None:
        if not os.path.isdir(options.root):
            raise SystemExit(f"{options.root} is not a folder. Give one with --root.")
        self._on_event = on_event
        self._loop = asyncio.get_running_loop()
        self._may_have_work = asyncio.Event()
        self._turn: asyncio.Task | None = None
        self._is_stopped = False  # By the user, so that only the user may start the next turn.
        self._is_finishing = False

        self._waiting: list[Message] = []
        self._reported_waiting: list[dict] = []

        self._exit_notes: list[str] = []  # What to tell the model about terminals when its next turn starts.
        self._should_wake = False  # Whether one of those notes is reason enough for a turn.
        self._user_signals: dict[str, str] = {}  # The last signal that the user has sent to each terminal.
        self._watchers: dict[str, asyncio.Task] = {}  # For each of those terminals.
        self._old_terminals: set[str] = set()  # Those of earlier chats, unless this chat has used them.

        self._tools = ToolRunner(options.root, self._on_terminal_exit)
        self.box = self._tools.box
        self._chat = _open_chat(options, self.box)

    @from_any_thread
    def submit(self, text: str) -> None:
        """Send a message, after those that are already waiting. NEW_CHAT forgets the conversation."""
        self._waiting.append(Message(text))
        if self._turn:
            self._report_waiting()

    @from_any_thread
    def cancel(self) -> None:
        """End the turn, and hold the waiting messages, so that the agent stays stopped."""
        for message in self._waiting:
            message.held = True
        self._report_waiting()
        if self._turn:
            self._is_stopped = True
            self._should_wake = False
            self._turn.cancel()

    @from_any_thread
    def release(self, id: int | None = None) -> None:
        """Send a held message after all. None stands for all of them."""
        for message in self._waiting:
            if id is None or message.id == id:
                message.held = False
        self._report_waiting()

    @from_any_thread
    def withdraw(self, id: int | None = None) -> None:
        """Drop a waiting message. None stands for all of them."""
        if id is None:
            self._waiting = []
        else:
            self._waiting = [message for message in self._waiting if message.id != id]
        self._report_waiting()

    @from_any_thread
    def finish(self) -> None:
        """End `run` once there is nothing left to answer."""
        self._is_finishing = True

    def list_terminals(self) -> list[dict]:
        """Return the status of each terminal, with the last `signal` that the user has sent it."""
        terminals = []
        for status in self.box.terminals():
            terminals.append({**asdict(status), "signal": self._user_signals.get(status.id)})
        return terminals

    def stop_terminal(self, id: str, signal: str) -> Result:
        """Signal a terminal's processes. Once none is left, that is reported, but the model is not woken."""
        status = self._find_terminal(id)
        if status and status.alive:
            self._user_signals[id] = signal
            self._watch_terminal(id)
        return self.box.shell(action="terminal_signal", id=id, signal=signal)

    def read_output(self) -> str:
        """Return the end of what the running call's command has printed so far."""
        return self._tools.read_output()

    async def run(self) -> None:
        """Take turns until `finish` is called or the task is cancelled. Then close the Toolbox."""
        if warning := self._chat.check_key():
            self._emit("notice", text=warning)
        with self.box:
            while True:
                ready = [message for message in self._waiting if not message.held]
                if ready:
                    await self._handle_message(ready[0])
                elif self._should_wake:
                    self._emit("wake", text="The agent goes on, as a terminal has exited.")
                    await self._take_turn([])
                elif self._is_finishing:
                    return
                else:
                    self._may_have_work.clear()
                    await self._may_have_work.wait()

    async def _handle_message(self, message: Message) -> None:
        self._waiting.remove(message)
        self._report_waiting()
        if message.text.strip() == NEW_CHAT:
            self._start_new_chat()
        else:
            self._is_stopped = False
            self._emit("prompt", text=message.text)
            await self._take_turn([message.text])

    def _start_new_chat(self) -> None:
        self._chat.clear()
        self._old_terminals = {status.id for status in self.box.terminals()}
        self._exit_notes = []
        self._should_wake = False
        self._emit("cleared")
        self._reported_waiting = []  # The front end has just forgotten them.
        self._report_waiting()

    async def _take_turn(self, prompts: list[str]) -> None:
        for text in self._exit_notes + prompts:
            self._chat.add_prompt(text)
        self._exit_notes = []
        self._should_wake = False
        turn = asyncio.create_task(self._answer())
        self._turn = turn
        await asyncio.wait([turn])
        self._turn = None
        if turn.cancelled():
            self._emit("notice", text="Cancelled.")
        elif error := turn.exception():
            reason = error if isinstance(error, ChatError) else f"{error!r}. Send a message to go on."
            self._emit("error", text=f"The turn failed: {reason}")
        self._emit("idle")

    async def _answer(self) -> None:
        """Ask for replies and run their calls, until a reply has none."""
        for _ in range(MOST_STEPS):
            calls = await self._chat.reply(lambda kind, text: self._emit(kind, text=text))
            if not calls:
                return
            # Both APIs demand a result for every call, also for those that a cancellation cuts off.
            results = [(call, CANCELLED) for call in calls]
            try:
                for index, call in enumerate(calls):
                    results[index] = (call, await self._run_call(call))
                    if asyncio.current_task().cancelling():
                        raise asyncio.CancelledError
            finally:
                self._chat.add_results(results)
        raise ChatError(f"no answer after {MOST_STEPS} steps. Send a message to go on.")

    async def _run_call(self, call: ToolCall) -> Result:
        arguments = call.arguments
        with suppress(TypeError, ValueError):  # They are parsed already, or are not valid JSON.
            arguments = json.loads(arguments)
        self._emit("call", text=preview(call.name, arguments), name=call.name, arguments=arguments)
        result = await self._tools.run(call)
        self._old_terminals.discard(result.terminal_id)
        fields = {name: getattr(result, name) for name in RESULT_FIELDS}
        self._emit("result", **fields, **self._tools.place)
        return result

    def _find_terminal(self, id: str) -> TerminalStatus | None:
        return next((status for status in self.box.terminals() if status.id == id), None)

    @from_any_thread
    def _watch_terminal(self, id: str) -> None:
        if id not in self._watchers:
            self._watchers[id] = asyncio.create_task(self._report_when_stopped(id))

    async def _report_when_stopped(self, id: str) -> None:
        """Poll until no process is left. The Toolbox tells only of the shell, which a child can outlast."""
        while status := await asyncio.to_thread(self._find_terminal, id):
            if not status.alive:
                self._report_exit(status, by_user=True)
                return
            await asyncio.sleep(0.1)

    @from_any_thread
    def _on_terminal_exit(self, status: TerminalStatus) -> None:
        if status.id not in self._user_signals:  # Otherwise its watcher reports it.
            self._report_exit(status, by_user=False)

    def _report_exit(self, status: TerminalStatus, by_user: bool) -> None:
        if status.id in self._old_terminals:
            return
        how = "was stopped by the user" if by_user else f"exited with code {status.exit_code}"
        if status.alive:
            how += ", and left processes running"
        self._exit_notes.append(f"Terminal {status.id} {how}. Its last output:\n{status.output}")
        if not by_user and not self._is_stopped:
            self._should_wake = True
        self._emit("exit", **asdict(status), by_user=by_user)

    def _report_waiting(self) -> None:
        messages = [asdict(message) for message in self._waiting]
        if messages != self._reported_waiting:
            self._reported_waiting = messages
            self._emit("waiting", messages=messages)

    def _emit(self, type: str, **fields: object) -> None:
        self._on_event({"type": type, **fields})
