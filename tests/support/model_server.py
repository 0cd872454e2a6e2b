"""A loopback server that speaks the OpenAI and Anthropic APIs, and misbehaves as a script tells it to.

    with ModelServer({"你好。": "Hello."}, script=[status(429), fenced]) as server:
        repo.twinpage("translate", *server.flags("openai"))

Each request takes the next step of the script; after the last, `then` answers.
"""

import json
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Entries = list[dict[str, str]]


@dataclass(frozen=True)
class Request:
    """A request that the server has had."""

    path: str
    headers: dict[str, str]
    body: dict[str, Any]
    time: float

    @property
    def segments(self) -> list[dict[str, Any]]:
        return json.loads(self.body["messages"][-1]["content"])["segments"]

    @property
    def sources(self) -> list[str]:
        return [segment["source"] for segment in self.segments]


@dataclass(frozen=True)
class Response:
    """What the server is to send, and how it is to misbehave in sending it."""

    text: str = ""
    """What the model says; with `raw`, the whole HTTP body."""
    truncated: bool = False
    raw: bool = False
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0
    hang_up: bool = False
    parts: bool = False
    """Whether the content is a list that starts with the model's reasoning, as Mistral sends it."""
    prompt_tokens: int = 100


Step = Callable[[Entries], Response]
"""Given the right answers to a request, says what to send instead."""


def good(entries: Entries) -> Response:
    return Response(json.dumps({"segments": entries}, ensure_ascii=False))


def status(code: int, message: str = "trouble", **headers: str) -> Step:
    body = json.dumps({"error": {"message": message}})
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda _: Response(body, raw=True, status=code, headers=named)


def error(code: int, /, **fields: object) -> Step:
    """An error with a service's own fields. With the code 200, it is one that OpenRouter met on the way."""
    return lambda _: Response(json.dumps({"error": fields}), raw=True, status=code)


def anthropic_error(code: int, kind: str, message: str, **more: object) -> Step:
    body = {"type": "error", "error": {"type": kind, "message": message, **more}}
    return lambda _: Response(json.dumps(body), raw=True, status=code)


def out_of_quota(message: str) -> Step:
    """OpenAI's empty balance and Qwen's throttle, which differ only in their message."""
    return error(429, message=message, type="insufficient_quota", param=None, code="insufficient_quota")


QUOTA_EXCEEDED = "You exceeded your current quota, please check your plan and billing details."
QWEN_HELP = "For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit"
qwen_throttle = out_of_quota(f"{QUOTA_EXCEEDED} {QWEN_HELP}")


def in_parts(entries: Entries) -> Response:
    return Response(good(entries).text, parts=True)


def says(text: str) -> Step:
    return lambda _: Response(text)


def slow(seconds: float) -> Step:
    return lambda entries: Response(good(entries).text, delay=seconds)


def rewritten(change: Callable[[str], str]) -> Step:
    """A well-formed reply, with each translation changed."""
    return lambda entries: good([{**entry, "translation": change(entry["translation"])} for entry in entries])


hang = slow(3600)


def hang_up(_: Entries) -> Response:
    return Response(hang_up=True)


def truncated(entries: Entries) -> Response:
    """Valid JSON around translations that lack their end: only the stop reason gives it away."""
    return Response(rewritten(lambda text: text[:-3])(entries).text, truncated=True)


def cut_silently(entries: Entries) -> Response:
    return Response(good(entries).text[:-8])


def fenced(entries: Entries) -> Response:
    return Response(f"```json\n{good(entries).text}\n```")


def chatter(entries: Entries) -> Response:
    return Response(f"Sure! Here is the {{filled}} packet:\n\n{good(entries).text}\n\nAnything else?")


def missing_id(entries: Entries) -> Response:
    return good(entries[:-1])


def duplicate_id(entries: Entries) -> Response:
    return good([{**entries[-1], "translation": "A rival answer."}, *entries])


def unknown_id(entries: Entries) -> Response:
    return good([*entries[:-1], {"id": "no-such-id", "translation": "An answer to nothing."}])


class ModelServer:
    """A model that translates by a table or a function. Use it in a `with` block."""

    def __init__(
        self,
        translate: Mapping[str, str] | Callable[[str], str],
        script: Iterable[Step] = (),
        then: Step = good,
        window: int | None = None,
    ) -> None:
        """With a `window`, a longer prompt keeps only its end, as in Ollama. Two characters are a token."""
        self.window = window
        self.translate = translate if callable(translate) else translate.__getitem__
        self.script = list(script)
        self.then = then
        self.requests: list[Request] = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.model = self

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def url(self, engine: str = "openai") -> str:
        return f"http://127.0.0.1:{self._http.server_port}" + ("/v1" if engine == "openai" else "")

    def flags(self, engine: str = "openai") -> list[str]:
        return ["--engine", engine, "--base-url", self.url(engine), "--model", "loopback"]

    def respond(self, request: Request) -> Response:
        with self._lock:
            self.requests.append(request)
            step = self.script.pop(0) if self.script else self.then
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        entries = []
        for segment in request.segments:
            entries.append({"id": segment["id"], "translation": self.translate(segment["source"])})
        response = step(entries)
        if self.window:
            tokens = sum(len(message["content"]) for message in request.body["messages"]) // 2
            cut = Response("What would you like me to do with this?", prompt_tokens=self.window // 2 + 2)
            response = cut if tokens > self.window else replace(response, prompt_tokens=tokens)
        self._closing.wait(response.delay)
        with self._lock:
            self._at_once -= 1
        return response


class _Server(ThreadingHTTPServer):
    model: ModelServer
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.model.respond(Request(self.path, headers, body, time.monotonic()))
        if response.hang_up:
            return
        envelope = _message if self.path.endswith("/messages") else _completion
        data = (response.text if response.raw else json.dumps(envelope(response))).encode()
        try:
            self.send_response(response.status)
            for name, value in {"content-type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # the client gave up, as a test of time-outs wants it to

    def log_message(self, *_: object) -> None:
        pass


def _completion(response: Response) -> dict[str, object]:
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": '{"segments": []}'}]}
    parts = [thought, {"type": "text", "text": response.text}]
    message = {"role": "assistant", "content": parts if response.parts else response.text}
    return {
        "id": "completion",
        "object": "chat.completion",
        "created": 0,
        "model": "loopback",
        "choices": [
            {"index": 0, "message": message, "finish_reason": "length" if response.truncated else "stop"}
        ],
        "usage": {"prompt_tokens": response.prompt_tokens, "completion_tokens": 10},
    }


def _message(response: Response) -> dict[str, object]:
    return {
        "id": "message",
        "type": "message",
        "role": "assistant",
        "model": "loopback",
        "content": [{"type": "text", "text": response.text}],
        "stop_reason": "max_tokens" if response.truncated else "end_turn",
        "usage": {"input_tokens": response.prompt_tokens, "output_tokens": 10},
    }
