"""The `anthropic` engine: the Messages API."""

from collections.abc import Sequence

import anthropic
from anthropic.types import Message

from twinpage.translate.engines.endpoint import Endpoint, count, prompt
from twinpage.translate.engines.protocol import EngineError, Remedy, Reply
from twinpage.translate.segment import Segment

MAX_TOKENS = 8192
"""This API demands a limit."""


class AnthropicEngine(Endpoint):
    async def ask(self, segments: Sequence[Segment]) -> Reply:
        system, user = prompt(segments)
        async with self.client(anthropic.AsyncAnthropic, anthropic.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.messages.with_raw_response.create(
                    model=self.model,
                    max_tokens=self.max_tokens or MAX_TOKENS,
                    system=system,
                    messages=[{"role": "user", "content": user}],
                )
            except anthropic.APIStatusError as error:
                raise self.refusal(error.status_code, error.response.headers, error.body) from None
            except anthropic.APIError as error:
                raise self.unreachable(error) from None
            try:
                return _reply(await response.parse())
            except (AttributeError, LookupError, TypeError, ValueError):  # the SDK validates no reply
                raise self.garbled() from None


def _reply(message: Message) -> Reply:
    if message.stop_reason == "refusal":
        raise EngineError("the model declined to answer", Remedy.SPLIT)
    return Reply(
        "".join(block.text for block in message.content if block.type == "text"),
        truncated=message.stop_reason in {"max_tokens", "model_context_window_exceeded"},
        input_tokens=count(message.usage, "input_tokens"),
        output_tokens=count(message.usage, "output_tokens"),
    )
