"""The rules of `.gitignore` files. Paths here are absolute, with slashes, and one character for each byte."""

import os
import re
from itertools import groupby
from typing import NamedTuple

from steadyhand.search.wildmatch import translate_wildcards
from steadyhand.text.encoding import BOM

_NOTHING = "(?!)"


class _IgnoreRule(NamedTuple):
    ignores: bool
    folders_only: bool
    anchored: bool  # It has a slash, so it must fit the whole path. Most rules need only the name.
    path_regex: str
    name_regex: str


class _RuleGroup(NamedTuple):
    """Neighbouring rules that all ignore, or all take back."""

    ignores: bool
    names: re.Pattern[str]
    paths: re.Pattern[str]


class IgnoreFile(NamedTuple):
    """One file's rules, in groups from the last to the first."""

    prefix_length: int  # Of the folder that the rules apply in, with the slash at its end.
    folder_groups: list[_RuleGroup]
    file_groups: list[_RuleGroup]
    # Fits each name that a rule could ignore, so that most names need no closer look.
    suspects: re.Pattern[str]

    def decide(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Return whether the last rule that fits ignores the path, or None when none fits."""
        for group in self.folder_groups if is_folder else self.file_groups:
            if group.names.fullmatch(name) or group.paths.fullmatch(path, self.prefix_length):
                return group.ignores
        return None


def parse_ignore_file(prefix: str, data: bytes, ignore_case: bool) -> IgnoreFile:
    """Parse the rules that apply in the folder `prefix`, which ends with a slash."""
    flags = re.ASCII | re.IGNORECASE if ignore_case else re.NOFLAG
    rules = []
    for line in data.removeprefix(BOM).decode("latin-1").split("\n"):
        if rule := _parse_rule(line):
            rules.append(rule)
    return IgnoreFile(
        prefix_length=len(prefix),
        folder_groups=_group_rules(rules, flags),
        file_groups=_group_rules([rule for rule in rules if not rule.folders_only], flags),
        suspects=_compile_any([rule.name_regex for rule in rules if rule.ignores], flags),
    )


def is_ignored(files: tuple[IgnoreFile, ...], path: str, name: str, is_folder: bool) -> bool:
    """Return whether the rules ignore a path. `files` begins with the innermost, which has the last word."""
    for file in files:
        if (verdict := file.decide(path, name, is_folder)) is not None:
            return verdict
    return False


def to_bytewise(path: str) -> str:
    """Return a path with one character for each of its bytes, which is how git matches it."""
    return path if path.isascii() else os.fsencode(path).decode("latin-1")


def _parse_rule(line: str) -> _IgnoreRule | None:
    line = line.removesuffix("\r")
    text = line.rstrip(" ")
    if (len(text) - len(text.rstrip("\\"))) % 2:  # A backslash keeps the space after it.
        text = line[: len(text) + 1]
    pattern = text.removeprefix("!").removesuffix("/")
    regexes = translate_wildcards(pattern.removeprefix("/"))
    if not pattern or text.startswith("#") or regexes is None:
        return None
    path_regex, name_regex = regexes
    return _IgnoreRule(
        ignores=not text.startswith("!"),
        folders_only=text.endswith("/"),
        anchored="/" in pattern,
        path_regex=path_regex,
        name_regex=name_regex,
    )


def _group_rules(rules: list[_IgnoreRule], flags: int) -> list[_RuleGroup]:
    groups = []
    for ignores, grouped in groupby(reversed(rules), lambda rule: rule.ignores):
        members = list(grouped)
        names = _compile_any([rule.name_regex for rule in members if not rule.anchored], flags)
        paths = _compile_any([rule.path_regex for rule in members if rule.anchored], flags)
        groups.append(_RuleGroup(ignores, names, paths))
    return groups


def _compile_any(regexes: list[str], flags: int) -> re.Pattern[str]:
    return re.compile("|".join(regexes) or _NOTHING, flags)
