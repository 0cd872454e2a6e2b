"""Glob patterns as regular expressions: `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders.

What follows a star is matched in an atomic group, so no pattern can backtrack for long.
"""

import re

from steadyhand.errors import Refusal

MAX_ALTERNATIVES = 256
_TOKEN = r"(?s)\\.|\[[!^]?+\]?+[^\]]*\]|."
_FOLDERS = "(?:[^/]+/)*"


def compile_glob(pattern: str, anywhere: bool = False) -> re.Pattern[str]:
    """For `fullmatch` on a path with slashes. With `anywhere`, a pattern with no slash fits at any depth."""
    choices = [f"**/{one}" if anywhere and "/" not in one else one for one in _expand(pattern)]
    return re.compile("|".join(_path(choice.removeprefix("./").removeprefix("/")) for choice in choices))


def _expand(pattern: str) -> list[str]:
    done, pending = [], [pattern]
    while pending:
        text = pending.pop()
        if braces := re.search(r"(?<!\\)\{([^{},]*,[^{}]*)\}", text):
            pending += [text[: braces.start()] + one + text[braces.end() :] for one in braces[1].split(",")]
        else:
            done.append(text)
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise Refusal("invalid_pattern", f"the glob has over {MAX_ALTERNATIVES} choices. Use fewer.")
    return done


def _path(pattern: str) -> str:
    names: list[str | None] = []
    for name in pattern.split("/"):
        tokens = [token if token == "*" else _character(token) for token in re.findall(_TOKEN, name)]
        names.append(None if name == "**" else build_name_regex(tokens))
    return build_path_regex(names)


def build_path_regex(names: list[str | None]) -> str:
    """From the expression for each name, where None stands for `**`."""
    if names[-1] is None:
        names = [*names, "[^/]*"]
    runs = [""]
    for index, name in enumerate(names, 1):
        if name is None:
            runs.append("")
        else:
            runs[-1] += name + "/" * (index < len(names))
    return _join(runs, _FOLDERS)


def build_name_regex(tokens: list[str]) -> str:
    """From the expression for each character, where `*` stands for itself as a wildcard."""
    runs = [""]
    for token in tokens:
        if token == "*":
            runs.append("")
        else:
            runs[-1] += token
    return _join(runs, "[^/]*")


def _join(runs: list[str], star: str) -> str:
    if len(runs) == 1:
        return runs[0]
    return runs[0] + "".join(f"(?>{star}?{run})" for run in runs[1:-1]) + star + runs[-1]


def _character(token: str) -> str:
    if token == "?":
        return "[^/]"
    if len(token) < 3:
        return re.escape(token[-1])
    negated = token[1] in "!^"
    spans = re.findall(r"(?s)\\?(.)(?:-\\?(.))?", token[1 + negated : -1])
    members = "".join(f"{re.escape(a)}-{re.escape(b or a)}" for a, b in spans if a <= (b or a))
    return f"[^/{members}]" if negated else f"(?!/)[{members}]" if members else "(?!)"
