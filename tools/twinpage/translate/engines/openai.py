"""The `openai` engine: any server that speaks the Chat Completions API."""

from collections.abc import Sequence
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletion

from twinpage.translate.engines.endpoint import Endpoint, count, prompt
from twinpage.translate.engines.protocol import EngineError, Remedy, Reply
from twinpage.translate.segment import Segment


class OpenAIEngine(Endpoint):
    async def ask(self, segments: Sequence[Segment]) -> Reply:
        system, user = prompt(segments)
        async with self.client(openai.AsyncOpenAI, openai.DefaultAsyncHttpxClient) as client:
            try:
                response = await client.chat.completions.with_raw_response.create(
                    model=self.model,
                    messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                    extra_body=output_limit(self),
                )
            except openai.APIStatusError as error:
                raise self.refusal(error.status_code, error.response.headers, error.body) from None
            except openai.APIError as error:
                raise self.unreachable(error) from None
            try:
                return _reply(response.parse())
            except (AttributeError, LookupError, TypeError, ValueError):  # the SDK validates no reply
                raise self.garbled() from None


def output_limit(endpoint: Endpoint) -> dict[str, int]:
    """OpenAI's reasoning models refuse the parameter's old name, and other servers may know only that."""
    if endpoint.max_tokens is None:
        return {}
    is_openai = (urlsplit(endpoint.base_url).hostname or "").endswith((".openai.com", ".openai.azure.com"))
    return {"max_completion_tokens" if is_openai else "max_tokens": endpoint.max_tokens}


def _reply(completion: ChatCompletion) -> Reply:
    choice = completion.choices[0]
    if choice.finish_reason == "content_filter":
        raise EngineError("the server's content filter withheld the reply", Remedy.SPLIT)
    return Reply(
        str(choice.message.content or ""),
        truncated=choice.finish_reason == "length",
        input_tokens=count(completion.usage, "prompt_tokens"),
        output_tokens=count(completion.usage, "completion_tokens"),
    )
