"""Git's wildcards as regular expressions. Git matches bytes, so each character here stands for one byte."""

import re

from steadyhand.text.globs import build_name_regex, build_path_regex

_MEMBER = r"""(?sx)
      \[: ([^\]]*) :\]                                 # [:digit:]
    | (\\.|[^\\]) (?: - (\\.|[^\\\]]) )?               # a, \] or a-z
"""
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


def translate_wildcards(pattern: str) -> tuple[str, str] | None:
    """One for the whole path, and one for its last name. None for a malformed pattern, which fits nothing."""
    names: list[list[str]] = [[]]
    at = 0
    while at < len(pattern):
        character = pattern[at]
        at += 1
        if character == "[":
            if (found := _bracket(pattern, at)) is None:
                return None
            token, at = found
        elif character == "\\":
            if at == len(pattern):
                return None
            token, at = re.escape(pattern[at]), at + 1
        else:
            token = {"*": "*", "?": "[^/]"}.get(character) or re.escape(character)
        if token == "/":
            names.append([])
        else:
            names[-1].append(token)
    regexes = [None if len(name) > 1 and set(name) == {"*"} else build_name_regex(name) for name in names]
    return build_path_regex(regexes), build_name_regex(names[-1])


def _bracket(pattern: str, at: int) -> tuple[str, int] | None:
    """The set that begins at an offset, just after its `[`, and the offset after its `]`."""
    negated = pattern.startswith(("!", "^"), at)
    first = at = at + negated
    members = ""
    while at == first or not pattern.startswith("]", at):
        member = re.compile(_MEMBER).match(pattern, at)
        if member is None or (member[1] is not None and member[1] not in _CLASSES):
            return None
        if member[1]:
            members += _CLASSES[member[1]]
        else:
            low, high = member[2][-1], (member[3] or member[2])[-1]
            members += f"{re.escape(low)}-{re.escape(max(low, high))}"
        at = member.end()
    return f"(?!/)[{'^' * negated}{members}]", at + 1
