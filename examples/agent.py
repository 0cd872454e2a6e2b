"""A small coding agent for the terminal. It runs the model's commands without asking.

    python examples/agent.py --model MODEL                     (with ANTHROPIC_API_KEY set)
    python examples/agent.py --provider openai --base-url http://127.0.0.1:8080/v1 --model MODEL

Ctrl-C cancels the turn. A second one, or Ctrl-D, quits. /new starts a new chat.
"""

import asyncio
import re
import signal
import sys
import threading

from loop import Agent, argument_parser

RESULT_LINES = 4
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Console:
    def __init__(self) -> None:
        self.interrupted = False
        self._at_line_start = True
        self._last = ""  # The type of the last event.
        self._held: dict[int, bool] = {}  # For each waiting message that has been shown.

    def show(self, event: dict) -> None:
        match event["type"]:
            case "prompt":
                self.interrupted = False
                self._at_line_start = sys.stdin.isatty()  # There the user's Enter has ended the line.
            case "wake":
                self.interrupted = False
                self.say(event["text"])
            case "text" | "reasoning" as kind:
                if kind != self._last and "reasoning" in (kind, self._last):
                    self.say("(thinking) " if kind == "reasoning" else "", end="")
                self._write(event["text"])
            case "result":
                self.say(fold(event["text"]))
            case "call" | "notice" | "error":
                self.say(event["text"])
            case "exit":
                self.say(f"Terminal {event['name'] or event['id']} exited with code {event['exit_code']}.")
                self.say(fold(event["output"]), end="\n" if event["output"] else "")
            case "waiting":
                self._show_waiting(event["messages"])
            case "cleared":
                self.say("This is a new chat.\n> ", end="")
            case "idle":
                self.say("> ", end="")
        self._last = event["type"]

    def _show_waiting(self, messages: list[dict]) -> None:
        for message in messages:
            if self._held.get(message["id"]) != message["held"]:
                state = "not sent; an empty line sends it" if message["held"] else "waiting"
                self.say(f"({state}) {message['text']}")
        self._held = {message["id"]: message["held"] for message in messages}

    def say(self, text: str, end: str = "\n") -> None:
        self._write(("" if self._at_line_start else "\n") + text + end)

    def _write(self, text: str) -> None:
        # Files and commands can hold escape sequences, which must not reach the terminal as such.
        print(CONTROLS.sub("?", text.replace("\r\n", "\n")), end="", flush=True)
        self._at_line_start = text.endswith("\n") if text else self._at_line_start


def fold(text: str) -> str:
    lines = text.splitlines()
    if len(lines) > RESULT_LINES:
        lines = [*lines[: RESULT_LINES - 2], f"... {len(lines) - RESULT_LINES + 1} more lines", lines[-1]]
    return "\n".join(f"  | {line[:120]}" for line in lines)


def read_prompts(agent: Agent) -> None:
    # Unbuffered, as a thread blocked on a buffered stream would upset the interpreter's exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
        for line in lines:
            if text := line.decode(sys.stdin.encoding, errors="replace").strip():
                agent.submit(text)
            else:
                agent.release()
    agent.finish()


async def main() -> None:
    console = Console()
    agent = Agent(argument_parser(__doc__).parse_args(), console.show)
    running = asyncio.create_task(agent.run())

    def interrupt() -> None:
        if console.interrupted:
            running.cancel()
        else:
            console.interrupted = True
            console.say("(Ctrl-C again to quit)")
            agent.cancel()

    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGINT, interrupt)
    for number in (signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, running.cancel)
    console.show({"type": "idle"})
    threading.Thread(target=read_prompts, args=(agent,), daemon=True).start()
    await asyncio.wait([running])
    print()
    if not running.cancelled():
        running.result()


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    asyncio.run(main())
