"""The group of a commit whose subject has no type, from the strongest sign that it gives."""

import re
from collections.abc import Sequence

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit
from twinpage.changelog.wording import group_of_verb
from twinpage.git.history import FileEdit
from twinpage.runtime.regex import lazy_regex

_SYMPTOM = lazy_regex(
    r"\b(?:fix(?:e[sd]|ing)?|bugs?|crash\w*|regression|leak\w*|deadlock|hangs?|race|panic\w*|segfault"
    r"|overflow|incorrect\w*|wrong\w*|broken|spurious|correctly|properly"
    r"|false (?:positive|negative)s?|infinite loop)\b"
)
_BEHAVIOUR = {
    "Fixed": r"(?:handle|respect|hono(?:u)?r|ensure|guard|restore|preserve|keep|skip|ignore"
    r"|catch|escape|tolerate|stop|reject|retain|close|work ?around|make sure|account for|check for"
    r"|only|always|never|no longer|do ?n[o'’]t)",
    "Added": r"(?:enable|expose|provide|create|offer|let|export|extend)\b|.*\bsupport$",
    "Changed": r"(?:update|upgrade|bump|use|make|move|speed up|optimi[sz]e|reduce|increase|raise"
    r"|require|simplify|refactor|rework|rewrite|default|prefer|migrate)",
}
"""Verbs that lean towards a group, and that a branch's name or a closing keyword may overrule."""
_BRANCHES = {
    "Fixed": r"(?:^|[/_-])(?:(?:bug|hot)?fix(?:es)?|bugs?)(?:$|[/_-])",
    "Added": r"(?:^|/)(?:feat|feature|add)s?[/_-]",
}
_FIXES = lazy_regex(r"(?i)\bfix(?:e[sd])?:? +(?:[\w./-]*#\d+|https?://\S+/issues/\d+)")
_CHORES = lazy_regex(
    r"(?i)(?:(?:add(?:ed)?|and|more|some|minor|small|update[sd]?|improve|fix(?:e[sd])?|run|apply|the|&|\+)\W+)*"
    r"(?:(?:docs?|docstrings?|typing|types|type (?:hints|annotations)|tests?|lint(?:ing)?|style"
    r"|format(?:ting)?|comments?|changelog|mypy|ruff|black|prettier|clippy|pre-commit|coverage|clean ?up)"
    r"(?:\W+(?:and|plus|fix(?:es)?|updates?|tweaks?))*\W*)+"
)
_FOCUSED = 2
"""A change to no more than this many of the product's files, with a test and no docs, is mostly a fix."""


def is_tidying(description: str) -> bool:
    """Whether the words name nothing but chores, as "Docs and typing" does."""
    return len(description) < 80 and bool(_CHORES.fullmatch(description))


def free_form_group(commit: Commit, description: str, branch: str) -> str:
    words, verb = description.lower(), group_of_verb(description)
    if verb and verb != "Changed":
        return verb
    if _SYMPTOM.search(words):
        return "Fixed"
    leaning = next(
        (group for group, verbs in _BEHAVIOUR.items() if re.match(rf"(?:{verbs})(?:e?[sd])?\b", words)), None
    )
    named = next((group for group, names in _BRANCHES.items() if re.search(names, branch.lower())), None)
    closing = "Fixed" if _FIXES.search(commit.body) else None
    return named or closing or verb or leaning or _by_shape(commit.edits)


def group_of_edits(edits: Sequence[FileEdit]) -> str:
    if edits and all(edit.after is None for edit in edits):
        return "Removed"
    return "Added" if any(edit.before is None for edit in edits) else "Changed"


def _by_shape(edits: Sequence[FileEdit]) -> str:
    product, areas = (
        [edit for edit in edits if area_of(edit.path) == "product"],
        {area_of(e.path) for e in edits},
    )
    group = group_of_edits(product)
    if group != "Changed" or "tests" not in areas:
        return group
    return "Added" if "docs" in areas else "Fixed" if len(product) <= _FOCUSED else group
