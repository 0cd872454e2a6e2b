"""mdBook."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from unicodedata import category, combining

from twinpage.generators.profile import Generator, MenuItem, MenuReader, counted_ids
from twinpage.generators.settings import table
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_SUMMARY_LINE = lazy_regex(r"(?m)^(?:#+ +(.+)|[ \t]*(?:[-*] +)?\[(.+?)\]\(<?([^)#>]+))")
_VOWEL_SIGNS = frozenset((0, *range(10, 36), 103, 118, 129, 130, 132))
"""The combining classes of the marks that Unicode counts as alphabetic. Accents and tone marks are not."""


class MdBook(Generator):
    """Its links are paths, as GitHub's are."""

    name = "mdbook"
    title = "mdBook"
    settings_files = ("book.toml",)

    @cached_property
    def _book(self) -> Mapping[str, Any]:
        return table(self.settings.table(f"{self.settings.folder}book.toml").get("book"))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return (self.settings.below(self._book.get("src"), "src"),)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        return counted_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        kept = []
        for char in words.strip().lower():
            is_vowel_sign = category(char) in ("Mn", "Mc") and combining(char) in _VOWEL_SIGNS
            if char.isspace():
                kept.append("-")
            elif char.isalnum() or char in "_-" or (is_vowel_sign and not "\ufe00" <= char <= "\ufe0f"):
                kept.append(char)
        return "".join(kept)

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Until its version 0.5, only ASCII letters were made small."""
        return fragment, "".join(char if char.isascii() else char.lower() for char in fragment)

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        return _summary if name in ("SUMMARY.md", "_sidebar.md") else None


def _summary(text: str) -> list[MenuItem]:
    """GitBook and docsify have the same form. A heading names the part that follows it."""
    parts: list[tuple[str, list[MenuItem]]] = [("", [])]
    for heading, title, name in _SUMMARY_LINE.findall(text):
        if heading:
            parts.append((heading, []))
        else:
            parts[-1][1].append(MenuItem(title, name))
    return [MenuItem(title, "", members) for title, members in parts]
