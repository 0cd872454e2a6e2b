"""Git's wildcards as regular expressions. Git matches bytes, so each character here stands for one byte."""

import re

from steadyhand.text.globs import build_name_regex, build_path_regex

_MEMBER = r"""(?sx)
      \[: (?P<class_name>[^\]]*) :\]                             # [:digit:]
    | (?P<low>\\.|[^\\]) (?: - (?P<high>\\.|[^\\\]]) )?          # a, \] or a-z
"""
_WILDCARDS = {"*": "*", "?": "[^/]"}  # `build_name_regex` translates the star.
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
    """Return one expression for the whole path, and one for its last name.

    Return None for a malformed pattern, which fits nothing.
    """
    names: list[list[str]] = [[]]
    at = 0
    while at < len(pattern):
        character = pattern[at]
        at += 1
        if character == "[":
            if (translated := _translate_set(pattern, at)) is None:
                return None
            token, at = translated
        elif character == "\\":
            if at == len(pattern):
                return None
            token = re.escape(pattern[at])
            at += 1
        else:
            token = _WILDCARDS.get(character) or re.escape(character)
        if token == "/":
            names.append([])
        else:
            names[-1].append(token)
    regexes: list[str | None] = []
    for name in names:
        is_double_star = len(name) > 1 and set(name) == {"*"}
        regexes.append(None if is_double_star else build_name_regex(name))
    return build_path_regex(regexes), build_name_regex(names[-1])


def _translate_set(pattern: str, at: int) -> tuple[str, int] | None:
    """Return the expression for the set that begins at `at`, after its `[`, and the offset after its `]`."""
    negation = ""
    if pattern.startswith(("!", "^"), at):
        negation = "^"
        at += 1
    first = at  # A `]` here is a member, and not the end.
    members = ""
    while at == first or not pattern.startswith("]", at):
        member = re.compile(_MEMBER).match(pattern, at)
        if member is None:
            return None
        if member["class_name"] is None:
            low = member["low"][-1]
            high = member["high"][-1] if member["high"] else low
            members += f"{re.escape(low)}-{re.escape(max(low, high))}"
        elif member["class_name"] in _CLASSES:
            members += _CLASSES[member["class_name"]]
        else:
            return None
        at = member.end()
    return f"(?!/)[{negation}{members}]", at + 1
