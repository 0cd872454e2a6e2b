"""A conversation with a model, in each API's own shape. Needs the `llm` extra."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from steadyhand import Result, Toolbox

SYSTEM = (
    "You are a coding agent working in the current directory. Read a file before you edit it, and run "
    "what you changed. You are told when a background terminal exits, so do not poll for that."
)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object  # A mapping or JSON text, unchecked: the Toolbox takes either.


class AnthropicChat:
    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        from anthropic import AsyncAnthropic

        self._client = AsyncAnthropic(base_url=base_url)
        self._request = {
            "model": model,
            "max_tokens": 8192,
            "system": SYSTEM,
            "tools": box.schemas("anthropic"),
        }
        self._messages = []

    def add_prompt(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def add_results(self, results: list[tuple[ToolCall, Result]]) -> None:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": result.text,
                "is_error": result.is_error,
            }
            for call, result in results
        ]
        self._messages.append({"role": "user", "content": blocks})

    async def reply(self, on_text: Callable[[str], None]) -> list[ToolCall]:
        async with self._client.messages.stream(messages=self._messages, **self._request) as stream:
            async for text in stream.text_stream:
                on_text(text)
            message = await stream.get_final_message()
        _require_whole(message.stop_reason not in (None, "max_tokens"))
        if message.content:
            self._messages.append({"role": "assistant", "content": message.content})
        return [ToolCall(b.id, b.name, b.input) for b in message.content if b.type == "tool_use"]


class OpenAIChat:
    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        from openai import AsyncOpenAI

        # A local server wants no key, but the SDK insists on one.
        key = os.environ.get("OPENAI_API_KEY") or ("none" if base_url else None)
        self._client = AsyncOpenAI(base_url=base_url, api_key=key)
        self._request = {"model": model, "tools": box.schemas("openai"), "stream": True}
        self._messages = [{"role": "system", "content": SYSTEM}]

    def add_prompt(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def add_results(self, results: list[tuple[ToolCall, Result]]) -> None:
        for call, result in results:
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})

    async def reply(self, on_text: Callable[[str], None]) -> list[ToolCall]:
        message, calls, finish = {"role": "assistant", "content": ""}, {}, None
        async with await self._client.chat.completions.create(
            messages=self._messages, **self._request
        ) as stream:
            async for chunk in stream:
                for choice in chunk.choices:
                    finish = choice.finish_reason or finish
                    if text := choice.delta.content:
                        message["content"] += text
                        on_text(text)
                    for part in choice.delta.tool_calls or []:
                        blank = {"id": part.id, "type": "function", "function": {"name": "", "arguments": ""}}
                        function = calls.setdefault(part.index, blank)["function"]
                        for field in function:
                            function[field] += getattr(part.function, field, None) or ""
        _require_whole(finish != "length")
        self._messages.append(message | ({"tool_calls": list(calls.values())} if calls else {}))
        return [ToolCall(c["id"], c["function"]["name"], c["function"]["arguments"]) for c in calls.values()]


def _require_whole(whole: bool) -> None:
    if not whole:  # Half of a `write` would look like a valid one.
        raise RuntimeError("the reply was cut short, so none of its calls was run. Ask for a smaller step.")


PROVIDERS = {"anthropic": AnthropicChat, "openai": OpenAIChat}
