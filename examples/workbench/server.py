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
from collections import deque
from contextlib import suppress
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from loop import Agent, argument_parser  # noqa: E402

from steadyhand import Toolbox  # noqa: E402

ASSETS = {
    "/": ("index.html", "text/html"),
    "/app.js": ("app.js", "text/javascript"),
    "/style.css": ("style.css", "text/css"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
LONGEST_PROMPT = 1_000_000


class History:
    """The newest events, numbered from 1, so that a browser can ask for those it missed."""

    def __init__(self) -> None:
        self._events: deque[tuple[int, dict]] = deque(maxlen=100_000)
        self._count = 0
        self._grown = threading.Condition()

    def add(self, event: dict) -> None:
        with self._grown:
            self._count += 1
            self._events.append((self._count, event))
            self._grown.notify_all()

    def after(self, number: int) -> list[tuple[int, dict]]:
        """Waits a while if there are none yet."""
        with self._grown:
            self._grown.wait_for(lambda: self._count > number, timeout=15)
            return list(islice(reversed(self._events), max(self._count - number, 0)))[::-1]


class Workbench(ThreadingHTTPServer):
    def __init__(self, port: int, agent: Agent, history: History, root: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.agent, self.history = agent, history
        self.viewer = Toolbox(root=root)  # Not the agent's, which remembers what the model has been shown.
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
            self._stream()
        elif self.route == "/file":
            self._send(200, self.server.viewer.read(self.query.get("path", "")).text)
        elif self.route == "/terminals":
            terminals = [asdict(status) for status in self.server.agent.box.terminals()]
            self._send(200, json.dumps(terminals), "application/json")
        else:
            self._send(404, "There is no such page.")

    def do_POST(self) -> None:
        if not self._admit():
            return
        length = self._number("Content-Length")
        if self.route == "/cancel":
            self.server.agent.cancel()
        elif self.route == "/prompt" and 0 < length <= LONGEST_PROMPT:
            self.server.agent.submit(self.rfile.read(length).decode(errors="replace"))
        else:
            self._send(400, f"Post to /cancel, or 1 to {LONGEST_PROMPT} bytes to /prompt.")
            return
        self._send(200, "")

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

    def _stream(self) -> None:
        seen = self._number("Last-Event-ID")
        self._send(200, "retry: 500\n\n", "text/event-stream")
        with suppress(ConnectionError):
            while True:
                events = self.server.history.after(seen)
                seen = events[-1][0] if events else seen
                text = "".join(f"id: {number}\ndata: {json.dumps(event)}\n\n" for number, event in events)
                self.wfile.write((text or ": still here\n\n").encode())

    def _number(self, header: str) -> int:
        text = self.headers.get(header, "")
        return int(text) if text.isdecimal() and len(text) < 20 else 0

    def _send(self, status: int, text: str, kind: str = "text/plain") -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": f"{kind}; charset=utf-8", **HEADERS}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    def log_message(self, *_: object) -> None:
        """Every request holds the token, so none is logged."""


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
