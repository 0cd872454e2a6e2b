"""The `openai` engine: any server that speaks the Chat Completions API."""

from typing import Any

import openai

from twinpage.engines.endpoint import Endpoint, count, text_of
from twinpage.engines.protocol import EngineError, Remedy, Reply, Request


class OpenAIEngine(Endpoint):
    async def ask(self, request: Request) -> Reply:
        system, user = request.messages()
        async with self.client(openai.AsyncOpenAI, openai.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.chat.completions.with_raw_response.create(
                    model=self.model,
                    messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                    extra_body={**output_limit(self), **self.extra_body},
                )
            except openai.APIStatusError as error:
                raise self.refusal(error.status_code, error.response.headers, error.body) from None
            except openai.APIError as error:
                raise self.unreachable(error) from None
            return self.read(response.headers, response.http_response.content, _reply)


def output_limit(endpoint: Endpoint) -> dict[str, int]:
    """OpenAI's reasoning models refuse the parameter's old name, and other servers may know only that."""
    if endpoint.max_tokens is None:
        return {}
    is_openai = endpoint.host.endswith((".openai.com", ".openai.azure.com"))
    return {"max_completion_tokens" if is_openai else "max_tokens": endpoint.max_tokens}


def _reply(completion: Any) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage")
    ending = choice.get("finish_reason")
    if ending == "content_filter":
        raise EngineError("the server's content filter withheld the reply", Remedy.ISOLATE)
    if ending in {"error", "insufficient_system_resource"}:
        raise EngineError(f"the server broke off its reply ({ending})", Remedy.RETRY)
    return Reply(
        text_of(choice["message"].get("content")),
        truncated=ending == "length",
        input_tokens=count(usage, "prompt_tokens"),
        output_tokens=count(usage, "completion_tokens"),
    )
