"""An entry and its group."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from twinpage.language import CHINESE
from twinpage.runtime.regex import lazy_regex

GROUPS = ("Added", "Changed", "Deprecated", "Removed", "Fixed", "Security")
BREAKING = "**Breaking:**"

_BREAKING_MARK = lazy_regex(
    r"""
    (?i: ^[*_\[(]* breaking (?:\ changes?)? [*_\]):]  # "Breaking change:" at the start
       | [*_\[(] breaking [*_\]):]                    # **breaking** or (breaking) anywhere
    )
    | \bBREAKING\b
    """,
    re.VERBOSE,
)
_QUOTED = lazy_regex(r'`[^`]*`|"[^"]*"|“[^“”]*”')
_LATIN_WORD = lazy_regex("[A-Za-z]+")


@dataclass(frozen=True)
class ChangelogEntry:
    """One item of a changelog."""

    group: str
    """One of GROUPS, unless it was read from a file that has headings of its own, or none."""
    text: str
    """Markdown on one line, without the list marker."""

    @property
    def key(self) -> str:
        """What stays the same when the entry is wrapped another way."""
        return "".join(self.text.split())

    @property
    def breaking(self) -> bool:
        """Whether its group or its text marks it as a breaking change."""
        return "breaking" in self.group.lower() or bool(_BREAKING_MARK.search(self.text))

    @property
    def needs_rewording(self) -> bool:
        """Whether it is in Chinese, where a changelog is in English."""
        return is_chinese(self.text)


AnyEntry = TypeVar("AnyEntry", bound=ChangelogEntry)


def is_chinese(text: str) -> bool:
    """Tell whether this is Chinese prose, and not English that quotes or names something Chinese."""
    if text.isascii():
        return False  # spares compiling the pattern for Chinese, which is slow
    prose = _QUOTED.sub("", text)
    letters = len(re.findall(CHINESE.letter_pattern, prose))
    return letters > 0 and letters >= len(_LATIN_WORD.findall(prose))


def parse_group(name: str) -> str | None:
    """Return the one of GROUPS that has this name in any case, or None."""
    return name.capitalize() if name.capitalize() in GROUPS else None


def rank_group(group: str) -> int:
    """Return a group's place in a section. One that is not in GROUPS comes last."""
    return GROUPS.index(group) if group in GROUPS else len(GROUPS)


def sort_by_group(entries: Iterable[AnyEntry]) -> list[AnyEntry]:
    """Sort entries by their group, and keep only the first of those that have the same text."""
    distinct: dict[str, AnyEntry] = {}
    for entry in entries:
        distinct.setdefault(entry.key, entry)
    return sorted(distinct.values(), key=lambda entry: rank_group(entry.group))


def to_single_line(text: str) -> str:
    """Replace the line breaks and control characters that would let a text out of its list item."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", " ".join(text.split()))
