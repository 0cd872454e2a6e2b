"""A conversation with a model, in each API's own shape. Needs the `llm` extra."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import uuid4

from steadyhand import Result, Toolbox

SYSTEM = (
    "You are a coding agent working in the current directory. Read a file before you change it, and run "
    "what you changed. Find, move and delete files with the file tools rather than the shell. "
    "You are told when a background terminal exits, so do not poll for that."
)
CALLS_LOST = (
    "Your last tool calls ran, but the API refused them or their results, so they were removed from this "
    "conversation. Check the state of the files before you go on, and ask for less output."
)
NO_KEY = "none"  # A local server wants no key, but the SDKs insist on one.
REFUSED = (400, 413, 422)  # Statuses that the same messages would meet again.
# Why a reply can end before it is whole, as the APIs name it, and what to tell the user.
CUT_SHORT = {
    None: "The stream ended early. Send a message to go on.",
    "model_context_window_exceeded": "The conversation is too long. Start a new chat.",
    **dict.fromkeys(["length", "max_tokens"], "It reached the length limit. Ask for a smaller step."),
    **dict.fromkeys(["content_filter", "refusal"], "The provider withheld the rest. Ask in another way."),
    **dict.fromkeys(["error", "insufficient_system_resource"], "The provider failed. Try again."),
}

Listener = Callable[[str, str], None]  # Gets "text" or "reasoning", and the next piece of it.


class ChatError(Exception):
    """Its message is for the user, and names the cause and the next step."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object  # A mapping or JSON text, unchecked: the Toolbox takes either.


class Chat(ABC):
    """Holds the messages, and keeps them fit to be sent however a reply ends."""

    KEY: str  # The environment variable that holds the API key.

    def __init__(self, sdk, client) -> None:
        self._sdk, self._client = sdk, client
        self.clear()

    def clear(self) -> None:
        self._messages: list[dict] = []
        self._accepted = 0  # How many of the messages a refusal cannot be blamed on.
        self._ran_calls = False  # Whether the messages after those hold results.

    def key_warning(self) -> str | None:
        """A server of one's own may want no key, so a missing one is then only worth a warning."""
        host = urlsplit(str(self._client.base_url)).hostname
        if self._client.api_key == NO_KEY and host not in ("127.0.0.1", "::1", "localhost"):
            return f"{self.KEY} is not set. If {host} needs a key, put it in that variable and start again."
        return None

    def add_prompt(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def add_results(self, results: list[tuple[ToolCall, Result]]) -> None:
        self._messages += self._result_messages(results)
        self._ran_calls = True

    async def reply(self, listener: Listener) -> list[ToolCall]:
        """Stream the next reply. One that is stopped or cut short leaves its text, but not its calls."""
        said = {"text": "", "reasoning": ""}

        def hear(kind: str, piece: str) -> None:
            said[kind] += piece
            listener(kind, piece)

        try:
            message, calls = await self._stream(hear)
        except self._sdk.APIStatusError as error:
            raise ChatError(f"{error.message}\n{self._recover(error.status_code)}") from error
        except self._sdk.APIConnectionError as error:
            raise ChatError(
                f"the connection to {self._client.base_url} failed. Check --base-url and the network, "
                "then send a message to go on."
            ) from error
        else:
            self._accept(message, has_calls=bool(calls))
            said["text"] = ""
            return calls
        finally:
            if said["text"].strip():  # The user has read it, so the model must know that it said it.
                self._accept(self._assistant_message(**said), has_calls=False)

    def _accept(self, message: dict, has_calls: bool) -> None:
        if has_calls or message["content"]:  # The APIs refuse an empty message.
            self._messages.append(message)
        self._accepted, self._ran_calls = len(self._messages) - has_calls, False

    def _recover(self, status: int) -> str:
        """Take refused messages out, or every later request would be refused too. Returns advice."""
        if status in REFUSED:
            del self._messages[self._accepted :]
            if self._ran_calls:
                self.add_prompt(CALLS_LOST)
                self._accepted, self._ran_calls = len(self._messages), False
            return "What the API refused will not be sent again. Send another message, or start a new chat."
        if status in (401, 403):
            return f"Check {self.KEY}, and start again."
        return "Check --model and --base-url." if status == 404 else "Send a message to try again."

    def _assistant_message(self, text: str, reasoning: str) -> dict:
        return {"role": "assistant", "content": text}

    @abstractmethod
    def _result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]: ...

    @abstractmethod
    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        """Ask for a reply. Returns it as a message, and its calls."""


