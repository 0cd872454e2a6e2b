"""The order and the titles that a project has already given its pages, for another site generator."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from twinpage.generators import menu_reader
from twinpage.generators.profile import MenuItem
from twinpage.language import Language
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.navigation import MenuOrder
from twinpage.site.model.paths import HOME, untagged
from twinpage.site.model.site import Site

_WEIGHTS = ("weight", "sidebar_position", "nav_order", "sidebar.order", "order")
_NUMBER = lazy_regex(r"-?[0-9]+(?:\.[0-9]+)?")


class _MenuPlace(NamedTuple):
    name: str
    """A page's key, or a folder's path."""
    language: Language


def find_order(site: Site, warn: Callable[[str], None]) -> MenuOrder:
    """A menu file outranks weights, and one of the usual source language outranks its translations."""
    order, source = MenuOrder(), site.source

    def rank(path: str) -> tuple[bool, int, str]:
        return untagged(path, site.languages)[1] not in (source, None), path.count("/"), path

    paths = sorted(filter(site.in_docs, site.project.tree.paths), key=rank)
    for number, path in enumerate(paths):
        try:
            if read := menu_reader(posixpath.basename(path)):
                items = read(_text(site, path))
                _add_menu(order, site, path, items, number)
                _add_weights(order, site, path, items, len(paths))
        except (ValueError, RecursionError) as error:
            warn(f"{path} does not count for the navigation, as it is not valid: {error}")
    for key, entry in site.entries.items():
        weights = (site.setting(path, *_WEIGHTS) for path in entry.files.values())
        if weight := next(filter(_NUMBER.fullmatch, weights), None):
            order.places.setdefault(
                key.removesuffix(HOME) if _is_index(key) else key, (len(paths), float(weight))
            )
    return order


def _text(site: Site, path: str) -> str:
    if path in site.by_path:
        return document.text if (document := site.document(path)) else ""
    try:
        return site.project.text(path)
    except Unreadable as error:
        raise ValueError(f"it {error.message}") from None


def _add_menu(order: MenuOrder, site: Site, path: str, items: Sequence[MenuItem], number: int) -> None:
    names = [place.name for place in _places(order, site, posixpath.dirname(path), items)]
    top = _shared_folder(names)
    for position, name in enumerate(names):
        # A folder stands where its first page does.
        folders = (name[: slash.end()] for slash in re.finditer("/", name) if slash.end() > len(top))
        for each in (*folders, name) if name != top else ():
            order.places.setdefault(each, (number, position))


def _places(
    order: MenuOrder, site: Site, folder: str, items: Sequence[MenuItem], within: tuple[str, ...] = ()
) -> Iterator[_MenuPlace]:
    """What the items name, in order. Their titles go into `order`. `within` are the files being read."""
    for item in items:
        path = _path(site, folder, item.name) if item.name else ""
        own, inner = _find(site, path) if path else None, folder
        # The site shows no reStructuredText, so an entry that names such a file stands for what that lists.
        file = path.removesuffix(".rst") + ".rst"
        is_menu = file in site.project.tree.paths and file not in within
        if is_menu and (read := menu_reader(posixpath.basename(file))):
            heading, *members = read(_text(site, file))
            item, inner = MenuItem(item.title or heading.title, "", members), posixpath.dirname(file)
        if item.title and own:
            order.titles.setdefault(own.name, {}).setdefault(own.language, item.title)
        places = list(_places(order, site, inner, item.members, (*within, file) if is_menu else within))
        if item.title and not own and (section := _section(site, places)):
            order.titles.setdefault(section.name, {}).setdefault(section.language, item.title)
        yield from [own] if own else places


def _path(site: Site, folder: str, name: str) -> str:
    """A name with a leading `/` starts at the top of its own generator's pages."""
    roots = site.project.pages.generator_of(f"{folder}/_").roots if name.startswith("/") else ()
    return posixpath.normpath(f"{roots[0] if roots else folder}/{name}".lstrip("/"))


def _find(site: Site, path: str) -> _MenuPlace | None:
    if file := next(filter(site.by_path.__contains__, (path, f"{path}.md", f"{path}.mdx")), None):
        entry, language = site.by_path[file]
        return _MenuPlace(entry.key, language)
    # A Sphinx section is often a folder with an `index.rst`.
    path = re.sub(r"/index(?:\.rst)?$", "", path)
    folder = site.folder_at(path)
    if not any(key.startswith(folder) for key in site.entries):
        return None
    return _MenuPlace(folder, untagged(f"{path}/", site.languages)[1] or site.source)


def _section(site: Site, members: Sequence[_MenuPlace]) -> _MenuPlace | None:
    """The folder that a section stands for: each holds most of the other's pages."""
    names = [member.name for member in members]
    folders = {name[: slash.end()] for name in names for slash in re.finditer("/", name)}
    for folder in sorted(folders, key=len, reverse=True):
        listed = sum(name.startswith(folder) for name in names)
        direct = sum(key.startswith(folder) and "/" not in key[len(folder) :] for key in site.entries)
        if 2 * listed > len(names) and 2 * listed >= direct:
            return _MenuPlace(folder, members[0].language)
    return None


def _add_weights(order: MenuOrder, site: Site, path: str, items: Sequence[MenuItem], number: int) -> None:
    for item in items:
        if item.weight is not None and (place := _find(site, posixpath.dirname(path))):
            order.places.setdefault(place.name, (number, item.weight))


def _shared_folder(names: Sequence[str]) -> str:
    shared = posixpath.commonprefix(names)
    return shared[: shared.rfind("/") + 1]


def _is_index(key: str) -> bool:
    return posixpath.basename(key) == HOME
