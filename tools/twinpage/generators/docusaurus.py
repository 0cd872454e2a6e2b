"""The profile of Docusaurus, which keeps translations below `i18n/LOCALE/`, in a folder for each plugin."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from twinpage.generators.profile import (
    Generator,
    Matter,
    MenuItem,
    MenuReader,
    is_page_file,
    is_underscored,
    join_link,
)
from twinpage.generators.settings import as_list, as_string, as_table
from twinpage.runtime.regex import lazy_regex

PLUGIN_FOLDER = lazy_regex(
    r"""(?x)
    docusaurus-plugin-content-
    (?: docs (?: - (?P<docs_id>[^/]+) )? / (?P<version>[^/]+)    # docs/current/, docs-api/version-1.0/
      | (?P<kind>blog|pages) (?: - (?P<id>[^/]+) )?              # blog/, pages-extra/
    ) /
    """
)
"""Where a language's folder keeps the translations of one plugin's pages."""

_TRANSLATED_DOC = lazy_regex(
    r"""(?x)
    i18n/ (?P<locale>[^/]+) /docusaurus-plugin-content-docs/current/ (?P<name>.*)
    """
)
_NUMBER_PREFIX = lazy_regex(
    r"""(?x)
    (?<![^/])                                  # at the start of a name
    (?! [0-9]+ [-_.] [0-9] )                   # not a date or a version: 2024-01-intro, 1.2-notes
    [0-9]+ [ ]* [-_.]+ [ ]* (?=[^-_.\s/])      # 01-intro
    """
)


class Docusaurus(Generator):
    """A Docusaurus site. Addresses are known for the one docs plugin of a site with no older versions."""

    name = "docusaurus"
    title = "Docusaurus"
    settings_files = tuple(f"docusaurus.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts"))
    moving_keys = ("slug", "id")

    def inputs(self) -> Sequence[str]:
        """Return the settings, and the list of older versions."""
        return [*self.settings.paths, self._versions_file]

    @property
    def _versions_file(self) -> str:
        return f"{self.settings.folder}versions.json"

    @cached_property
    def _docs_options(self) -> Mapping[str, Any]:
        """The options of the docs plugin in the preset. The theme has a `docs` key too."""
        for options in map(as_table, self.settings.script.values("docs")):
            if options.keys() & {"path", "routeBasePath", "sidebarPath"}:
                return options
        return {}

    @cached_property
    def _docs_folder(self) -> str:
        return self.settings.resolve_folder(self._docs_options.get("path"), "docs")

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return self._docs_folder, *map(
            self.settings.resolve_folder, ("i18n", "versioned_docs", "blog", "src/pages")
        )

    def is_page(self, path: str, text: str) -> bool:
        """Leave out the files and folders whose name starts with `_`."""
        return not is_underscored(path.removeprefix(self.settings.folder))

    @property
    def default_language(self) -> str:
        return as_string(self.settings.script.value("defaultLocale"))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        i18n = as_table(self.settings.script.value("i18n"))
        tags = tuple(as_string(locale) for locale in as_list(i18n.get("locales")))
        return tags if all(tags) else ()

    @cached_property
    def _docs_address(self) -> str | None:
        """Where the docs are served, without a final `/`. None if the settings do not plainly say."""
        options = self._docs_options
        route = options.get("routeBasePath", "docs")
        if not options or not isinstance(route, str) or "numberPrefixParser" in options:
            return None
        if "versions" in options or self.settings.read(self._versions_file):
            return None
        return f"/{route.strip('/')}".rstrip("/")

    @property
    def knows_addresses(self) -> bool:
        has_more_addresses = re.search(r"(?i)redirects|plugin-content-docs", self.settings.text)
        return self._docs_address is not None and not has_more_addresses

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.resolve_folder("static"),)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return a doc's address: its path without number prefixes, or what its `slug` or `id` says."""
        locale, name = self._split_locale(path)
        if self._docs_address is None or not is_page_file(name) or is_underscored(name):
            return []
        folder, stem = posixpath.split(f"/{name}".rpartition(".")[0])
        if matter.get("slug"):
            slug = matter["slug"]
        elif stem.lower() in ("index", "readme", posixpath.basename(folder).lower()):
            slug = ""  # It is served as its folder.
        else:
            slug = matter.get("id") or _NUMBER_PREFIX.sub("", stem)
        folder = _NUMBER_PREFIX.sub("", folder).rstrip("/")
        return [self._prefix(locale) + self._docs_address + join_link(f"{folder}/", slug)]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Look for a file beside the page. Look for a doc also from the top of the docs, and of the site."""
        if not link.startswith("/") and "." in posixpath.basename(link):
            yield join_link(page, link)
        locale, page_name = self._split_locale(page)
        if not (is_page_file(link) and page_name):
            return
        names = [join_link(f"/{page_name}", link)[1:]]
        if not link.startswith("."):
            names.append(link.lstrip("/"))
        own_docs_folder = page.removesuffix(page_name)
        yield from (own_docs_folder + name for name in names)
        if locale:
            yield from (self._docs_folder + name for name in names)
        yield self.settings.folder + link.lstrip("/")

    def addresses_for(self, page: str, address: str, link: str) -> Iterator[str]:
        """Put the page's language before a link from the root, since each language is a site of its own."""
        if not link.startswith("/"):
            yield join_link(address, link)
            yield join_link(f"{address.rstrip('/')}/", link)  # A host may add a final `/`.
            return
        base = as_string(self.settings.script.value("baseUrl")).rstrip("/")
        if link.startswith(f"{base}/"):
            link = link.removeprefix(base)
        locale, _ = self._split_locale(page)
        prefix = self._prefix(locale)
        yield link if link.startswith(f"{prefix}/") else prefix + link

    def outputs_for(self, address: str) -> Iterator[str]:
        """Yield the address, and then the same without `.html`, with and without a final `/`."""
        bare = address.removesuffix(".html").rstrip("/")
        return iter((address, bare, f"{bare}/"))

    def fallback_for(self, address: str) -> str | None:
        """Return the address of the same page in the default language."""
        locale, _, rest = address[1:].partition("/")
        return f"/{rest}" if locale in self._locales else None

    @cached_property
    def _locales(self) -> set[str]:
        """The languages that are listed, and those that only have a folder in `i18n/` so far."""
        folder = self.settings.resolve_folder("i18n")
        locales = set(self.languages)
        for path in self.settings.files.paths:
            if path.startswith(folder):
                locales.add(path.removeprefix(folder).partition("/")[0])
        return locales

    def _prefix(self, locale: str) -> str:
        return "" if locale in ("", self.default_language) else f"/{locale}"

    def _split_locale(self, path: str) -> tuple[str, str]:
        """Return a doc's locale, if it is a translation, and its name. A file that is no doc has neither."""
        if translated := _TRANSLATED_DOC.fullmatch(path.removeprefix(self.settings.folder)):
            return translated["locale"], translated["name"]
        if path.startswith(self._docs_folder):
            return "", path.removeprefix(self._docs_folder)
        return "", ""

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return the reader of `_category_.json`, which gives a folder its title and its place."""
        return _read_category if name == "_category_.json" else None


def untranslated_folder(plugin: re.Match[str]) -> str:
    """Return where a site keeps the originals of the pages in a `PLUGIN_FOLDER`."""
    if plugin["kind"] == "blog":
        return plugin["id"] or "blog"
    if plugin["kind"] == "pages":
        return plugin["id"] or "src/pages"
    if plugin["version"] == "current":
        return plugin["docs_id"] or "docs"
    prefix = f"{plugin['docs_id']}_" if plugin["docs_id"] else ""
    return f"{prefix}versioned_docs/{plugin['version']}"


def _read_category(text: str) -> list[MenuItem]:
    keys = as_table(json.loads(text))
    position = keys.get("position")
    weight = float(position) if isinstance(position, int | float) else None
    return [MenuItem(str(keys.get("label") or ""), ".", weight=weight)]
