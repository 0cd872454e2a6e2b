"""Everything the tools can see of a machine."""

import sys
from dataclasses import dataclass

from steadyhand.fs import FileSystem, LocalFileSystem
from steadyhand.shell import LocalShell, Shell


@dataclass(frozen=True)
class Environment:
    """A file system, and optionally a shell whose logs can be read through it."""

    fs: FileSystem
    shell: Shell | None = None

    @classmethod
    def local(cls) -> "Environment":
        """Return this machine. Windows has no process groups of the kind the shell needs, so it gets none."""
        return cls(LocalFileSystem(), None if sys.platform == "win32" else LocalShell())
