"""Glob patterns as regular expressions: `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders.

What follows a star is matched in an atomic group, so no pattern can backtrack for long.
"""

import re

from steadyhand.errors import Refusal

MAX_ALTERNATIVES = 256
_TOKEN = r"""(?sx)
      \\.                          # \*
    | \[ [!^]?+ \]?+ [^\]]* \]     # [a-z], [!a] or []a]
    | .                            # a, ? or *
"""
_BRACES = r"(?<!\\)\{([^{},]*,[^{}]*)\}"  # {py,md}, with no other braces inside.
_SET_MEMBER = r"(?s)\\?(.)(?:-\\?(.))?"  # a or a-z
_FOLDERS = "(?:[^/]+/)*"


def compile_glob(pattern: str, anywhere: bool = False) -> re.Pattern[str]:
    """Compile a glob, for `fullmatch` on a path with slashes.

    With `anywhere`, a pattern that has no slash fits at any depth.
    """
    regexes = []
    for choice in _expand_braces(pattern):
        if anywhere and "/" not in choice:
            choice = f"**/{choice}"
        regexes.append(_translate_path(choice.removeprefix("./").removeprefix("/")))
    return re.compile("|".join(regexes))


def _expand_braces(pattern: str) -> list[str]:
    done = []
    pending = [pattern]
    while pending:
        text = pending.pop()
        if braces := re.search(_BRACES, text):
            for choice in braces[1].split(","):
                pending.append(text[: braces.start()] + choice + text[braces.end() :])
        else:
            done.append(text)
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise Refusal("invalid_pattern", f"the glob has over {MAX_ALTERNATIVES} choices. Use fewer.")
    return done


def _translate_path(pattern: str) -> str:
    names: list[str | None] = []
    for name in pattern.split("/"):
        tokens = [_translate_token(token) for token in re.findall(_TOKEN, name)]
        names.append(None if name == "**" else build_name_regex(tokens))
    return build_path_regex(names)


def build_path_regex(names: list[str | None]) -> str:
    """Build the expression for a path from that for each of its names, where None stands for `**`."""
    if names[-1] is None:
        names = [*names, "[^/]*"]
    runs = [""]
    for index, name in enumerate(names, 1):
        if name is None:
            runs.append("")
        else:
            runs[-1] += name if index == len(names) else name + "/"
    return _join_runs(runs, _FOLDERS)


def build_name_regex(tokens: list[str]) -> str:
    """Build the expression for a name from that for each of its characters, where `*` is the wildcard."""
    runs = [""]
    for token in tokens:
        if token == "*":
            runs.append("")
        else:
            runs[-1] += token
    return _join_runs(runs, "[^/]*")


def _join_runs(runs: list[str], star: str) -> str:
    """Join the parts between wildcards, with the expression `star` for each wildcard."""
    if len(runs) == 1:
        return runs[0]
    return runs[0] + "".join(f"(?>{star}?{run})" for run in runs[1:-1]) + star + runs[-1]


def _translate_token(token: str) -> str:
    if token == "*":
        return token  # `build_name_regex` translates it.
    if token == "?":
        return "[^/]"
    if len(token) < 3:  # One character, perhaps after a backslash.
        return re.escape(token[-1])
    negated = token[1] in "!^"
    members = ""
    for low, high in re.findall(_SET_MEMBER, token[2:-1] if negated else token[1:-1]):
        high = high or low
        if low <= high:
            members += f"{re.escape(low)}-{re.escape(high)}"
    if negated:
        return f"[^/{members}]"
    return f"(?!/)[{members}]" if members else "(?!)"
