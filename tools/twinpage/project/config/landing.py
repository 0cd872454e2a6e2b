"""The keys for landing and releasing."""

from dataclasses import dataclass
from typing import Literal

from twinpage.project.config.setting import setting

ForgeName = Literal["github", "gitea", "local"]
MergeMethod = Literal["merge", "squash", "rebase"]


@dataclass(frozen=True)
class ReleaseSettings:
    verify: str | tuple[str, ...] | None = setting("A command to run once the release is out.", None)
    timeout: float = setting("Seconds to wait for the tag's checks.", 600.0)
