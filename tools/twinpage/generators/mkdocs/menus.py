"""Read the `nav` of an MkDocs site."""

import posixpath

from twinpage.generators.profile import MenuItem
from twinpage.generators.settings import as_list, as_table, read_yaml


def read_site_menu(text: str) -> list[MenuItem]:
    """Read the menu in `mkdocs.yml`."""
    keys = as_table(read_yaml(text))
    return _read_nav(keys.get("nav"), folder=str(keys.get("docs_dir", "docs")))


def read_folder_menu(text: str) -> list[MenuItem]:
    """Read a folder's title and menu, as the plugins awesome-pages and awesome-nav keep them."""
    keys = as_table(read_yaml(text))
    folder = MenuItem(str(keys.get("title", "")), ".")
    return [folder, *_read_nav(keys.get("nav"), folder="")]


def _read_nav(nav: object, folder: str) -> list[MenuItem]:
    """Read a list whose entries are `a.md`, `Title: a.md`, or a title with a list of its own."""
    menu = []
    for entry in as_list(nav):
        titled = entry if isinstance(entry, dict) else {"": entry}
        for title, value in titled.items():
            name = posixpath.join(folder, value) if isinstance(value, str) else ""
            menu.append(MenuItem(title, name, _read_nav(value, folder)))
    return menu
