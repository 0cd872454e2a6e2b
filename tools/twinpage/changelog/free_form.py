"""Guess the group of a commit whose subject has no type, such as "Handle an empty file"."""

import re
from collections.abc import Sequence

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit
from twinpage.changelog.wording import group_of_verb
from twinpage.git.history import FileEdit
from twinpage.runtime.regex import lazy_regex

_SYMPTOM = lazy_regex(
    r"""
    \b(?: fix(?:e[sd]|ing)? | bugs? | crash\w* | regression | leak\w* | deadlock | hangs? | race | panic\w*
        | segfault | overflow | incorrect\w* | wrong\w* | broken | spurious | correctly | properly
        | false\ (?:positive|negative)s? | infinite\ loop
    )\b
    """,
    re.VERBOSE,
)
_LEANING_VERBS = {
    "Fixed": r"(?:handle|respect|hono(?:u)?r|ensure|guard|restore|preserve|keep|skip|ignore"
    r"|catch|escape|tolerate|stop|reject|retain|close|work ?around|make sure|account for|check for"
    r"|only|always|never|no longer|do ?n[o'’]t)",
    "Added": r"(?:enable|expose|provide|create|offer|let|export|extend)\b|.*\bsupport$",
    "Changed": r"(?:update|upgrade|bump|use|make|move|speed up|optimi[sz]e|reduce|increase|raise"
    r"|require|simplify|refactor|rework|rewrite|default|prefer|migrate)",
}
"""First words that lean towards a group, and that a branch's name or a closing keyword may overrule."""
_BRANCH_NAMES = {
    "Fixed": r"(?:^|[/_-])(?:(?:bug|hot)?fix(?:es)?|bugs?)(?:$|[/_-])",  # fix/pool, pool-bug
    "Added": r"(?:^|/)(?:feat|feature|add)s?[/_-]",  # feature/pools
}
_CLOSING_KEYWORD = lazy_regex(
    r"""
    \bfix(?:e[sd])?:?\ +
    (?: [\w./-]*\#\d+             # Fixes #12, or owner/name#12
      | https?://\S+/issues/\d+
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ONLY_CHORES = lazy_regex(
    r"""
    # Any opening words: "Update the"
    (?: (?:add(?:ed)?|and|more|some|minor|small|update[sd]?|improve|fix(?:e[sd])?|run|apply|the|&|\+) \W+ )*
    # One or more chores: "docs and typing"
    (?: (?: docs? | docstrings? | typing | types | type\ (?:hints|annotations) | tests? | lint(?:ing)? | style
          | format(?:ting)? | comments? | changelog | mypy | ruff | black | prettier | clippy | pre-commit
          | coverage | clean\ ?up
        )
        (?: \W+ (?:and|plus|fix(?:es)?|updates?|tweaks?) )* \W*
    )+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_CHORE_LIST = 80  # characters, which also bounds the pattern's backtracking
_MAX_FILES_OF_FIX = 2
"""A change to no more than this many of the product's files, with a test and no docs, is mostly a fix."""


def is_tidying(description: str) -> bool:
    """Tell whether the words name nothing but chores, as "Docs and typing" does."""
    return len(description) < _LONGEST_CHORE_LIST and bool(_ONLY_CHORES.fullmatch(description))


def guess_group(commit: Commit, description: str, branch: str) -> str:
    """Return the group that the strongest sign points to. The signs are tried from the strongest down."""
    words = description.lower()
    verb_group = group_of_verb(description)
    if verb_group and verb_group != "Changed":  # "Replace the lock" may well be a fix.
        return verb_group
    if _SYMPTOM.search(words):
        return "Fixed"
    for group, pattern in _BRANCH_NAMES.items():
        if re.search(pattern, branch.lower()):
            return group
    if _CLOSING_KEYWORD.search(commit.body):
        return "Fixed"
    if verb_group:
        return verb_group
    for group, pattern in _LEANING_VERBS.items():
        if re.match(rf"(?:{pattern})(?:e?[sd])?\b", words):
            return group
    return _guess_from_files(commit.edits)


def group_of_edits(edits: Sequence[FileEdit]) -> str:
    """Return Removed if every file is deleted, Added if any is new, and otherwise Changed."""
    if edits and all(edit.after is None for edit in edits):
        return "Removed"
    return "Added" if any(edit.before is None for edit in edits) else "Changed"


def _guess_from_files(edits: Sequence[FileEdit]) -> str:
    product_edits = [edit for edit in edits if area_of(edit.path) == "product"]
    areas = {area_of(edit.path) for edit in edits}
    group = group_of_edits(product_edits)
    if group != "Changed" or "tests" not in areas:
        return group
    if "docs" in areas:
        return "Added"
    return "Fixed" if len(product_edits) <= _MAX_FILES_OF_FIX else "Changed"
