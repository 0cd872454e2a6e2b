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

from loop import NEW_CHAT, Agent, build_parser  # noqa: E402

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
LONGEST_CHARACTER = 4  # In bytes of UTF-8.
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
        self._dropped = 0  # How many events the earlier chats had.
        self._lock = threading.Lock()

    def add(self, event: dict) -> None:
        """Keep an event. A new chat drops those before it."""
        with self._lock:
            if event["type"] == "cleared":
                self._dropped += len(self._events)
                self._events = []
            self._events.append(event)

    def list_after(self, number: int) -> tuple[list[dict], int]:
        """Return the later events, with the pieces of each text joined, and the number of the last one."""
        with self._lock:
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
    """The web server, which listens only on this machine."""

    def __init__(self, port: int, agent: Agent, history: History, root: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.agent = agent
        self.history = history
        # The preview needs a Toolbox of its own, because the agent's remembers what the model has been shown.
        # These limits leave room for any PAGE_LINES lines.
        limits = Limits(line_bytes=LINE_BYTES, read_bytes=4 * PAGE_LINES * LINE_BYTES)
        self.viewer = Toolbox(root=root, limits=limits)
        self.token = secrets.token_urlsafe(24)


class Handler(BaseHTTPRequestHandler):
    """Answers one request from the page."""

    server: Workbench

    def do_GET(self) -> None:
        """Send the page's own files, new events, part of a file, or the terminals."""
        if not self._admit():
            return
        if self.route in ASSETS:
            name, kind = ASSETS[self.route]
            self._send(200, (HERE / name).read_text("utf-8").replace("{token}", self.server.token), kind)
        elif self.route == "/events":
            events, last = self.server.history.list_after(_parse_number(self.query.get("after")))
            self._send_json({"events": events, "last": last, "output": self.server.agent.read_output()})
        elif self.route == "/file":
            first_line = max(_parse_number(self.query.get("first")), 1)
            self._send_page(self.query.get("path", ""), first_line)
        elif self.route == "/terminals":
            self._send_json(self.server.agent.list_terminals())
        else:
            self._send(404, "There is no such page.")

    def do_POST(self) -> None:
        """Pass one of the user's actions on to the agent."""
        if self._admit():
            self._act()

    def _act(self) -> None:
        agent = self.server.agent
        id = self.query.get("id", "")
        match self.route:
            case "/prompt":
                return self._take_prompt()
            case "/cancel":
                agent.cancel()
            case "/release":
                agent.release(_parse_number(id))
            case "/withdraw":
                agent.withdraw(_parse_number(id))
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
        length = _parse_number(self.headers["Content-Length"])
        if length > LONGEST_PROMPT:
            # A browser that cannot finish sending never reads the answer.
            while length and (part := self.rfile.read(min(length, LONGEST_PROMPT))):
                length -= len(part)
            self._send(413, f"It is over {LONGEST_PROMPT:,} bytes. Put the text in a file, and name that.")
            return
        text = self.rfile.read(length).decode(errors="replace")
        if text.strip():
            self.server.agent.submit(text)
            self._send(200, "")
        else:
            self._send(400, "It is empty.")

    def _send_page(self, path: str, first: int) -> None:
        result = self.server.viewer.read(path, first, PAGE_LINES)
        content = (result.content or "").replace("\r\n", "\n")
        lines = []
        for line in content.split("\n")[: result.count or 0]:
            was_cut = len(line.encode()) > LINE_BYTES - LONGEST_CHARACTER
            lines.append(f"{line} …" if was_cut else line)
        note = "" if lines else NOTHING_TO_SHOW.get(result.code, result.text)
        page = {"lines": lines, "more": result.next_offset is not None, "size": PAGE_LINES, "note": note}
        self._send_json(page)

    def _send_json(self, value: object) -> None:
        self._send(200, json.dumps(value), "application/json")

    def _send_outcome(self, result: Result) -> None:
        self._send(409 if result.is_error else 200, result.text)

    def _admit(self) -> bool:
        """Read the request's route and query, and refuse it unless it comes from the workbench's page.

        The Host check stops DNS rebinding, the Origin check other sites, and the token other users.
        """
        url = urlsplit(self.path)
        self.route = url.path
        self.query = dict(parse_qsl(url.query))
        host = self.headers["Host"]
        port = self.server.server_port
        is_own_host = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        is_own_origin = self.headers["Origin"] in (None, f"http://{host}")
        has_token = secrets.compare_digest(self.query.get("token", "").encode(), self.server.token.encode())
        if is_own_host and is_own_origin and has_token:
            return True
        self._send(403, "Open the address that the workbench printed, with its token.")
        return False

    def _send(self, status: int, text: str, kind: str = "text/plain") -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": f"{kind}; charset=utf-8", **HEADERS}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    def log_message(self, *_: object) -> None:
        """Log nothing, because every request holds the token."""


def _parse_number(text: str | None) -> int:
    """Read a whole number from a request. Anything else counts as 0."""
    return int(text) if text and text.isdecimal() and len(text) < 20 else 0


async def main() -> None:
    """Serve the page, and run the agent until a signal ends it."""
    parser = build_parser(__doc__)
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    options = parser.parse_args()
    history = History()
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
