"""The `nav` setting of one language: made from the folders, or from the user's own list."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from twinpage.language import Language
from twinpage.site.mkdocs.files import PageFile
from twinpage.site.model.keys import HOME, STATUS
from twinpage.site.model.navigation import (
    MenuFolder,
    MenuOrder,
    Titles,
    build_outline,
    find_configured_title,
    make_title,
    translate_common_name,
)
from twinpage.site.model.site import Site
from twinpage.site.model.words import load_words


@dataclass
class Menu:
    """The navigation of one edition. In `nav`, an item is a file or `{title: file or list of items}`."""

    site: Site
    reader: Language
    files: dict[str, PageFile]
    """By the key of their page."""
    titles: Titles
    order: MenuOrder

    def build_nav(self, user_nav: Any) -> list[Any]:
        """Return the `nav` setting: the user's if they gave one, and always with the status page."""
        if user_nav is None:
            nav = self._list_items(self.build_folder(""))
            home_file = self.files[HOME].src_uri
            if home_file in nav:
                nav[nav.index(home_file)] = {load_words(self.reader).home: home_file}
            return nav
        nav = self._localize(user_nav)
        if STATUS not in str(nav):
            nav.append(self.files[STATUS].src_uri)
        return nav

    def build_folder(self, key_prefix: str) -> MenuFolder:
        """Return the pages whose keys start with this, as a tree in reading order."""
        keys = [key for key in self._listed_keys if key.startswith(key_prefix)]
        return build_outline(keys, key_prefix, self.site.list_linked_keys, self.order)

    def choose_folder_title(self, folder: MenuFolder) -> str:
        """Return a folder's title in the reader's language if possible, and else as the original has it."""
        reader = self.reader
        original = self.site.source_language
        menu_titles = self.order.titles.get(folder.index_key, {}) | self.order.titles.get(folder.path, {})
        return (
            find_configured_title(folder.name, reader, self.titles)
            or menu_titles.get(reader)
            or self.site.read_title(folder.index_key, reader)
            or translate_common_name(folder.name, reader)
            or menu_titles.get(original)
            or self.site.read_title(folder.index_key, original)
            or make_title(folder.name)
        )

    def translate_key(self, key: str) -> str:
        """Return what the reader's language calls a page and its folders, as far as that is known."""
        titles = [self._translate_name(name) for name in key.removesuffix(".md").split("/")]
        return " / ".join(filter(None, titles))

    @cached_property
    def _listed_keys(self) -> list[str]:
        keys = [key for key, file in self.files.items() if file.is_in_menu]
        return [key for key in keys if not self.site.is_language_switch(key)]

    def _translate_name(self, name: str) -> str | None:
        configured_title = find_configured_title(name, self.reader, self.titles)
        return configured_title or translate_common_name(name, self.reader)

    def _list_items(self, folder: MenuFolder) -> list[Any]:
        items = []
        for item in folder.items:
            if isinstance(item, str):
                items.append(self._build_page_item(item))
            else:
                items.append({escape(self.choose_folder_title(item)): self._list_items(item)})
        return items

    def _build_page_item(self, key: str) -> Any:
        file = self.files[key]
        title = self.order.titles.get(key, {}).get(self.reader)
        is_at_top = "/" not in key
        if not title and is_at_top and self.reader not in file.site_page.files:  # such as the changelog
            title = translate_common_name(file.name, self.reader)
        if title and file.name != "index":
            return {escape(title): file.src_uri}
        return file.src_uri

    def _localize(self, user_nav: Any) -> list[Any]:
        """Return the user's `nav` with this language's titles and files."""
        user_items = user_nav if isinstance(user_nav, list) else [user_nav]
        items: list[Any] = []
        for item in user_items:
            if isinstance(item, dict):
                items += [self._localize_titled_item(str(title), value) for title, value in item.items()]
            elif isinstance(item, str):
                target = self._localize_target(item)
                items += target if isinstance(target, list) else [target]
        return items

    def _localize_titled_item(self, title: str, value: Any) -> Any:
        target = self._localize_target(value) if isinstance(value, str) else self._localize(value)
        if translated_title := self._translate_name(title):
            return {escape(translated_title): target}
        key = self._find_key(value) if isinstance(value, str) else None
        page_is_translated = key and self.reader in self.files[key].site_page.files
        if page_is_translated and title not in self.titles and self._guess_language(title) is not self.reader:
            return target  # the page's own title is in the right language
        return {title: target}

    def _localize_target(self, target: str) -> Any:
        """Return the reader's file for a page, and the items of a folder. A web address stays as it is."""
        if key := self._find_key(target):
            return self.files[key].src_uri
        if target.endswith("/"):
            key_prefix = self.site.make_key_prefix(f"{self.site.docs_folder}/{target}")
            if items := self._list_items(self.build_folder(key_prefix)):
                return items
        return target

    def _find_key(self, target: str) -> str | None:
        """Return the page that an item names, by the path of any language's file or by its key."""
        path = posixpath.normpath(f"{self.site.docs_folder}/{target}")
        if path in self.site.files:
            return self.site.files[path].page.key
        return target if target in self.files else None

    def _guess_language(self, title: str) -> Language:
        """Go by the script, Latin last. Of several languages in one script, take the first."""
        for language in sorted(self.site.languages, key=lambda language: language.latin):
            if re.search(language.letter_pattern, title):
                return language
        return self.reader
