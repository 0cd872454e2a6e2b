"""The `anthropic` engine: the Messages API."""

from typing import Any

import anthropic

from twinpage.engines.endpoint import Endpoint, read_content, read_token_count
from twinpage.engines.protocol import EngineError, Remedy, Reply, Request

_DEFAULT_MAX_TOKENS = 8192
"""This API demands a limit."""
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicEngine(Endpoint):
    """A model on a server that speaks the Messages API."""

    async def ask(self, request: Request) -> Reply:
        """Make one request, and return its reply."""
        system, user = request.messages()
        async with self.open_client(anthropic.AsyncAnthropic, anthropic.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.messages.with_raw_response.create(
                    model=self.model,
                    max_tokens=self.max_tokens or _DEFAULT_MAX_TOKENS,
                    system=system,
                    messages=[{"role": "user", "content": user}],
                    extra_body=dict(self.extra_body),
                )
            except anthropic.APIStatusError as error:
                raise self.explain_refusal(error.status_code, error.response.headers, error.body) from None
            except anthropic.APIError as error:
                raise self.explain_no_connection(error) from None
            return self.read_response(response.headers, response.http_response.content, _parse_reply)


def _parse_reply(message: Any) -> Reply:
    stop_reason = message.get("stop_reason")
    usage = message.get("usage")
    if stop_reason == "refusal":
        raise EngineError("the model declined to answer", Remedy.ISOLATE)
    return Reply(
        read_content(message["content"]),
        truncated=stop_reason in {"max_tokens", "model_context_window_exceeded"},
        input_tokens=sum(read_token_count(usage, name) for name in _INPUT_COUNTS),
        output_tokens=read_token_count(usage, "output_tokens"),
    )
