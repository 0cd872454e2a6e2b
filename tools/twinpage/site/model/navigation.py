"""Arrange the pages as a tree in reading order, and name its folders."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from twinpage.language import Language
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.keys import HOME
from twinpage.site.model.words import load_words

Titles = Mapping[str, Mapping[str, str]]
"""For a folder's name or a navigation title, what the settings call it in each locale."""

_FIRST_NAMES = (
    *("index", "introduction", "overview", "getting-started", "get-started", "quickstart", "quick-start"),
    *("install", "installation", "first-steps", "tutorial", "tutorials", "guide", "guides", "user-guide"),
)
_LAST_NAMES = (
    *("reference", "api", "research", "research-notes", "dev-notes"),
    *("notes", "release-notes", "changelog", "changelogs", "translation-status"),
)
_VERSION = lazy_regex(r"v?\d+\.(?:\d+|x)")
_NUMBER_OR_TEXT = lazy_regex(r"([0-9]{1,18})|([^0-9]+)")


@dataclass(frozen=True, slots=True)
class MenuFolder:
    """A folder of the navigation."""

    path: str
    """Its pages' keys start with this: "" or "research/"."""
    items: tuple["MenuFolder | str", ...]
    """Its folders and the keys of its pages, in reading order."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.path.rstrip("/"))

    @property
    def index_key(self) -> str:
        return self.path + HOME


class MenuPosition(NamedTuple):
    """Where a project's own navigation puts a page or folder. Only those of neighbours can be compared."""

    authority: int
    """The rank of the menu file that says so. Weights in front matter come after every menu file."""
    weight: float


@dataclass
class MenuOrder:
    """The navigation that a project already has. A page is named by its key, and a folder by its path."""

    positions: dict[str, MenuPosition] = field(default_factory=dict)
    titles: dict[str, dict[Language, str]] = field(default_factory=dict)


def build_outline(
    keys: Iterable[str],
    path: str = "",
    list_linked_keys: Callable[[str], list[str]] | None = None,
    order: MenuOrder | None = None,
) -> MenuFolder:
    """Return the pages of the folder at `path` as a tree in reading order.

    The index comes first, then what `order` places, then the pages that the index links to, and then the
    rest by name.
    """
    pages = []
    subfolders: dict[str, list[str]] = {}
    for key in keys:
        name, slash, _ = key[len(path) :].partition("/")
        if slash:
            subfolders.setdefault(f"{path}{name}/", []).append(key)
        else:
            pages.append(key)
    index = path + HOME
    positions = order.positions if order else {}
    linked_keys = []
    if list_linked_keys and path and index in pages:  # the home page's links are no table of contents
        linked_keys = list_linked_keys(index)
    link_positions = {key: position for position, key in enumerate(dict.fromkeys(linked_keys))}

    def rank(name: str) -> tuple[object, ...]:
        link_position = link_positions.get(name, len(link_positions))
        # False sorts before True.
        return name != index, name not in positions, positions.get(name), link_position, _rank_by_name(name)

    items: list[MenuFolder | str] = []
    for name in sorted([*pages, *subfolders], key=rank):
        if name in subfolders:
            items.append(build_outline(subfolders[name], name, list_linked_keys, order))
        else:
            items.append(name)
    return MenuFolder(path, tuple(items))


def find_configured_title(name: str, language: Language, titles: Titles) -> str | None:
    """Return what the settings call a folder or a navigation title."""
    return titles.get(name, {}).get(get_locale(language))


def translate_common_name(name: str, language: Language) -> str | None:
    """Return the title for a name that many projects use, such as `guide`."""
    return load_words(language).sections.get(_normalize(name))


def make_title(name: str) -> str:
    """Turn a name such as `dev-notes` into a title such as "Dev notes"."""
    spaced = re.sub("[-_]", " ", name)
    return spaced.capitalize() if spaced.islower() else spaced


def _normalize(name: str) -> str:
    return re.sub("[_ ]", "-", name.lower())


def _rank_by_name(path: str) -> tuple[int, list[tuple[bool, int, str]]]:
    """Return a sort key: well-known names first or last, numbers by value, and the newest version first."""
    name = _normalize(posixpath.basename(path.rstrip("/")).removesuffix(".md"))
    direction = -1 if _VERSION.match(name) else 1
    parts = []
    for digits, text in _NUMBER_OR_TEXT.findall(name):
        parts.append((bool(text), direction * int(digits or 0), text))  # a number sorts before text
    return _rank_well_known_name(name), parts


def _rank_well_known_name(name: str) -> int:
    """Return a negative rank for a name that comes first, a positive one for one that comes last, or 0."""
    if name.startswith("what-is-"):
        name = "introduction"
    elif name.startswith("-"):  # `_notes.md` is not meant to be prominent
        name = "changelog"
    if name in _FIRST_NAMES:
        return _FIRST_NAMES.index(name) - len(_FIRST_NAMES)
    if name in _LAST_NAMES:
        return _LAST_NAMES.index(name) + 1
    return 0
