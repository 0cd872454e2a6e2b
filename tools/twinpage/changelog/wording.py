"""The words of commit subjects: what they give away, and how they read as an entry."""

import re

from twinpage.changelog.entries import is_chinese
from twinpage.runtime.regex import lazy_regex

_VERBS = {
    "Added": r"(?:add(?:s|ed)?|introduce[sd]?|implement(?:s|ed)?|support|allow|new)\b"
    r"|新增|添加|增加|支持|实现",
    "Changed": r"(?:change|rename|replace|improve)[sd]?\b|switch(?:e[sd])? (?:to|from)\b"
    r"|更改|调整|优化|重命名",
    "Deprecated": r"deprecate[sd]?\b|mark .* deprecated\b|弃用|废弃",
    "Removed": r"(?:remove[sd]?|drop(?:s|ped)?)\b(?!-)|删除|移除",
    "Fixed": r"(?:(?:bug|hot)?fix(?:e[sd])?|correct|repair|resolve|prevent|avoid)\b|修复|修正|解决",
}
_FILLER = lazy_regex(
    r"""
    (?: add | added | also | and | are | bug | can | code | error | feature | file | fix | for | from | handle
      | instead | into | make | new | not | now | only | option | support | that | the | this | use | when
      | with | without
    ) s?
    """,
    re.VERBOSE,
)
# Each of these two also matches a code span, so that nothing inside one is touched.
_NEEDS_BACKTICKS = lazy_regex(
    r"""
    (?P<code>`[^`]+`)
    | (?<![A-Za-z0-9`])
      (?P<name> @[A-Za-z0-9][A-Za-z0-9_/-]*  # @cache would notify a stranger, even if it were escaped
        | (?<![\w.]) (?:\w+[./])* _+[A-Za-z]\w*_\b (?:\.\w+|\(\))?  # pkg/__init__.py would be bold
      )
    """,
    re.VERBOSE,
)
_NEEDS_ESCAPE = lazy_regex(
    r"""
    (?P<code>`[^`]+`)
    | (?P<markup> <                  # HTML
        | !(?=\[)                    # an image
        | (?<=\])[(:]                # a link, or its definition
        | ^[\#>+*~-](?=[\s\#>~])     # a heading, quotation, list or fence
        | (?<!\w)_(?=_) | \*         # emphasis
        | \\
      )
    """,
    re.VERBOSE,
)
_PULL_REFERENCE = r"(?: \([#!]\d+\))+\.?$"
_PLAIN_FIRST_WORD = r"[a-z]+(?:-[a-z]+)*(?:[ ,:]|$)"


def group_of_verb(description: str) -> str | None:
    """Return the group that the first word plainly stands for, such as Removed for "drop", or None."""
    for group, verbs in _VERBS.items():
        if re.match(verbs, description.lower()):
            return group
    return None


def find_topics(text: str) -> set[str]:
    """Return the words that say what a subject is about, in the singular."""
    words = re.findall("[a-z][a-z0-9]{2,}", text.lower())
    return {word.removesuffix("s") for word in words if not _FILLER.fullmatch(word)}


def escape_markdown(text: str) -> str:
    """Turn plain text into Markdown. Code spans stay, but nothing else becomes markup."""
    text = _NEEDS_BACKTICKS.sub(lambda match: match["code"] or f"`{match['name']}`", text)
    return _NEEDS_ESCAPE.sub(lambda match: match["code"] or "\\" + match["markup"], text)


def split_reference(description: str) -> tuple[str, str]:
    """Return the words without a full stop, and the ` (#123)` that a squash merge put after them, or ""."""
    text = description.strip()
    if reference := re.search(_PULL_REFERENCE, text):
        return text[: reference.start()].rstrip(".。"), reference[0].rstrip(".")
    return text.rstrip(".。"), ""


def capitalize_first_word(text: str) -> str:
    """Start the text with a capital, unless it starts with a name such as `macOS` or `read_file`."""
    return text[0].upper() + text[1:] if re.match(_PLAIN_FIRST_WORD, text) else text


def format_entry(description: str, scope: str | None = None) -> str:
    """Write a subject's description as a sentence. The scope is named only where the words leave it out."""
    text, reference = split_reference(description)
    if scope and scope not in text.lower():
        text = f"{text} ({scope})"
    text = capitalize_first_word(text + reference)
    full_stop = "" if text.endswith(("!", "?")) or is_chinese(text) else "."
    return escape_markdown(text) + full_stop
