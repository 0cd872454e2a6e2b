"""The rules of `.gitignore` files. Paths here are absolute, with slashes, and one character for each byte."""

import os
import re
from dataclasses import dataclass
from itertools import groupby

from steadyhand.search.wildmatch import translate_wildcards
from steadyhand.text.encoding import BOM

_NOTHING = "(?!)"


@dataclass(frozen=True)
class _IgnoreRule:
    ignores: bool
    folders_only: bool
    anchored: bool  # It has a slash, so it must fit the whole path. Most rules need only the name.
    path: str
    name: str


@dataclass(frozen=True)
class _RuleGroup:
    """Neighbouring rules that all ignore, or all take back."""

    ignores: bool
    names: re.Pattern[str]
    paths: re.Pattern[str]


class IgnoreFile:
    """One file's rules. `prefix` is the folder that they apply in, with a slash at its end."""

    def __init__(self, prefix: str, data: bytes, ignore_case: bool) -> None:
        self._start = len(prefix)
        flags = re.ASCII | re.IGNORECASE if ignore_case else re.NOFLAG
        rules = list(filter(None, map(_parse, data.removeprefix(BOM).decode("latin-1").split("\n"))))
        self._for_folders = _runs(rules, flags)
        self._for_files = _runs([rule for rule in rules if not rule.folders_only], flags)
        # Fits each name that a rule could ignore, so that most names need no closer look.
        self.suspects = _any_of([rule.name for rule in rules if rule.ignores], flags)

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


def to_bytewise(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode("latin-1")


def _parse(line: str) -> _IgnoreRule | None:
    line = line.removesuffix("\r")
    text = line.rstrip(" ")
    if (len(text) - len(text.rstrip("\\"))) % 2:  # A backslash keeps the space after it.
        text = line[: len(text) + 1]
    pattern = text.removeprefix("!").removesuffix("/")
    regexes = translate_wildcards(pattern.removeprefix("/"))
    if not pattern or text.startswith("#") or regexes is None:
        return None
    return _IgnoreRule(not text.startswith("!"), text.endswith("/"), "/" in pattern, *regexes)


def _runs(rules: list[_IgnoreRule], flags: int) -> list[_RuleGroup]:
    runs = []
    for ignores, group in groupby(reversed(rules), lambda rule: rule.ignores):
        run = list(group)
        names = _any_of([rule.name for rule in run if not rule.anchored], flags)
        runs.append(_RuleGroup(ignores, names, _any_of([rule.path for rule in run if rule.anchored], flags)))
    return runs


def _any_of(regexes: list[str], flags: int) -> re.Pattern[str]:
    return re.compile("|".join(regexes) or _NOTHING, flags)
