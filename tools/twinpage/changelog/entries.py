"""An entry and its group."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from twinpage.language import CHINESE
from twinpage.runtime.regex import lazy_regex

GROUPS = ("Added", "Changed", "Deprecated", "Removed", "Fixed", "Security")
BREAKING = "**Breaking:**"

_MARKED = lazy_regex(r"(?i:^[*_\[(]*breaking(?: changes?)?[*_\]):]|[*_\[(]breaking[*_\]):])|\bBREAKING\b")
_LATIN_WORD = lazy_regex("[A-Za-z]+")


@dataclass(frozen=True)
class ChangelogEntry:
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
        return "breaking" in self.group.lower() or bool(_MARKED.search(self.text))

    @property
    def needs_rewording(self) -> bool:
        return is_chinese(self.text)


AnyEntry = TypeVar("AnyEntry", bound=ChangelogEntry)


def is_chinese(text: str) -> bool:
    """Whether this is Chinese prose, and not English that names something Chinese."""
    if text.isascii():
        return False  # spares compiling the pattern for Chinese, which is slow
    letters = len(re.findall(CHINESE.script, text))
    return letters > 0 and letters >= len(_LATIN_WORD.findall(text))


def group_named(name: str) -> str | None:
    return name.capitalize() if name.capitalize() in GROUPS else None


def rank(group: str) -> int:
    return GROUPS.index(group) if group in GROUPS else len(GROUPS)


def sort_by_group(entries: Iterable[AnyEntry]) -> list[AnyEntry]:
    """Sorted by group, with each text once."""
    first: dict[str, AnyEntry] = {}
    for entry in entries:
        first.setdefault(entry.key, entry)
    return sorted(first.values(), key=lambda entry: rank(entry.group))


def to_single_line(text: str) -> str:
    """`text` without the line breaks and control characters that would let it out of its list item."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", " ".join(text.split()))
