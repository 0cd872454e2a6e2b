"""The rules of `.gitignore` files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from steadyhand.errors import Refusal
from steadyhand.text.globs import glob_regex


@dataclass(frozen=True)
class _Run:
    """Neighbouring rules that all ignore, or all take back. Most name no folder, and need only the name."""

    ignores: bool
    names: re.Pattern[str]
    paths: re.Pattern[str]


class IgnoreFile:
    """One file's rules. `prefix` is the folder that they apply in, with a slash at its end."""

    def __init__(self, prefix: str, data: bytes) -> None:
        self._start = len(prefix)
        text = data.decode("utf-8-sig", "surrogateescape")
        lines = [re.sub(r"(?<![\\ ]) +$", "", line.removesuffix("\r")) for line in text.split("\n")]
        rules = [line for line in lines if line and not line.startswith("#")]
        self._for_folders = _runs(rules)
        self._for_files = _runs([rule for rule in rules if not rule.endswith("/")])

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Whether the last rule that fits ignores the path. None when none fits."""
        for run in self._for_folders if is_folder else self._for_files:
            if run.names.fullmatch(name) or run.paths.fullmatch(path, self._start):
                return run.ignores
        return None


def is_ignored(files: tuple[IgnoreFile, ...], path: str, name: str, is_folder: bool) -> bool:
    """`files` begins with the innermost, which has the last word."""
    for file in files:
        if (verdict := file.verdict(path, name, is_folder)) is not None:
            return verdict
    return False


def _runs(rules: list[str]) -> list[_Run]:
    runs = []
    for negated, group in groupby(reversed(rules), lambda rule: rule.startswith("!")):
        names, paths = ["(?!)"], ["(?!)"]
        for rule in group:
            pattern = rule[negated:].removesuffix("/")
            with suppress(Refusal):  # Git too passes over a rule that it cannot use.
                (paths if "/" in pattern else names).append(glob_regex(pattern, anywhere=False))
        runs.append(_Run(not negated, re.compile("|".join(names)), re.compile("|".join(paths))))
    return runs
