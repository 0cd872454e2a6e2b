"""Git for a work tree that holds someone else's files, which must never be run."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from twinpage.git.repository import Git
from twinpage.git.runner import GitResult

NO_HOOKS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false", "submodule.recurse": "false"}

_HARMLESS_VALUES = {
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

    def attempt(self, *args: str, input: str = "") -> GitResult:
        """Run a command that only reads, with the guarding settings as `-c` options."""
        options = []
        for key, value in self._settings.items():
            options += ["-c", f"{key}={value}"]
        return super().attempt(*options, *args, input=input)

    def attempt_write(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> GitResult:
        """Run a command that writes, with the guarding settings in its environment."""
        return super().attempt_write(*args, input=input, env=build_config_env(self._settings, env))

    @cached_property
    def _settings(self) -> dict[str, str]:
        """The settings that switch off the hooks, and each filter and merge driver that is configured."""
        pattern = rf"^(filter|merge)\..+\.({'|'.join(_HARMLESS_VALUES)})$"
        keys = super().attempt("config", "--name-only", "--get-regexp", pattern).output.splitlines()
        return NO_HOOKS | {key: _HARMLESS_VALUES[key.rpartition(".")[2]] for key in keys}


def build_config_env(settings: Mapping[str, str], env: Mapping[str, str] | None = None) -> dict[str, str]:
    """Add to `env` the variables that give git these settings, after any that it gets that way already."""
    env = dict(env or {})
    given = int(env.get("GIT_CONFIG_COUNT") or os.environ.get("GIT_CONFIG_COUNT") or 0)
    for number, (key, value) in enumerate(settings.items(), start=given):
        env[f"GIT_CONFIG_KEY_{number}"] = key
        env[f"GIT_CONFIG_VALUE_{number}"] = value
    env["GIT_CONFIG_COUNT"] = str(given + len(settings))
    return env
