"""The profile of mdBook: its heading ids, and its menu in `SUMMARY.md`."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from unicodedata import category, combining

from twinpage.generators.profile import Generator, MenuItem, MenuReader, number_ids
from twinpage.generators.settings import as_table
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_SUMMARY_LINE = lazy_regex(
    r"""(?xm)
    ^ (?: \#+ [ ]+ (.+)                                           # a part's heading
        | [ \t]* (?:[-*][ ]+)? \[ (.+?) \] \( <? ([^)\#>]+)       # - [Setup](setup.md)
      )
    """
)
_VOWEL_SIGNS = frozenset((0, *range(10, 36), 103, 118, 129, 130, 132))
"""The combining classes of the marks that Unicode counts as alphabetic. Accents and tone marks are not."""


class MdBook(Generator):
    """A book that mdBook builds. Its links are paths, as GitHub's are."""

    name = "mdbook"
    title = "mdBook"
    settings_files = ("book.toml",)

    @cached_property
    def _book(self) -> Mapping[str, Any]:
        return as_table(self.settings.read_table(f"{self.settings.folder}book.toml").get("book"))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return (self.settings.resolve_folder(self._book.get("src"), "src"),)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return the ids, with `-1`, `-2` and so on for a repeated heading."""
        return number_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Keep the letters, digits and vowel signs, and put a hyphen for each space."""
        kept = []
        for character in words.strip().lower():
            if character.isspace():
                kept.append("-")
            elif character.isalnum() or character in "_-" or _is_vowel_sign(character):
                kept.append(character)
        return "".join(kept)

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Accept capitals outside ASCII too, which mdBook kept until its version 0.5."""
        lowered = re.sub(r"[^\0-\x7f]", lambda match: match[0].lower(), fragment)
        return fragment, lowered

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return the reader of `SUMMARY.md`. GitBook and docsify have menus of the same form."""
        return _read_summary if name in ("SUMMARY.md", "_sidebar.md") else None


def _is_vowel_sign(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    is_mark = category(character) in ("Mn", "Mc")
    return is_mark and combining(character) in _VOWEL_SIGNS and not is_variation_selector


def _read_summary(text: str) -> list[MenuItem]:
    """Return the parts of a book. A heading names the part that follows it, and the first has no name."""
    chapters: list[MenuItem] = []
    parts = [MenuItem(members=chapters)]
    for heading, title, name in _SUMMARY_LINE.findall(text):
        if heading:
            chapters = []
            parts.append(MenuItem(heading, members=chapters))
        else:
            chapters.append(MenuItem(title, name))
    return parts
