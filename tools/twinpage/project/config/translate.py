"""The `[translate]` table."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from twinpage.language import Language, language_for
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
_LONGEST_TEXT = 20_000
"""The most characters of a language's instructions, or of its words to avoid. Each request repeats them."""


@dataclass(frozen=True)
class TranslateSettings:
    """The `[translate]` table: the engine, the limits on its requests, and what it is told."""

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
        "Some need approval.",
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
    instructions: Mapping[str, str] = setting(
        'What every request for a language is told, as in `ja = "Use the polite form."`.', {}
    )
    avoid: Mapping[str, tuple[str, ...]] = setting(
        'Words that a translation must not use, as in `zh-CN = ["您"]`.', {}
    )

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                key = name.replace("_", "-")
                raise BadSetting(f"`translate.{key}` cannot be {value}", f"use {least} to {most}")
        if flaw := extra_body_flaw(self.extra_body):
            raise BadSetting(f"`translate.extra-body` {flaw}", "give only fields like `temperature = 0.2`")
        _check_language_table("instructions", self.instructions)
        _check_language_table("avoid", {tag: " ".join(words) for tag, words in self.avoid.items()})
        for tag, words in self.avoid.items():
            if not all(word.strip() for word in words):
                raise BadSetting(f"`translate.avoid.{tag}` holds an empty word", "remove it from the list")

    def instructions_for(self, language: Language) -> str:
        """Return the instructions for translating into a language, or "" if there are none."""
        return self.instructions.get(_key_for(language, self.instructions), "").strip()

    def avoided_in(self, language: Language) -> tuple[str, ...]:
        """Return the words that a translation into this language must not use."""
        return tuple(word.strip() for word in self.avoid.get(_key_for(language, self.avoid), ()))


def _key_for(language: Language, keys: Collection[str]) -> str:
    """Return the key that names a language in any spelling, or "". `pt` serves a `pt-BR` that has none."""
    keys_by_language = {language_for(key): key for key in keys}
    if language in keys_by_language:
        return keys_by_language[language]
    without_region = language.tag.language
    if without_region not in language.tags:  # `zh` names zh-CN alone, so it does not serve zh-TW.
        return ""
    return keys_by_language.get(language_for(without_region), "")


def _check_language_table(table: str, texts: Mapping[str, str]) -> None:
    seen: dict[Language, str] = {}
    for tag, text in texts.items():
        key = f"translate.{table}.{tag}"
        language = language_for(tag)
        if language is None:
            raise BadSetting(
                f"`{key}` is no language's tag", "use a BCP 47 tag, such as en, zh-CN, ja or pt-BR"
            )
        if seen.setdefault(language, tag) != tag:
            raise BadSetting(
                f"`translate.{table}` names {language.name} twice, as `{seen[language]}` and `{tag}`",
                "keep one of the two",
            )
        if len(text) > _LONGEST_TEXT:
            raise BadSetting(
                f"`{key}` has {len(text):,} characters, and every request would repeat them",
                f"shorten it to {_LONGEST_TEXT:,}",
            )


def extra_body_flaw(fields: Mapping[str, Any]) -> str | None:
    """Return what is wrong with the fields of `extra-body`, as the end of a sentence, or None."""
    if taken := sorted(fields.keys() & {"model", "messages", "system", "stream"}):
        return f"cannot set `{taken[0]}`, which twinpage decides"
    try:
        json.dumps(fields, allow_nan=False)
    except (TypeError, ValueError):
        return "holds a value that JSON has no form for, such as a date"
    return None
