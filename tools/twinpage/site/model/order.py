"""Read the order and the titles that a project has already given its pages, for another site generator.

They come from menu files, such as `SUMMARY.md` or `_meta.json`, and from weights in front matter. The first
statement about a page wins, so the files are read from the most to the least authoritative.
"""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from twinpage.generators import menu_reader
from twinpage.generators.profile import MenuItem
from twinpage.language import Language
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.keys import HOME, is_index, split_language
from twinpage.site.model.navigation import MenuOrder, MenuPosition
from twinpage.site.model.site import Site

_WEIGHT_NAMES = ("weight", "sidebar_position", "nav_order", "sidebar.order", "order")
_NUMBER = lazy_regex(r"-?[0-9]+(?:\.[0-9]+)?")


class _MenuTarget(NamedTuple):
    """The page or folder that an item of a menu leads to."""

    name: str
    """A page's key, or a folder's path."""
    language: Language


class _MenuLevel(NamedTuple):
    """The items of a menu file, or of one section in it."""

    items: Sequence[MenuItem]
    folder: str
    """The items name their pages from here."""
    title: str = ""
    open_files: tuple[str, ...] = ()
    """The files that led to this menu. Entering one of them again would never end."""


def find_order(site: Site, warn: Callable[[str], None]) -> MenuOrder:
    """Return the order and the titles that the project's own navigation gives its pages.

    A menu file outranks weights, and one of the usual source language outranks its translations.
    """

    def rank(path: str) -> tuple[bool, int, str]:
        is_translation = split_language(path, site.languages).language not in (site.source_language, None)
        return is_translation, path.count("/"), path

    order = MenuOrder()
    paths = sorted(filter(site.is_in_docs, site.project.tree.paths), key=rank)
    authority_of_weights = len(paths)
    for authority, path in enumerate(paths):
        try:
            if read_menu := menu_reader(posixpath.basename(path)):
                items = read_menu(_read_text(site, path))
                folder = posixpath.dirname(path)
                _add_menu(order, site, folder, items, authority)
                _add_folder_weight(order, site, folder, items, authority_of_weights)
        except (ValueError, RecursionError) as error:
            warn(f"{path} does not count for the navigation, as it is not valid: {error}")
    _add_front_matter_weights(order, site, authority_of_weights)
    return order


def _read_text(site: Site, path: str) -> str:
    if path in site.files:
        document = site.read_document(path)
        return document.text if document else ""
    try:
        return site.project.text(path)
    except Unreadable as error:
        raise ValueError(f"it {error.message}") from None


def _add_menu(order: MenuOrder, site: Site, folder: str, items: Sequence[MenuItem], authority: int) -> None:
    """Place the pages that a menu lists. A folder stands where its first page does."""
    names = [target.name for target in _walk_menu(order, site, _MenuLevel(items, folder))]
    # The menu says nothing about the place of the folder that holds all of it.
    shared_folder = _find_shared_folder(names)
    for weight, name in enumerate(names):
        if name == shared_folder:
            continue
        folders = [parent for parent in _list_folders(name) if len(parent) > len(shared_folder)]
        for placed_name in (*folders, name):
            order.positions.setdefault(placed_name, MenuPosition(authority, weight))


def _walk_menu(order: MenuOrder, site: Site, menu: _MenuLevel) -> list[_MenuTarget]:
    """Return the pages and folders that a menu leads to, in order, and add their titles to `order`.

    An item that leads to neither is a section, such as "Guides", and its members take its place.
    """
    targets = []
    for item in menu.items:
        path = _resolve_name(site, menu.folder, item.name) if item.name else ""
        target = _find_target(site, path) if path else None
        submenu = _open_submenu(site, menu, item, path)
        if target:
            _add_title(order, target, submenu.title)
            _walk_menu(order, site, submenu)  # only for the titles of its members
            targets.append(target)
        else:
            members = _walk_menu(order, site, submenu)
            if submenu.title and (section_folder := _find_section_folder(site, members)):
                _add_title(order, section_folder, submenu.title)
            targets += members
    return targets


