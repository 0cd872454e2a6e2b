"""Git for a work tree that holds someone else's files, which must never be run."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from twinpage.git.repository import Git

NO_HOOKS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "submodule.recurse": "false"}

_DRIVERS = {
    "clean": "",
    "smudge": "",
    "process": "",
    "required": "false",
    "driver": "git merge-file %A %O %B",
}
"""What stands in for each key of a filter or a merge driver."""


class GuardedGit(Git):
    """Runs no hook, filter or merge driver.

    The user's own configuration names those programs, but often by a path into the work tree, and the
    work tree's `.gitattributes` chooses among them.
    """

    def __init__(self, root: Path, directory: Path) -> None:
        """`directory` takes twinpage's state, which then outlives a temporary work tree."""
        super().__init__(root)
        self._directory = directory

    @property
    def directory(self) -> Path:
        return self._directory

    def attempt(self, *args: str, input: str = "") -> tuple[int, str, str]:
        options = (word for key, value in self._settings.items() for word in ("-c", f"{key}={value}"))
        return super().attempt(*options, *args, input=input)

    def attempt_write(
        self, *args: str, input: str = "", env: dict[str, str] | None = None
    ) -> tuple[int, str, str]:
        return super().attempt_write(*args, input=input, env=build_config_env(self._settings, env))

    @cached_property
    def _settings(self) -> dict[str, str]:
        pattern = rf"^(filter|merge)\..+\.({'|'.join(_DRIVERS)})$"
        keys = super().attempt("config", "--name-only", "--get-regexp", pattern)[1].splitlines()
        return NO_HOOKS | {key: _DRIVERS[key.rpartition(".")[2]] for key in keys}


def build_config_env(settings: Mapping[str, str], env: Mapping[str, str] | None = None) -> dict[str, str]:
    """`env` with the variables that give git these settings, after any that it is given that way already."""
    env = dict(env or {})
    first = int(env.get("GIT_CONFIG_COUNT") or os.environ.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), first):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env | {"GIT_CONFIG_COUNT": str(first + len(settings))}
