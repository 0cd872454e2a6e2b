"""The `anthropic` engine: the Messages API."""

from typing import Any

import anthropic

from twinpage.engines.endpoint import Endpoint, count, text_of
from twinpage.engines.protocol import EngineError, Remedy, Reply, Request

MAX_TOKENS = 8192
"""This API demands a limit."""


class AnthropicEngine(Endpoint):
    async def ask(self, request: Request) -> Reply:
        system, user = request.messages()
        async with self.client(anthropic.AsyncAnthropic, anthropic.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.messages.with_raw_response.create(
                    model=self.model,
                    max_tokens=self.max_tokens or MAX_TOKENS,
                    system=system,
                    messages=[{"role": "user", "content": user}],
                    extra_body=dict(self.extra_body),
                )
            except anthropic.APIStatusError as error:
                raise self.refusal(error.status_code, error.response.headers, error.body) from None
            except anthropic.APIError as error:
                raise self.unreachable(error) from None
            return self.read(response.headers, response.http_response.content, _reply)


def _reply(message: Any) -> Reply:
    ending, usage = message.get("stop_reason"), message.get("usage")
    if ending == "refusal":
        raise EngineError("the model declined to answer", Remedy.ISOLATE)
    return Reply(
        text_of(message["content"]),
        truncated=ending in {"max_tokens", "model_context_window_exceeded"},
        input_tokens=sum(
            count(usage, f"{part}input_tokens") for part in ("", "cache_read_", "cache_creation_")
        ),
        output_tokens=count(usage, "output_tokens"),
    )
