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
    """Plain text. `{language}` stands for a language's name, and the other fields for numbers."""

    language: Language
    """The one that these words are in."""
    home: str
    welcome: str
    choose_language: str
    translated: str
    unreviewed: str
    unreviewed_count: str
    stale_title: str
    stale: tuple[str, str]
    """For one place, and for any other number of them."""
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
def words_for(reader: Language) -> SiteWords:
    own = next(filter(None, map(_load, lineage(reader.tag))), None)
    return SiteWords(reader if own else ENGLISH, **(own or _load(ENGLISH.code)))


def _load(code: str) -> dict[str, Any]:
    """In a file, `"guide guides" = "…"` gives several names one title."""
    file = Path(__file__).with_name(f"{code}.toml")
    if not file.exists():
        return {}
    words = tomllib.loads(file.read_text("utf-8"))
    for table in ("boxes", "sections"):
        words[table] = {name: title for names, title in words[table].items() for name in names.split()}
    return words | {"stale": tuple(words["stale"])}
