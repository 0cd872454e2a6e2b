"""The keys for landing and releasing."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from twinpage.project.config.schema import BadSetting
from twinpage.project.config.setting import setting

HOSTED_FORGES = sorted(file.stem for file in Path(__file__).parents[2].glob("forge/hosts/[a-z]*.py"))
"""Listed without importing them, which `check` never has to do."""

if TYPE_CHECKING:
    ForgeName = str
else:
    ForgeName = Literal[*HOSTED_FORGES, "local"]
MergeMethod = Literal["merge", "squash", "rebase"]

ForgeRelease = Literal["publish", "draft", "off"]

_TAG_FORM = r"(?:[\w@][\w@/.+-]*)?\{version\}[\w.+-]*"  # v{version}, core/{version}-stable
_LONGEST_TIMEOUT = 86_400  # seconds, which is one day


@dataclass(frozen=True)
class ReleaseSettings:
    """The `[release]` table: the form of a tag, and what is done before and after it is made."""

    tag: str | None = setting(
        "The form of a tag, such as `v{version}`. Default: that of the existing tags.", None
    )
    files: tuple[str, ...] = setting("More files that hold the version.", ())
    prepare: str | tuple[str, ...] | None = setting(
        "A command to run before the release commit, which takes in what it changes. Written like `verify`.",
        None,
    )
    forge_release: ForgeRelease = setting("What becomes of the release on the forge.", "publish")
    verify: str | tuple[str, ...] | None = setting(
        "A command to run once the release is out, without a shell. `{version}` and `{tag}` are filled in.",
        None,
    )
    timeout: float = setting("Seconds to wait for `prepare`, for the tag's checks, and for `verify`.", 600.0)

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= _LONGEST_TIMEOUT:
            raise BadSetting(
                f"`release.timeout` cannot be {self.timeout}", f"use more than 0, up to {_LONGEST_TIMEOUT}"
            )
        if self.tag is not None and not re.fullmatch(_TAG_FORM, self.tag):
            raise BadSetting(
                f"`release.tag` cannot be {self.tag!r}", 'write it like "v{version}" or "core/{version}"'
            )
        for name in ("prepare", "verify"):
            try:
                self.words(name)
            except ValueError as error:
                raise BadSetting(
                    f"`release.{name}` is not a command line: {str(error).lower()}",
                    "mend it, or write it as a list",
                ) from None

    def words(self, name: str) -> tuple[str, ...]:
        """Return the words of the command `prepare` or `verify`. Raises ValueError for bad quoting."""
        command = getattr(self, name)
        if not isinstance(command, str):
            return tuple(command or ())
        from twinpage.runtime.processes import split_command

        return split_command(command)
