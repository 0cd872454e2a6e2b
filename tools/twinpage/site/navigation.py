"""The navigation of one language: made from the folders, or from the user's own list."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from twinpage.language import Language
from twinpage.site.words import WORDS

Titles = Mapping[str, Mapping[str, str]]
"""For a folder's name or a navigation title, what it is called in each locale."""

_FIRST = [
    "index",
    "introduction",
    "overview",
    "getting-started",
    "get-started",
    "quickstart",
    "quick-start",
    "install",
    "installation",
    "tutorial",
    "tutorials",
    "guide",
    "guides",
    "user-guide",
]
_LAST = [
    "reference",
    "api",
    "research",
    "research-notes",
    "dev-notes",
    "changelog",
    "changelogs",
    "translation-status",
]
_RANKS = {name: rank for rank, name in (*enumerate(_FIRST, -len(_FIRST)), *enumerate(_LAST, 1))}
_VERSION = re.compile(r"v?\d+\.(?:\d+|x)")


@dataclass(frozen=True, slots=True)
class Folder:
    path: str
    """Its pages' keys start with this: "" or "research/"."""
    items: tuple["Folder | str", ...]

    @property
    def name(self) -> str:
        return posixpath.basename(self.path.rstrip("/"))


def outline(keys: Iterable[str], path: str = "", listed: Callable[[str], list[str]] | None = None) -> Folder:
    """Pages as a tree in reading order. `listed` gives the keys that an index page links to, in order."""
    pages, folders = [], dict[str, list[str]]()
    for key in keys:
        name, slash, _ = key[len(path) :].partition("/")
        if slash:
            folders.setdefault(f"{path}{name}/", []).append(key)
        else:
            pages.append(key)
    index = f"{path}index.md"
    linked = [index, *listed(index)] if listed and path and index in pages else []
    places = {key: place for place, key in enumerate(dict.fromkeys(linked))}
    names = sorted([*pages, *folders], key=lambda name: (places.get(name, len(places)), _order(name)))
    return Folder(path, tuple(outline(folders[n], n, listed) if n in folders else n for n in names))


def title_of(name: str, language: Language, titles: Titles) -> str | None:
    """The translation of a folder's name or a navigation title, where one is known."""
    words = WORDS[language]
    return titles.get(name, {}).get(words.locale) or words.sections.get(_plain(name))


def readable(name: str) -> str:
    spaced = re.sub("[-_]", " ", name)
    return spaced.capitalize() if spaced.islower() else spaced


def as_nav(folder: Folder, title: Callable[[Folder], str], file: Callable[[str], str]) -> list[Any]:
    """A tree in the shape of the `nav` setting."""
    return [
        file(item) if isinstance(item, str) else {escape(title(item)): as_nav(item, title, file)}
        for item in folder.items
    ]


def localize(nav: Any, title: Callable[[str, Any], str | None], target: Callable[[str], Any]) -> list[Any]:
    """The user's `nav` with its titles and targets replaced. A target may become a list: a folder's pages.

    `title` sees what it heads, and may return None to let a page use its own.
    """
    items: list[Any] = []
    for item in nav if isinstance(nav, list) else [nav]:
        if isinstance(item, dict):
            for name, value in item.items():
                below = target(value) if isinstance(value, str) else localize(value, title, target)
                heading = title(str(name), value)
                items.append(below if heading is None else {heading: below})
        elif isinstance(item, str):
            found = target(item)
            items += found if isinstance(found, list) else [found]
    return items


def _plain(name: str) -> str:
    return re.sub("[_ ]", "-", name.lower())


def _order(path: str) -> tuple[int, list[tuple[int, int, str]]]:
    """Well-known names first or last, numbers by value, and the newest version first."""
    name = _plain(posixpath.basename(path.rstrip("/")).removesuffix(".md"))
    sign = -1 if _VERSION.match(name) else 1
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", name)
    return _RANKS.get(name, 0), [(1, 0, text) if text else (0, sign * int(n), "") for n, text in parts]
