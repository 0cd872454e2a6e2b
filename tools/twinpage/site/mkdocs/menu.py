"""The `nav` setting of one language: made from the folders, or from the user's own list."""

import posixpath
import re
from html import escape
from typing import Any

from twinpage.language import Language
from twinpage.site.mkdocs.files import PageFile
from twinpage.site.model.navigation import (
    MenuFolder,
    MenuOrder,
    Titles,
    given_title,
    outline,
    readable,
    usual_title,
)
from twinpage.site.model.paths import HOME
from twinpage.site.model.site import STATUS, Site
from twinpage.site.model.words import words_for


class Menu:
    def __init__(
        self, site: Site, reader: Language, pages: dict[str, PageFile], titles: Titles, order: MenuOrder
    ) -> None:
        self._order = order
        self._site, self._reader, self._pages, self._titles = site, reader, pages, titles
        self._keys = [key for key, file in pages.items() if file.is_listed and not site.is_switch(key)]

    def folder(self, path: str) -> MenuFolder:
        return outline(
            (key for key in self._keys if key.startswith(path)), path, self._site.listed_in, self._order
        )

    def title(self, folder: MenuFolder) -> str:
        """In the reader's language if at all possible, and else as the original has it."""
        index, reader = f"{folder.path}{HOME}", self._reader
        original = self._site.source
        titles = self._order.titles.get(index, {}) | self._order.titles.get(folder.path, {})
        return (
            given_title(folder.name, reader, self._titles)
            or titles.get(reader)
            or self._site.heading(index, reader)
            or usual_title(folder.name, reader)
            or titles.get(original)
            or self._site.heading(index, original)
            or readable(folder.name)
        )

    def other_names(self, key: str) -> str:
        """What the reader's language calls an untranslated page and its folders, such as the changelog."""
        names = key.removesuffix(".md").split("/")
        titles = (
            given_title(name, self._reader, self._titles) or usual_title(name, self._reader) for name in names
        )
        return " / ".join(filter(None, titles))

    def nav(self, given: Any) -> list[Any]:
        """The `nav` setting: the user's if they gave one, and always with the status page."""
        if given is None:
            nav = self._items(self.folder(""))
            home = self._pages[HOME].src_uri
            return [{words_for(self._reader).home: item} if item == home else item for item in nav]
        nav = self._localized(given)
        return nav if STATUS in str(nav) else [*nav, self._pages[STATUS].src_uri]

    def _items(self, folder: MenuFolder) -> list[Any]:
        return [
            self._page(item) if isinstance(item, str) else {escape(self.title(item)): self._items(item)}
            for item in folder.items
        ]

    def _page(self, key: str) -> Any:
        file = self._pages[key]
        title = self._order.titles.get(key, {}).get(self._reader)
        if self._reader not in file.entry.files and "/" not in key:
            title = title or usual_title(file.name, self._reader)
        return {escape(title): file.src_uri} if title and file.name != "index" else file.src_uri

    def _localized(self, nav: Any) -> list[Any]:
        """The user's `nav` with this language's titles and files. A folder becomes a list of its pages."""
        items: list[Any] = []
        for item in nav if isinstance(nav, list) else [nav]:
            if isinstance(item, dict):
                for name, value in item.items():
                    below = self._target(value) if isinstance(value, str) else self._localized(value)
                    heading = self._heading(str(name), value)
                    items.append(below if heading is None else {heading: below})
            elif isinstance(item, str):
                found = self._target(item)
                items += found if isinstance(found, list) else [found]
        return items

    def _key(self, target: str) -> str | None:
        """The page that a `nav` entry names, by the path of either language's file or by its key."""
        path = posixpath.normpath(f"{self._site.docs}/{target}")
        if path in self._site.by_path:
            return self._site.by_path[path][0].key
        return target if target in self._pages else None

    def _target(self, target: str) -> Any:
        if key := self._key(target):
            return self._pages[key].src_uri
        folder = self._site.folder_at(f"{self._site.docs}/{target}")
        return (target.endswith("/") and self._items(self.folder(folder))) or target

    def _heading(self, title: str, target: Any) -> str | None:
        """The title to show, or None to let the page use its own."""
        if known := given_title(title, self._reader, self._titles) or usual_title(title, self._reader):
            return escape(known)
        key = self._key(target) if isinstance(target, str) else None
        # Of several languages in one script, a title is taken to be in the first.
        ordered = sorted(self._site.languages, key=lambda language: language.latin)
        written_in = next((each for each in ordered if re.search(each.script, title)), self._reader)
        has_own = key and written_in is not self._reader and self._reader in self._pages[key].entry.files
        return None if has_own and title not in self._titles else title