def _open_submenu(site: Site, menu: _MenuLevel, item: MenuItem, path: str) -> _MenuLevel:
    """Return the title and the members of an item, which names `path`.

    The site shows no reStructuredText, so an item that names such a file stands for what that file lists.
    """
    rst_file = path.removesuffix(".rst") + ".rst"
    can_enter = rst_file in site.project.tree.paths and rst_file not in menu.open_files
    read_menu = menu_reader(posixpath.basename(rst_file)) if can_enter else None
    if read_menu is None:
        return menu._replace(items=item.members, title=item.title)
    heading, *members = read_menu(_read_text(site, rst_file))
    return _MenuLevel(
        items=members,
        folder=posixpath.dirname(rst_file),
        title=item.title or heading.title,
        open_files=(*menu.open_files, rst_file),
    )


def _add_title(order: MenuOrder, target: _MenuTarget, title: str) -> None:
    if title:
        order.titles.setdefault(target.name, {}).setdefault(target.language, title)


def _resolve_name(site: Site, folder: str, name: str) -> str:
    """Return the path that an item names. A leading `/` starts at the top of its generator's pages."""
    if name.startswith("/") and (roots := site.project.pages.generator_of(f"{folder}/_").roots):
        folder = roots[0]
    return posixpath.normpath(f"{folder}/{name}".lstrip("/"))


def _find_target(site: Site, path: str) -> _MenuTarget | None:
    for file in (path, f"{path}.md", f"{path}.mdx"):
        if file in site.files:
            page, language = site.files[file]
            return _MenuTarget(page.key, language)
    # A Sphinx section is often a folder with an `index.rst`.
    folder = re.sub(r"/index(?:\.rst)?$", "", path)
    key_prefix = site.make_key_prefix(folder)
    if not any(key.startswith(key_prefix) for key in site.pages):
        return None
    named_language = split_language(f"{folder}/", site.languages).language
    return _MenuTarget(key_prefix, named_language or site.source_language)


def _find_section_folder(site: Site, members: Sequence[_MenuTarget]) -> _MenuTarget | None:
    """Return the folder that a section of a menu stands for, so that it can take the section's title.

    That is the deepest one which holds most of the section's members, if they make up half of its pages.
    """
    names = [member.name for member in members]
    folders: set[str] = set()
    for name in names:
        folders.update(_list_folders(name))
    for folder in sorted(folders, key=len, reverse=True):
        members_in_folder = sum(name.startswith(folder) for name in names)
        pages_in_folder = sum(key.startswith(folder) and "/" not in key[len(folder) :] for key in site.pages)
        if 2 * members_in_folder > len(names) and 2 * members_in_folder >= pages_in_folder:
            return _MenuTarget(folder, members[0].language)
    return None


def _add_folder_weight(
    order: MenuOrder, site: Site, folder: str, items: Sequence[MenuItem], authority: int
) -> None:
    """Place the folder of a file that gives it a weight, as Docusaurus's `_category_.json` does."""
    for item in items:
        if item.weight is not None and (target := _find_target(site, folder)):
            order.positions.setdefault(target.name, MenuPosition(authority, item.weight))


def _add_front_matter_weights(order: MenuOrder, site: Site, authority: int) -> None:
    """Place each page that has a weight. That of an index places its folder."""
    for key, page in site.pages.items():
        name = key.removesuffix(HOME) if is_index(key) else key
        for path in page.files.values():
            weight = site.read_front_matter(path, *_WEIGHT_NAMES)
            if _NUMBER.fullmatch(weight):
                order.positions.setdefault(name, MenuPosition(authority, float(weight)))
                break


def _list_folders(name: str) -> list[str]:
    """Return the folders on the way to a page or folder: `a/` and `a/b/` for `a/b/c.md`."""
    return [name[: slash.end()] for slash in re.finditer("/", name)]


def _find_shared_folder(names: Sequence[str]) -> str:
    shared = posixpath.commonprefix(names)
    return shared[: shared.rfind("/") + 1]
