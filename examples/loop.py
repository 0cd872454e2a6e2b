"""The agent loop that the terminal and the workbench share. It reports what happens as events."""

import argparse
import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress

from providers import PROVIDERS, ToolCall

from steadyhand import Result, Toolbox, preview
from steadyhand.shell import TerminalStatus

MOST_STEPS = 100  # Replies in one turn, so that a model that goes in circles stops by itself.


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--provider", choices=PROVIDERS, default="anthropic")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", help="of a compatible endpoint, such as a local server")
    parser.add_argument("--root", default=".", help="the folder to work in; it does not confine the shell")
    return parser


class Agent:
    """Make it inside the event loop. `submit` and `cancel` may then be called from any thread.

    Events are dicts with a `type`: prompt, text, call, result, notice, and idle when a turn ends.
    """

    def __init__(self, options: argparse.Namespace, emit: Callable[[dict], None]) -> None:
        if not os.path.isdir(options.root):
            raise SystemExit(f"{options.root} is not a folder. Give one with --root.")
        self._emit = emit
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[dict | None] = asyncio.Queue()
        self._turn: asyncio.Task | None = None
        self.box = Toolbox(root=options.root, on_terminal_exit=self._wake)
        try:
            self._chat = PROVIDERS[options.provider](self.box, options.model, options.base_url)
        except ImportError as error:
            raise SystemExit(f"{error}. Install it with: pip install {options.provider}") from None
        except Exception as error:  # Such as a missing API key, which the SDK's message names.
            raise SystemExit(str(error)) from None

    def submit(self, text: str | None) -> None:
        """Queue a prompt. None ends `run` once those before it are answered."""
        self._post(None if text is None else {"type": "prompt", "text": text})

    def cancel(self) -> None:
        self._loop.call_soon_threadsafe(lambda: self._turn and self._turn.cancel())

    async def run(self) -> None:
        with self.box:
            while event := await self._inbox.get():
                self._emit(event)
                self._chat.add_prompt(event["text"])
                self._turn = asyncio.create_task(self._answer())
                await asyncio.wait([self._turn])
                if self._turn.cancelled():
                    self._emit({"type": "notice", "text": "Cancelled."})
                elif error := self._turn.exception():
                    self._emit({"type": "notice", "text": f"The turn failed: {error}"})
                self._emit({"type": "idle"})

    async def _answer(self) -> None:
        for _ in range(MOST_STEPS):
            calls = await self._chat.reply(lambda text: self._emit({"type": "text", "text": text}))
            if not calls:
                return
            # Both APIs demand a result for every call, also for those that a cancellation cuts off.
            results = [(call, Result("[cancelled by the user]", "cancelled")) for call in calls]
            try:
                for index, call in enumerate(calls):
                    self._emit(_announcement(call))
                    try:
                        results[index] = call, await self.box.acall(call.name, call.arguments)
                    finally:
                        result = results[index][1]
                        self._emit({"type": "result", "text": result.text, "is_error": result.is_error})
            finally:
                self._chat.add_results(results)
        raise RuntimeError(f"no answer after {MOST_STEPS} steps. Send a message to go on.")

    def _wake(self, status: TerminalStatus) -> None:
        text = f"Terminal {status.id} exited with code {status.exit_code}. Its last output:\n{status.output}"
        self._post({"type": "notice", "text": text})

    def _post(self, event: dict | None) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, event)


def _announcement(call: ToolCall) -> dict:
    arguments = call.arguments
    with suppress(TypeError, ValueError):
        arguments = json.loads(arguments)
    path = arguments.get("path") if isinstance(arguments, dict) else None
    return {"type": "call", "text": preview(call.name, arguments), "path": path}
