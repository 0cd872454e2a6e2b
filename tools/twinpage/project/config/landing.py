"""The keys for landing and releasing."""

import shlex
from dataclasses import dataclass
from typing import Literal

from twinpage.project.config.schema import BadSetting
from twinpage.project.config.setting import setting

ForgeName = Literal["github", "gitea", "local"]
MergeMethod = Literal["merge", "squash", "rebase"]

_DAY = 86_400


@dataclass(frozen=True)
class ReleaseSettings:
    verify: str | tuple[str, ...] | None = setting(
        "A command to run once the release is out, without a shell. `{version}` and `{tag}` are filled in.",
        None,
    )
    timeout: float = setting("Seconds to wait for the tag's checks, and again for `verify`.", 600.0)

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _DAY:
            raise BadSetting(f"`release.timeout` cannot be {self.timeout}", f"use more than 0, up to {_DAY}")
        try:
            self.verify_words()
        except ValueError as error:
            raise BadSetting(
                f"`release.verify` is not a command line: {str(error).lower()}",
                "mend it, or write it as a list",
            ) from None

    def verify_words(self) -> tuple[str, ...]:
        return tuple(shlex.split(self.verify)) if isinstance(self.verify, str) else self.verify or ()
