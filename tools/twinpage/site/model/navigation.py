"""The pages as a tree in reading order, and what its folders are called."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from twinpage.language import Language
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.paths import locale
from twinpage.site.model.words import words_for

Titles = Mapping[str, Mapping[str, str]]
"""For a folder's name or a navigation title, what it is called in each locale."""

_FIRST = (
    *("index", "introduction", "overview", "getting-started", "get-started", "quickstart", "quick-start"),
    *("install", "installation", "first-steps", "tutorial", "tutorials", "guide", "guides", "user-guide"),
)
_LAST = (
    *("reference", "api", "research", "research-notes", "dev-notes"),
    *("notes", "release-notes", "changelog", "changelogs", "translation-status"),
)
_RANKS = {name: rank for rank, name in (*enumerate(_FIRST, -len(_FIRST)), *enumerate(_LAST, 1))}
_VERSION = lazy_regex(r"v?\d+\.(?:\d+|x)")


@dataclass(frozen=True, slots=True)
class MenuFolder:
    path: str
    """Its pages' keys start with this: "" or "research/"."""
    items: tuple["MenuFolder | str", ...]

    @property
    def name(self) -> str:
        return posixpath.basename(self.path.rstrip("/"))


@dataclass
class MenuOrder:
    """The navigation that a project already has. A page is named by its key, and a folder by its path."""

    places: dict[str, tuple[int, float]] = field(default_factory=dict)
    """Only those of neighbours can be compared."""
    titles: dict[str, dict[Language, str]] = field(default_factory=dict)


def outline(
    keys: Iterable[str],
    path: str = "",
    listed: Callable[[str], list[str]] | None = None,
    order: MenuOrder | None = None,
) -> MenuFolder:
    """Pages as a tree in reading order. `listed` gives the keys that an index page links to, in order."""
    pages, folders = [], dict[str, list[str]]()
    for key in keys:
        name, slash, _ = key[len(path) :].partition("/")
        if slash:
            folders.setdefault(f"{path}{name}/", []).append(key)
        else:
            pages.append(key)
    index = f"{path}index.md"
    given = order.places if order else {}
    linked = listed(index) if listed and path and index in pages else []
    places = {key: place for place, key in enumerate(dict.fromkeys(linked))}

    def rank(name: str) -> tuple[object, ...]:
        return name != index, name not in given, given.get(name), places.get(name, len(places)), _order(name)

    names = sorted([*pages, *folders], key=rank)
    return MenuFolder(
        path, tuple(outline(folders[n], n, listed, order) if n in folders else n for n in names)
    )


def given_title(name: str, language: Language, titles: Titles) -> str | None:
    """What the settings call a folder or a navigation title."""
    return titles.get(name, {}).get(locale(language))


def usual_title(name: str, language: Language) -> str | None:
    """The translation of a common name, such as `guide`."""
    return words_for(language).sections.get(_plain(name))


def readable(name: str) -> str:
    spaced = re.sub("[-_]", " ", name)
    return spaced.capitalize() if spaced.islower() else spaced


def _plain(name: str) -> str:
    return re.sub("[_ ]", "-", name.lower())


def _order(path: str) -> tuple[int, list[tuple[int, int, str]]]:
    """Well-known names first or last, numbers by value, and the newest version first."""
    name = _plain(posixpath.basename(path.rstrip("/")).removesuffix(".md"))
    sign = -1 if _VERSION.match(name) else 1
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", name)
    rank = _RANKS.get("introduction" if name.startswith("what-is-") else name, 0)
    if name.startswith("-"):  # `_notes.md` is not meant to be prominent
        rank = _RANKS["changelog"]
    return rank, [(1, 0, text) if text else (0, sign * int(n), "") for n, text in parts]
