"""What the maintainer asked `twinpage release` for."""

import shlex
from dataclasses import dataclass

from twinpage.changelog.versions import Version, normalize_label


@dataclass(frozen=True)
class ReleaseRequest:
    """The version, `--pre` and `--base` of the command line. Each is None if it was left out."""

    version: Version | None = None
    pre: str | None = None
    base: str | None = None

    @property
    def arguments(self) -> list[str]:
        """The words of the command line that asks for this, after `twinpage`."""
        words = ["release"]
        if self.version:
            words.append(str(self.version))
        if self.pre:
            words += ["--pre", self.pre]
        if self.base:
            words += ["--base", self.base]
        return words

    @property
    def command(self) -> str:
        """The command line that asks for this, for a help line."""
        return shlex.join(["twinpage", *self.arguments])

    def allows(self, version: Version) -> bool:
        """Tell whether a release of `version` would be what was asked for."""
        if not self.pre:
            return self.version in (None, version)
        return self.version in (None, version.final) and normalize_label(self.pre) == version.label
