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
    r"(?:add|added|also|and|are|bug|can|code|error|feature|file|fix|for|from|handle|instead|into|make|new|not"
    r"|now|only|option|support|that|the|this|use|when|with|without)s?"
)
# An entry ends up in release notes, where `@cache` would notify a stranger. No escape prevents that.
# `__init__` is set as code too, or it would be bold.
_CODE_OR_MENTION = lazy_regex(
    r"(`[^`]+`)|(?<![A-Za-z0-9`])(@[A-Za-z0-9][A-Za-z0-9_/-]*|(?<![\w.])(?:\w+[./])*_+[A-Za-z]\w*_\b(?:\.\w+|\(\))?)"
)
_CODE_OR_MARKUP = lazy_regex(r"(`[^`]+`)|(<|!(?=\[)|(?<=\])[(:]|^[#>+*~-](?=[\s#>~])|(?<!\w)_(?=_)|\*|\\)")

SECURITY = lazy_regex(r"(?i)\b(?:CVE-\d{4}-\d+|GHSA-\w{4}|vulnerabilit|security (?:fix|issue|hole))|漏洞")
FOLLOW_UP = lazy_regex(
    r"""(?ix)
    wip\b.*
    | (?:address|apply)\w*\ (?:the\ )?(?:review|comments|feedback|suggestions?)\b.*
    """
)
"""A whole description that says nothing by itself."""


def group_of_verb(description: str) -> str | None:
    return next((group for group, verbs in _VERBS.items() if re.match(verbs, description.lower())), None)


def topics(text: str) -> set[str]:
    """The words that say what a subject is about."""
    words = re.findall("[a-z][a-z0-9]{2,}", text.lower())
    return {word.removesuffix("s") for word in words if not _FILLER.fullmatch(word)}


def as_text(text: str) -> str:
    """Plain text as Markdown. Code spans stay, but nothing else becomes markup."""
    text = _CODE_OR_MENTION.sub(lambda match: match[1] or f"`{match[2]}`", text)
    return _CODE_OR_MARKUP.sub(lambda match: match[1] or f"\\{match[2]}", text)


def without_reference(description: str) -> tuple[str, str]:
    """The words without a full stop, and the ` (#123)` that a squash merge put after them."""
    text = description.strip()
    if found := re.search(r"(?: \([#!]\d+\))+\.?$", text):
        return text[: found.start()].rstrip(".。"), found[0].rstrip(".")
    return text.rstrip(".。"), ""


def format_entry(description: str, scope: str | None = None) -> str:
    """A subject's description as an entry. The scope is named only where the words leave it out."""
    text, reference = without_reference(description)
    if scope and scope not in text.lower():
        text = f"{text} ({scope})"
    text += reference
    if re.match(r"[a-z]+(?:-[a-z]+)*(?:[ ,:]|$)", text):  # `macOS` and `read_file` keep their case
        text = text[0].upper() + text[1:]
    return as_text(text) + ("" if text.endswith(("!", "?")) or is_chinese(text) else ".")
