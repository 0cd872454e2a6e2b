"""A loopback model that streams a script of replies, in the OpenAI or the Anthropic protocol."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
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


@dataclass
class Reply:
    """A step of a script. A tuple `(text, *calls)` stands for a plain one, and a number for an HTTP error."""

    text: str = ""
    calls: tuple = ()  # Each is a tool's name and its arguments.
    reasoning: str | None = None
    ending: str = "whole"  # Or "limit", "filtered", "dropped" (the stream just ends) or "stalled".
    pieces: int = 2  # How many chunks the text comes in.
    pause: threading.Event | None = None  # The stream waits for it after its first chunk.
    gemini: bool = False  # Each call comes whole, with a thought signature and without an index.


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        step = self.server.script.pop(0)
        if isinstance(step, int):
            self._begin(step, "application/json")
            self.wfile.write(b'{"error": {"message": "the script says no"}}')
            return
        reply = step if isinstance(step, Reply) else Reply(step[0], step[1:])
        calls = []
        for number, (name, arguments) in enumerate(reply.calls):
            calls.append((f"call{len(self.server.requests)}x{number}", name, json.dumps(arguments)))
        self._begin(200, "text/event-stream")
        protocol = _anthropic if self.path.endswith("/messages") else _openai
        with suppress(ConnectionError):
            for event in protocol(reply, calls):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
                if reply.pause:
                    reply.pause.wait(60)
            if reply.ending == "stalled":
                self.rfile.read()  # Until the client hangs up.

    def _begin(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def log_message(self, *_):
        pass


def _split(text, pieces=2):
    """Cut a text into even pieces, leaving out empty ones."""
    parts = (text[len(text) * n // pieces : len(text) * (n + 1) // pieces] for n in range(pieces))
    return filter(None, parts)


def _openai(reply, calls):
    """Yield the reply as the chunks of Chat Completions."""

    def chunk(finish=None, **delta):
        return {
            "object": "chat.completion.chunk",
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        }

    if reply.reasoning is not None:
        yield from (chunk(reasoning_content=part) for part in ["", *_split(reply.reasoning)])
    yield from (chunk(content=part) for part in _split(reply.text, reply.pieces))
    for index, (id, name, arguments) in enumerate(calls):
        call = {"id": id, "type": "function", "function": {"name": name}}
        if reply.gemini:
            call["function"]["arguments"] = arguments
            yield chunk(tool_calls=[call | {"extra_content": {"google": {"thought_signature": id}}}])
            continue
        yield chunk(tool_calls=[call | {"index": index}])
        for part in _split(arguments):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": part}}])
    reasons = {"whole": "tool_calls" if calls else "stop", "limit": "length", "filtered": "content_filter"}
    if reply.ending in reasons:
        yield chunk(reasons[reply.ending])


def _anthropic(reply, calls):
    """Yield the reply as the events of the Messages API."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    blocks = []
    if reply.reasoning:
        block = {"type": "thinking", "thinking": "", "signature": "s"}
        blocks.append((block, "thinking_delta", "thinking", reply.reasoning))
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, "text_delta", "text", reply.text))
    for id, name, arguments in calls:
        block = {"type": "tool_use", "id": id, "name": name, "input": {}}
        blocks.append((block, "input_json_delta", "partial_json", arguments))
    for index, (block, kind, field, content) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for part in _split(content, reply.pieces):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: part}}
        yield {"type": "content_block_stop", "index": index}
    reasons = {"whole": "tool_use" if calls else "end_turn", "limit": "max_tokens", "filtered": "refusal"}
    if reply.ending in reasons:
        yield {"type": "message_delta", "delta": {"stop_reason": reasons[reply.ending]}, "usage": usage}
        yield {"type": "message_stop"}


@contextmanager
def scripted_model(script=()):
    """Gives a server with its `url`, the `script` that is left, and the `requests` that it has had."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script = list(script)
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def keyless_environment(home):
    """The environment without the user's API keys and saved profiles, and with no proxy for the loopback."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC", "OPENAI"))}
    env |= dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"], str(home))
    return env | dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1")


@contextmanager
def example(program, provider, script, folder):
    """Run an example against the script. Gives the process and the model's server."""
    with scripted_model(script) as model:
        flags = ["--provider", provider, "--model", "m", "--base-url", model.url]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [sys.executable, EXAMPLES / program, *flags]
        env = keyless_environment(folder)
        with subprocess.Popen(command, cwd=folder, env=env, text=True, bufsize=1, **pipes) as process:
            watchdog = threading.Timer(300, process.kill)
            watchdog.start()
            try:
                yield process, model
            finally:
                process.terminate()
                process.wait()
                watchdog.cancel()
