"""What the site itself says. Each language is a TOML file here, and English stands in for the rest."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from twinpage.language import ENGLISH, Language
from twinpage.language.tags import lineage


@dataclass(frozen=True, slots=True)
class SiteWords:
    """The site's own words in one language, as plain text.

    In a text, `{language}` stands for a language's name, and the other fields for numbers.
    """

    language: Language
    """The language that these words are in."""
    home: str
    welcome: str
    choose_language: str
    translated: str
    unreviewed: str
    unreviewed_count: str
    stale_title: str
    stale: tuple[str, str]
    """The notice for one stale place, and for several."""
    untranslated_title: str
    untranslated: str
    read_original: str
    changed: str
    added: str
    removed: str
    compare: str
    compare_failed: str
    original: str
    translation: str
    no_counterpart: str
    local: str
    status: str
    summary: str
    one_language: str
    only_in: str
    debt: str
    no_pairs: str
    page: str
    state: str
    in_sync: str
    not_found: str
    not_found_help: str
    placeholder: str
    not_included: str
    dark: str
    light: str
    permalink: str
    states: dict[str, str]
    boxes: dict[str, str]
    """The usual title of each kind of box."""
    sections: dict[str, str]
    """Titles for folders and navigation entries, by their name in lower case, with `-` between words."""


@cache
def load_words(reader: Language) -> SiteWords:
    """Return the words in the reader's language or its nearest relative, or else in English."""
    for code in lineage(reader.tag):
        if words := _read_words_file(code):
            return SiteWords(reader, **words)
    return SiteWords(ENGLISH, **_read_words_file(ENGLISH.code))


def _read_words_file(code: str) -> dict[str, Any]:
    file = Path(__file__).with_name(f"{code}.toml")
    if not file.exists():
        return {}
    words = tomllib.loads(file.read_text("utf-8"))
    return words | {
        "stale": tuple(words["stale"]),
        "boxes": _split_shared_titles(words["boxes"]),
        "sections": _split_shared_titles(words["sections"]),
    }


def _split_shared_titles(table: dict[str, str]) -> dict[str, str]:
    """Give each name its own entry, where `"guide guides" = "…"` gives several one title."""
    titles: dict[str, str] = {}
    for names, title in table.items():
        titles |= dict.fromkeys(names.split(), title)
    return titles
