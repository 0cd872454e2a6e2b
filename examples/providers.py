"""A Chat for each API: Anthropic's Messages and OpenAI's Chat Completions. Needs the `llm` extra."""

import os
from uuid import uuid4

from chat import NO_KEY, Chat, ChatError, Listener, ToolCall

from steadyhand import Result, Toolbox

SYSTEM = (
    "You are a coding agent working in the current directory. Read a file before you change it, and run "
    "what you changed. Find, move and delete files with the file tools rather than the shell. "
    "You are told when a background terminal exits, so do not poll for that."
)
# Why a reply can end before it is whole, as the APIs name it, and what to tell the user.
CUT_SHORT = {
    None: "The stream ended early. Send a message to go on.",
    "model_context_window_exceeded": "The conversation is too long. Start a new chat.",
    **dict.fromkeys(["length", "max_tokens"], "It reached the length limit. Ask for a smaller step."),
    **dict.fromkeys(["content_filter", "refusal"], "The provider withheld the rest. Ask in another way."),
    **dict.fromkeys(["error", "insufficient_system_resource"], "The provider failed. Try again."),
}


class AnthropicChat(Chat):
    """A conversation over Anthropic's Messages API."""

    KEY = "ANTHROPIC_API_KEY"

    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        import anthropic

        client = anthropic.AsyncAnthropic(base_url=base_url)
        if not (client.api_key or client.auth_token or getattr(client, "credentials", None)):
            key = _use_no_key(self.KEY, base_url or os.environ.get("ANTHROPIC_BASE_URL"))
            client = anthropic.AsyncAnthropic(base_url=base_url, api_key=key)
        super().__init__(anthropic, client)
        tools = box.schemas("anthropic")
        self._request = {"model": model, "max_tokens": 8192, "system": SYSTEM, "tools": tools}

    def _build_result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]:
        blocks = []
        for call, result in results:
            block = {"type": "tool_result", "tool_use_id": call.id}
            blocks.append({**block, "content": result.text, "is_error": result.is_error})
        return [{"role": "user", "content": blocks}]

    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        finish_reason = None
        async with self._client.messages.stream(messages=self._messages, **self._request) as stream:
            async for event in stream:
                if event.type == "text":
                    listener("text", event.text)
                elif event.type == "thinking":
                    listener("reasoning", event.thinking)
                elif event.type == "message_delta":
                    finish_reason = event.delta.stop_reason
            _require_whole(finish_reason)
            blocks = (await stream.get_final_message()).content
        calls = []
        for block in blocks:
            if block.type == "tool_use":
                calls.append(ToolCall(block.id, block.name, block.input))
        return {"role": "assistant", "content": blocks}, calls


class OpenAIChat(Chat):
    """A conversation over Chat Completions, which Gemini, DeepSeek and most local servers speak too."""

    KEY = "OPENAI_API_KEY"

    def __init__(self, box: Toolbox, model: str, base_url: str | None) -> None:
        import openai

        key = os.environ.get(self.KEY) or _use_no_key(self.KEY, base_url or os.environ.get("OPENAI_BASE_URL"))
        super().__init__(openai, openai.AsyncOpenAI(base_url=base_url, api_key=key))
        self._request = {"model": model, "tools": box.schemas("openai"), "stream": True}
        self._sends_reasoning = False  # Whether this endpoint has ever sent `reasoning_content`.

    def _build_result_messages(self, results: list[tuple[ToolCall, Result]]) -> list[dict]:
        messages = []
        for call, result in results:
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
        return messages

    def _build_reply_message(self, text: str, reasoning: str) -> dict:
        message = super()._build_reply_message(text, reasoning)
        if self._sends_reasoning:
            # DeepSeek wants the field back even where it is empty. Other endpoints may refuse it.
            message["reasoning_content"] = reasoning
        return message

    async def _stream(self, listener: Listener) -> tuple[dict, list[ToolCall]]:
        text = ""
        reasoning = ""
        call_parts = []
        finish_reason = None
        messages = [{"role": "system", "content": SYSTEM}, *self._messages]
        async with await self._client.chat.completions.create(messages=messages, **self._request) as stream:
            async for chunk in stream:
                for choice in chunk.choices or []:
                    finish_reason = choice.finish_reason or finish_reason
                    delta = choice.delta.to_dict() if choice.delta else {}
                    if delta.get("reasoning_content") is not None:
                        self._sends_reasoning = True
                    if piece := delta.get("reasoning_content"):
                        reasoning += piece
                        listener("reasoning", piece)
                    if piece := delta.get("content"):
                        text += piece
                        listener("text", piece)
                    call_parts += delta.get("tool_calls") or []
        _require_whole(finish_reason)
        calls = _join_calls(call_parts)
        message = self._build_reply_message(text, reasoning)
        if calls:
            message["tool_calls"] = calls
        return message, [ToolCall(call["id"], **call["function"]) for call in calls]


def _join_calls(parts: list[dict]) -> list[dict]:
    """Join streamed parts into whole calls. A new ID starts a new call, as some servers send no index."""
    calls = []
    latest_by_index = {}
    for part in parts:
        call = latest_by_index.get(part.get("index"))
        if call is None or (part.get("id") and part["id"] != call["id"]):
            id = part.get("id") or f"call_{uuid4().hex}"
            call = {"id": id, "type": "function", "function": {"name": "", "arguments": ""}}
            latest_by_index[part.get("index")] = call
            calls.append(call)
        function = part.get("function") or {}
        call["function"]["name"] += function.get("name") or ""
        call["function"]["arguments"] += function.get("arguments") or ""
        if "extra_content" in part:  # Gemini's thought signature, which it demands back.
            call["extra_content"] = part["extra_content"]
    return calls


def _require_whole(finish_reason: str | None) -> None:
    if finish_reason in CUT_SHORT:  # Half of a `write` would look like a valid one.
        raise ChatError(f"the reply was cut short, so none of its calls was run. {CUT_SHORT[finish_reason]}")


def _use_no_key(variable: str, base_url: str | None) -> str:
    """Return a stand-in for the missing key. Only a server of the user's own choice can do without one."""
    if not base_url:
        raise ChatError(
            f"{variable} is not set. Put your API key in it, or name a local server with --base-url."
        )
    return NO_KEY


PROVIDERS = {"anthropic": AnthropicChat, "openai": OpenAIChat}
