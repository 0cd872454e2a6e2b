"""The `[translate]` table."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from twinpage.project.config.schema import BadSetting
from twinpage.project.config.setting import setting

EngineName = Literal["packet", "openai", "anthropic", "command"]

# The limits need no approval, so a pull request must not be able to make them absurd.
_RANGES = {
    "batch_size": (1, 200_000),
    "concurrency": (1, 32),
    "timeout": (0.01, 3600),
    "retries": (0, 10),
    "max_tokens": (1, 200_000),
}


@dataclass(frozen=True)
class TranslateSettings:
    engine: EngineName = setting("Who translates.", "packet")
    banner: str | None = setting("The banner of a generated page, with `{link}` for the source.", None)
    model: str | None = setting("The model of the `openai` or `anthropic` engine.", None)
    base_url: str | None = setting("The model server. Default: the engine's maker. Needs approval.", None)
    api_key_env: str | None = setting(
        "The environment variable with the key. Default: `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`. "
        "Any other needs approval.",
        None,
    )
    extra_body: Mapping[str, Any] = setting(
        "More fields for each request to a server, such as `{ enable_thinking = false }`. "
        "Those that do more than tune the model need approval.",
        {},
    )
    command: str | tuple[str, ...] = setting("The program of the `command` engine. Needs approval.", ())
    batch_size: int = setting("The most characters in one request's segments, context included.", 8000)
    concurrency: int = setting("The most requests under way at once.", 4)
    timeout: float = setting("Seconds to wait for one whole reply.", 300.0)
    retries: int = setting("How often to repeat a request after a time-out, a 429 or a server error.", 3)
    max_tokens: int | None = setting(
        "The most tokens in one reply. Default: the server's own limit, or 8192 for `anthropic`.", None
    )

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                key = name.replace("_", "-")
                raise BadSetting(f"`translate.{key}` cannot be {value}", f"use {least} to {most}")
        if flaw := extra_body_flaw(self.extra_body):
            raise BadSetting(f"`translate.extra-body` {flaw}", "give only fields like `temperature = 0.2`")


def extra_body_flaw(fields: Mapping[str, Any]) -> str | None:
    if taken := sorted(fields.keys() & {"model", "messages", "system", "stream"}):
        return f"cannot set `{taken[0]}`, which twinpage decides"
    try:
        json.dumps(fields, allow_nan=False)
    except (TypeError, ValueError):
        return "holds a value that JSON has no form for, such as a date"
    return None
