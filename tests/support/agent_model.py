"""A loopback model that streams a script of replies, in the OpenAI or the Anthropic protocol."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

BUGGY = "echo $((6 + 7))\n"
FIX = [
    ("Looking.", ("read", {"path": "answer.sh"})),
    ("", ("edit", {"path": "answer.sh", "old_text": "6 + 7", "new_text": "6 * 7"})),
    ("", ("shell", {"command": "sh answer.sh"})),
    ("It is mended.",),
]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        text, *calls = self.server.script.pop(0)
        calls = [
            (f"call{len(self.server.requests)}x{n}", name, json.dumps(a)) for n, (name, a) in enumerate(calls)
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        protocol = _anthropic if self.path.endswith("/messages") else _openai
        for event in protocol(text, calls, cut=text.endswith("...")):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _halves(text):
    return filter(None, [text[: len(text) // 2], text[len(text) // 2 :]])


def _openai(text, calls, cut):
    def chunk(finish=None, **delta):
        return {
            "object": "chat.completion.chunk",
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        }

    yield from (chunk(content=half) for half in _halves(text))
    for index, (id, name, arguments) in enumerate(calls):
        yield chunk(tool_calls=[{"index": index, "id": id, "type": "function", "function": {"name": name}}])
        yield from (
            chunk(tool_calls=[{"index": index, "function": {"arguments": h}}]) for h in _halves(arguments)
        )
    yield chunk("length" if cut else "tool_calls" if calls else "stop")


def _anthropic(text, calls, cut):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    blocks = [({"type": "text", "text": ""}, "text_delta", "text", text)] if text else []
    for id, name, arguments in calls:
        block = {"type": "tool_use", "id": id, "name": name, "input": {}}
        blocks.append((block, "input_json_delta", "partial_json", arguments))
    for index, (block, kind, field, content) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for half in _halves(content):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: half}}
        yield {"type": "content_block_stop", "index": index}
    reason = "max_tokens" if cut else "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


@contextmanager
def example(program, provider, script, folder):
    """Run an example against the script, in which a text ending in "..." is a reply cut short.

    Gives the process, and the list of the requests that it makes.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests = list(script), []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        flags = [
            "--provider",
            provider,
            "--model",
            "m",
            "--base-url",
            f"http://127.0.0.1:{server.server_port}",
        ]
        env = {
            name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC", "OPENAI"))
        }
        env |= {"ANTHROPIC_API_KEY": "loopback", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [sys.executable, EXAMPLES / program, *flags]
        with subprocess.Popen(command, cwd=folder, env=env, text=True, bufsize=1, **pipes) as process:
            watchdog = threading.Timer(120, process.kill)
            watchdog.start()
            try:
                yield process, server.requests
            finally:
                process.terminate()
                process.wait()
                watchdog.cancel()
                server.shutdown()
