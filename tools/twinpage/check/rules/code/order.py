"""Recognise a command whose flags, or a listing whose imports, are only arranged another way."""

import re
from itertools import pairwise

from twinpage.runtime.regex import lazy_regex

FLAG = lazy_regex(r"--?[A-Za-z]")
_IMPORT = lazy_regex(
    r"""
    ^\s* (?:
        import | from\ \S+\ import     # JavaScript, Python and Java
      | use | using | \#include        # Rust, C# and C
      | .*\brequire                    # const fs = require("fs")
    )\b
    """,
    re.VERBOSE | re.MULTILINE,
)
_ONLY_NAMES = lazy_regex(r"[\w\s{}()]*")
"""A line inside a wrapped import."""
_BETWEEN_COMMANDS = lazy_regex(r"\||&&")


def has_reordered_flags(source: str, target: str) -> bool:
    """Say whether two command lines are the same, but for the order of each command's flags."""
    source_commands = _BETWEEN_COMMANDS.split(source)
    target_commands = _BETWEEN_COMMANDS.split(target)
    if len(source_commands) != len(target_commands):
        return False
    return all(map(_is_same_command, source_commands, target_commands))


def has_reordered_imports(source: str, target: str) -> bool:
    """Say whether two pieces of code only import things, and name the same ones."""
    for line in f"{source}\n{target}".split("\n"):
        if not (_ONLY_NAMES.fullmatch(line) or _IMPORT.match(line) or " from " in line):
            return False
    return bool(_IMPORT.search(source)) and _find_names(source) == _find_names(target)


def only_adds_imports(source: str, target: str) -> bool:
    """Say whether one side imports all that the other does, and more. In MDX, readers do not see that."""
    source_names = _find_names(source)
    target_names = _find_names(target)
    is_subset = source_names <= target_names or target_names <= source_names
    return is_subset and bool(_IMPORT.match(source or target))


def _find_names(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def _is_same_command(source: str, target: str) -> bool:
    """Say whether at most the flags changed places, each with its value: `ls -l -a x` and `ls -a -l x`."""
    source_words = [_sort_bundled_flags(word) for word in source.split()]
    target_words = [_sort_bundled_flags(word) for word in target.split()]
    if sorted(source_words) != sorted(target_words):
        return False
    source_options = _find_options(source_words)
    target_options = _find_options(target_words)
    values = {value for _, value in source_options & target_options}
    if _find_operands(source_words, values) != _find_operands(target_words, values):
        return False
    # No flag may have one value in the source and another in the target.
    source_flags = {flag for flag, _ in source_options - target_options}
    target_flags = {flag for flag, _ in target_options - source_options}
    return source_flags.isdisjoint(target_flags)


def _sort_bundled_flags(word: str) -> str:
    """Make `-xzf` and `-zxf` the same word."""
    return "".join(sorted(word)) if re.fullmatch("-[A-Za-z]{2,4}", word) else word


def _find_options(words: list[str]) -> set[tuple[str, str]]:
    """Return each flag with the word after it, unless that is a flag too."""
    options = set()
    for word, next_word in pairwise(words):
        if FLAG.match(word) and not FLAG.match(next_word):
            options.add((word, next_word))
    return options


def _find_operands(words: list[str], values: set[str]) -> list[str]:
    """Return the words that are neither flags nor the values of flags."""
    return [word for word in words if not FLAG.match(word) and word not in values]
