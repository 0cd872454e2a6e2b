"""The `[translate]` table."""

from dataclasses import dataclass
from typing import Literal

from twinpage.project.config.setting import setting


@dataclass(frozen=True)
class TranslateSettings:
    engine: Literal["packet", "openai", "anthropic", "command"] = setting("Who translates.", "packet")
    banner: str | None = setting("The banner of a generated page, with `{link}` for the source.", None)
