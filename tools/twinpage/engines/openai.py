"""The `openai` engine: any server that speaks the Chat Completions API."""

from typing import Any

import openai

from twinpage.engines.endpoint import Endpoint, read_content, read_token_count
from twinpage.engines.protocol import EngineError, Remedy, Reply, Request


class OpenAIEngine(Endpoint):
    """A model on a server that speaks the Chat Completions API."""

    async def ask(self, request: Request) -> Reply:
        """Make one request, and return its reply."""
        system, user = request.messages()
        async with self.open_client(openai.AsyncOpenAI, openai.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.chat.completions.with_raw_response.create(
                    model=self.model,
                    messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                    extra_body={**output_limit(self), **self.extra_body},
                )
            except openai.APIStatusError as error:
                raise self.explain_refusal(error.status_code, error.response.headers, error.body) from None
            except openai.APIError as error:
                raise self.explain_no_connection(error) from None
            return self.read_response(response.headers, response.http_response.content, _parse_reply)


def output_limit(endpoint: Endpoint) -> dict[str, int]:
    """Return the request's field for `max-tokens`, under the name that this server knows.

    OpenAI's reasoning models refuse the old name, and other servers may know only that.
    """
    if endpoint.max_tokens is None:
        return {}
    is_openai = endpoint.host.endswith((".openai.com", ".openai.azure.com"))
    return {"max_completion_tokens" if is_openai else "max_tokens": endpoint.max_tokens}


def _parse_reply(completion: Any) -> Reply:
    choice = completion["choices"][0]
    usage = completion.get("usage")
    finish_reason = choice.get("finish_reason")
    if finish_reason == "content_filter":
        raise EngineError("the server's content filter withheld the reply", Remedy.ISOLATE)
    if finish_reason in {"error", "insufficient_system_resource"}:
        raise EngineError(f"the server broke off its reply ({finish_reason})", Remedy.RETRY)
    return Reply(
        read_content(choice["message"].get("content")),
        truncated=finish_reason == "length",
        input_tokens=read_token_count(usage, "prompt_tokens"),
        output_tokens=read_token_count(usage, "completion_tokens"),
    )
