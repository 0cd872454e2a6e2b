"""Read a commit's subject forgivingly, and say what its Conventional Commits type stands for."""

import re
from collections.abc import Sequence

from twinpage.changelog.commits import Subject, parse_subject
from twinpage.changelog.wording import split_reference
from twinpage.runtime.regex import lazy_regex

GROUP_BY_TYPE = {
    **dict.fromkeys(("feat", "feature", "add"), "Added"),
    **dict.fromkeys(("perf", "change"), "Changed"),
    **dict.fromkeys(("deprecate", "deprecation"), "Deprecated"),
    "remove": "Removed",
    **dict.fromkeys(("fix", "bugfix", "hotfix"), "Fixed"),
    **dict.fromkeys(("security", "sec"), "Security"),
}
INTERNAL_TYPES = frozenset(
    ("build", "chore", "ci", "deps", "doc", "docs", "refactor", "release", "style", "test", "tests")
)

_LEADING_EMOJI = lazy_regex(
    r"""
    ^(?: :\w+:\ *                                                # :sparkles:
       | [\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]+\ *    # ✨
    )+
    """,
    re.VERBOSE,
)
_LOOSE_PREFIX = r"^([A-Za-z]+(?:\([^()]*\))?!?)[:：] *"  # "feat：导出", or no space after the colon
_REVERT = lazy_regex(r'(?i)(?:revert|reapply):? +"?(?P<quoted>.*?)"?(?: \(#\d+\))?')


def read_subject(line: str) -> Subject:
    """Parse any subject, past emoji and with a Chinese colon. Its type is "" unless it is a known one."""
    plain = _LEADING_EMOJI.sub("", line)
    subject = parse_subject(re.sub(_LOOSE_PREFIX, r"\1: ", plain))
    if subject is None:
        return Subject(type="", scope=None, breaking=False, description=plain)
    if subject.type == "revert":
        return Subject(type="", scope=None, breaking=subject.breaking, description=plain)
    if subject.type in GROUP_BY_TYPE or subject.type in INTERNAL_TYPES:
        return subject._replace(
            description=_LEADING_EMOJI.sub("", subject.description) or subject.description
        )
    if subject.type == "breaking":
        return subject._replace(type="", breaking=True)
    return subject._replace(type="", scope=subject.scope or subject.type)  # "parser: accept tabs"


def is_feature(subject: Subject) -> bool:
    """Tell whether the subject's type is `feat`, or another word for it."""
    return GROUP_BY_TYPE.get(subject.type) == "Added"


def find_reverted_subject(line: str) -> str | None:
    """Return the subject that a revert quotes, or None if this is not the subject of a revert."""
    match = _REVERT.fullmatch(line)
    return match["quoted"] if match else None


def merge_squashed(title: Subject, squashed: Sequence[Subject]) -> tuple[Subject, list[Subject]]:
    """Combine the title of a squash merge with the subjects that its body lists.

    Return the title with the type and breaking mark that they give it, and those of them that need an entry
    of their own: features and breaking changes. The fixes among them mostly mend the work itself.

    For example, "Add export (#12)" may list "feat: add export", "fix: quote commas" and "feat: add import".
    The title then becomes a `feat`, and only "feat: add import" is returned beside it.
    """
    repeats = []  # the subjects that say the same as the title
    extras = []
    for subject in squashed:
        if _normalize_words(subject) == _normalize_words(title):
            repeats.append(subject)
        elif subject.breaking or is_feature(subject):
            extras.append(subject)
    if not title.type:
        for subject in (*repeats, *extras, *squashed):
            if subject.type in GROUP_BY_TYPE:
                title = title._replace(type=subject.type)
                break
    if not repeats and len(extras) == 1 and is_feature(title) and is_feature(extras[0]):
        repeats, extras = extras, []  # The title is the one feature, in other words.
    is_breaking = title.breaking or any(subject.breaking for subject in repeats)
    return title._replace(breaking=is_breaking), extras


def _normalize_words(subject: Subject) -> str:
    words, _ = split_reference(subject.description)
    return words.lower()
