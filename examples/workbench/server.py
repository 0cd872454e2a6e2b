"""The agent of examples/agent.py in a browser. It runs the model's commands without asking.

    python examples/workbench/server.py --model MODEL

Open the address that it prints. Whoever has that address can run commands as you.
"""

import asyncio
import json
import secrets
import signal
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from loop import NEW_CHAT, Agent, argument_parser  # noqa: E402

from steadyhand import Limits, Result, Toolbox  # noqa: E402

ASSETS = {
    "/": ("index.html", "text/html"),
    "/app.js": ("app.js", "text/javascript"),
    "/chat.js": ("chat.js", "text/javascript"),
    "/file.js": ("file.js", "text/javascript"),
    "/page.js": ("page.js", "text/javascript"),
    "/terminals.js": ("terminals.js", "text/javascript"),
    "/style.css": ("style.css", "text/css"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
LONGEST_PROMPT = 1_000_000
PAGE_LINES = 500
LINE_BYTES = 4096  # Where the preview cuts a line, give or take a character.
NOTHING_TO_SHOW = {  # By the code of the result, whose own text is written for a model.
    None: "The file is empty.",
    "not_found": "The file no longer exists.",
    "is_directory": "This is a folder.",
    "offset_past_end": "The file ends before this page.",
}


class History:
    """The events of this chat, numbered from 1, so that a browser can ask for those it missed."""

    def __init__(self) -> None:
        self._events: list[dict] = []
        self._dropped = 0  # The events of earlier chats.
        self._guard = threading.Lock()

    def add(self, event: dict) -> None:
        with self._guard:
            if event["type"] == "cleared":
                self._dropped += len(self._events)
                self._events = []
            self._events.append(event)

    def after(self, number: int) -> tuple[list[dict], int]:
        """The later events, with the pieces of each text joined, and the number of the last one."""
        with self._guard:
            events = self._events[max(number - self._dropped, 0) :]
            last = self._dropped + len(self._events)
        joined = []
        for kind, run in groupby(events, key=lambda event: event["type"]):
            if kind in ("text", "reasoning"):
                joined.append({"type": kind, "text": "".join(event["text"] for event in run)})
            else:
                joined += run
        return joined, last


class Workbench(ThreadingHTTPServer):
    def __init__(self, port: int, agent: Agent, history: History, root: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.agent, self.history = agent, history
        # Not the agent's, which remembers what the model has been shown. Any PAGE_LINES lines fit its limits.
        limits = Limits(line_bytes=LINE_BYTES, read_bytes=4 * PAGE_LINES * LINE_BYTES)
        self.viewer = Toolbox(root=root, limits=limits)
        self.token = secrets.token_urlsafe(24)


class Handler(BaseHTTPRequestHandler):
    server: Workbench

    def do_GET(self) -> None:
        if not self._admit():
            return
        if self.route in ASSETS:
            name, kind = ASSETS[self.route]
            self._send(200, (HERE / name).read_text("utf-8").replace("{token}", self.server.token), kind)
        elif self.route == "/events":
            events, last = self.server.history.after(_number(self.query.get("after")))
            self._send_json({"events": events, "last": last, "output": self.server.agent.output_so_far()})
        elif self.route == "/file":
            self._send_page(self.query.get("path", ""), _number(self.query.get("first")) or 1)
        elif self.route == "/terminals":
            self._send_json(self.server.agent.terminals())
        else:
            self._send(404, "There is no such page.")

    def do_POST(self) -> None:
        if self._admit():
            self._act()

    def _act(self) -> None:
        agent, id = self.server.agent, self.query.get("id", "")
        match self.route:
            case "/prompt":
                return self._take_prompt()
            case "/cancel":
                agent.cancel()
            case "/release":
                agent.release(_number(id))
            case "/withdraw":
                agent.withdraw(_number(id))
            case "/new":
                agent.withdraw()
                agent.cancel()
                agent.submit(NEW_CHAT)
            case "/terminals/stop":
                return self._send_outcome(agent.stop_terminal(id, "SIGTERM"))
            case "/terminals/kill":
                return self._send_outcome(agent.stop_terminal(id, "SIGKILL"))
            case "/terminals/remove":
                return self._send_outcome(agent.box.shell(action="terminal_destroy", id=id))
            case _:
                return self._send(404, "There is no such action.")
        return self._send(200, "")

    def _take_prompt(self) -> None:
        length = _number(self.headers["Content-Length"])
        if length > LONGEST_PROMPT:
            # A browser that cannot finish sending never reads the answer.
            while length and (part := self.rfile.read(min(length, LONGEST_PROMPT))):
                length -= len(part)
            self._send(413, f"It is over {LONGEST_PROMPT:,} bytes. Put the text in a file, and name that.")
        elif (text := self.rfile.read(length).decode(errors="replace")).strip():
            self.server.agent.submit(text)
            self._send(200, "")
        else:
            self._send(400, "It is empty.")

    def _send_page(self, path: str, first: int) -> None:
        result = self.server.viewer.read(path, first, PAGE_LINES)
        lines = (result.content or "").replace("\r\n", "\n").split("\n")[: result.count or 0]
        lines = [f"{line} …" if len(line.encode()) > LINE_BYTES - 4 else line for line in lines]
        note = "" if lines else NOTHING_TO_SHOW.get(result.code, result.text)
        page = {"lines": lines, "more": result.next_offset is not None, "size": PAGE_LINES, "note": note}
        self._send_json(page)

    def _send_json(self, value: object) -> None:
        self._send(200, json.dumps(value), "application/json")

    def _send_outcome(self, result: Result) -> None:
        self._send(409 if result.is_error else 200, result.text)

    def _admit(self) -> bool:
        """The Host check stops DNS rebinding, the Origin check other sites, and the token other users."""
        url = urlsplit(self.path)
        self.route, self.query = url.path, dict(parse_qsl(url.query))
        host = self.headers["Host"]
        admitted = (
            host in (f"{name}:{self.server.server_port}" for name in ("127.0.0.1", "localhost"))
            and self.headers["Origin"] in (None, f"http://{host}")
            and secrets.compare_digest(self.query.get("token", "").encode(), self.server.token.encode())
        )
        if not admitted:
            self._send(403, "Open the address that the workbench printed, with its token.")
        return admitted

    def _send(self, status: int, text: str, kind: str = "text/plain") -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": f"{kind}; charset=utf-8", **HEADERS}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    def log_message(self, *_: object) -> None:
        """Every request holds the token, so none is logged."""


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 20 else 0


async def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    options, history = parser.parse_args(), History()
    agent = Agent(options, history.add)
    try:
        server = Workbench(options.port, agent, history, options.root)
    except (OSError, OverflowError) as error:
        raise SystemExit(f"Cannot listen on port {options.port} ({error}). Choose another.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
    print(f"http://127.0.0.1:{server.server_port}/?token={server.token}", flush=True)
    with suppress(asyncio.CancelledError):
        await agent.run()


if __name__ == "__main__":
    asyncio.run(main())
