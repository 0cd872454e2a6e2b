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

from loop import Agent, build_parser

RESULT_LINES = 4
RESULT_WIDTH = 120
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Console:
    """Prints the agent's events in the terminal."""

    def __init__(self) -> None:
        self.interrupted = False  # Whether Ctrl-C has been pressed since the last turn began.
        self._at_line_start = True
        self._last_event_type = ""
        self._held: dict[int, bool] = {}  # Whether each waiting message was held when it was last shown.

    def show(self, event: dict) -> None:
        """Print one event."""
        match event["type"]:
            case "prompt":
                self.interrupted = False
                self._at_line_start = sys.stdin.isatty()  # There the user's Enter has ended the line.
            case "wake":
                self.interrupted = False
                self.say(event["text"])
            case "reasoning":
                if self._last_event_type != "reasoning":
                    self.say("(thinking) ", end="")
                self._write(event["text"])
            case "text":
                if self._last_event_type == "reasoning":
                    self._end_line()
                self._write(event["text"])
            case "result":
                self.say(fold(event["text"]))
            case "call" | "notice" | "error":
                self.say(event["text"])
            case "exit":
                self.say(f"Terminal {event['name'] or event['id']} exited with code {event['exit_code']}.")
                if event["output"]:
                    self.say(fold(event["output"]))
            case "waiting":
                self._show_waiting(event["messages"])
            case "cleared":
                self.say("This is a new chat.\n> ", end="")
            case "idle":
                self.say("> ", end="")
        self._last_event_type = event["type"]

    def _show_waiting(self, messages: list[dict]) -> None:
        for message in messages:
            if self._held.get(message["id"]) != message["held"]:
                state = "not sent; an empty line sends it" if message["held"] else "waiting"
                self.say(f"({state}) {message['text']}")
        self._held = {message["id"]: message["held"] for message in messages}

    def say(self, text: str, end: str = "\n") -> None:
        """Print text on a line of its own."""
        self._end_line()
        self._write(text + end)

    def _end_line(self) -> None:
        if not self._at_line_start:
            self._write("\n")

    def _write(self, text: str) -> None:
        # Files and commands can hold escape sequences, which must not reach the terminal as such.
        print(CONTROL_CHARACTERS.sub("?", text.replace("\r\n", "\n")), end="", flush=True)
        if text:
            self._at_line_start = text.endswith("\n")


def fold(text: str) -> str:
    """Shorten a tool's output to its first lines and its last, and indent it."""
    lines = text.splitlines()
    if len(lines) > RESULT_LINES:
        first_lines = lines[: RESULT_LINES - 2]
        hidden = len(lines) - len(first_lines) - 1
        lines = [*first_lines, f"... {hidden} more lines", lines[-1]]
    return "\n".join(f"  | {line[:RESULT_WIDTH]}" for line in lines)


def read_prompts(agent: Agent) -> None:
    """Submit each line of the input, until that ends. An empty line sends the held messages."""
    # Unbuffered, as a thread blocked on a buffered stream would upset the interpreter's exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
        for line in lines:
            if text := line.decode(sys.stdin.encoding, errors="replace").strip():
                agent.submit(text)
            else:
                agent.release()
    agent.finish()


async def main() -> None:
    """Run the agent until the input ends or the user quits."""
    console = Console()
    agent = Agent(build_parser(__doc__).parse_args(), console.show)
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