class AnthropicChat(Chat):
    KEY = "ANTHROPIC_API_KEY"

    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        import anthropic

        client = anthropic.AsyncAnthropic(base_url=base_url)
        if not (client.api_key or client.auth_token or getattr(client, "credentials", None)):
            key = _no_key(self.KEY, base_url or os.environ.get("ANTHROPIC_BASE_URL"))
            client = anthropic.AsyncAnthropic(base_url=base_url, api_key=key)
        super().__init__(anthropic, client)
        tools = box.schemas("anthropic")
        self._request = {"model": model, "max_tokens": 8192, "system": SYSTEM, "tools": tools}

    def _result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": result.text,
                "is_error": result.is_error,
            }
            for call, result in results
        ]
        return [{"role": "user", "content": blocks}]

    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        finish = None
        async with self._client.messages.stream(messages=self._messages, **self._request) as stream:
            async for event in stream:
                if event.type == "text":
                    listener("text", event.text)
                elif event.type == "thinking":
                    listener("reasoning", event.thinking)
                elif event.type == "message_delta":
                    finish = event.delta.stop_reason
            _require_whole(finish)
            blocks = (await stream.get_final_message()).content
        calls = [ToolCall(block.id, block.name, block.input) for block in blocks if block.type == "tool_use"]
        return {"role": "assistant", "content": blocks}, calls


class OpenAIChat(Chat):
    """Chat Completions, which Gemini, DeepSeek and most local servers speak too."""

    KEY = "OPENAI_API_KEY"

    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        import openai

        key = os.environ.get(self.KEY) or _no_key(self.KEY, base_url or os.environ.get("OPENAI_BASE_URL"))
        super().__init__(openai, openai.AsyncOpenAI(base_url=base_url, api_key=key))
        self._request = {"model": model, "tools": box.schemas("openai"), "stream": True}
        self._reasons = False  # Whether this endpoint has ever sent `reasoning_content`.

    def _result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]:
        return [{"role": "tool", "tool_call_id": call.id, "content": result.text} for call, result in results]

    def _assistant_message(self, text: str, reasoning: str) -> dict:
        # DeepSeek wants the field back even where it is empty. Other endpoints may refuse it.
        extra = {"reasoning_content": reasoning} if self._reasons else {}
        return super()._assistant_message(text, reasoning) | extra

    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        text, reasoning, parts, finish = "", "", [], None
        messages = [{"role": "system", "content": SYSTEM}, *self._messages]
        async with await self._client.chat.completions.create(messages=messages, **self._request) as stream:
            async for chunk in stream:
                for choice in chunk.choices or []:
                    finish = choice.finish_reason or finish
                    delta = choice.delta.to_dict() if choice.delta else {}
                    self._reasons |= delta.get("reasoning_content") is not None
                    if piece := delta.get("reasoning_content"):
                        reasoning += piece
                        listener("reasoning", piece)
                    if piece := delta.get("content"):
                        text += piece
                        listener("text", piece)
                    parts += delta.get("tool_calls") or []
        _require_whole(finish)
        calls = _join_calls(parts)
        message = self._assistant_message(text, reasoning) | ({"tool_calls": calls} if calls else {})
        return message, [ToolCall(call["id"], **call["function"]) for call in calls]


def _join_calls(parts: list[dict]) -> list[dict]:
    """Whole tool calls from their streamed parts. A new ID starts a new call, as not all send an index."""
    calls, latest = [], {}
    for part in parts:
        call = latest.get(part.get("index"))
        if call is None or (part.get("id") and part["id"] != call["id"]):
            id = part.get("id") or f"call_{uuid4().hex}"
            call = {"id": id, "type": "function", "function": {"name": "", "arguments": ""}}
            latest[part.get("index")] = call
            calls.append(call)
        for field in call["function"]:
            call["function"][field] += (part.get("function") or {}).get(field) or ""
        if "extra_content" in part:  # Gemini's thought signature, which it demands back.
            call["extra_content"] = part["extra_content"]
    return calls


def _require_whole(finish: str | None) -> None:
    if finish in CUT_SHORT:  # Half of a `write` would look like a valid one.
        raise ChatError(f"the reply was cut short, so none of its calls was run. {CUT_SHORT[finish]}")


def _no_key(variable: str, base_url: str | None) -> str:
    if not base_url:
        raise ChatError(
            f"{variable} is not set. Put your API key in it, or name a local server with --base-url."
        )
    return NO_KEY


PROVIDERS = {"anthropic": AnthropicChat, "openai": OpenAIChat}
