"""Docusaurus."""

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
    joined,
)
from twinpage.generators.settings import items, string, table
from twinpage.runtime.regex import lazy_regex

PLUGIN_FOLDER = lazy_regex(
    r"docusaurus-plugin-content-(?:docs(?:-([^/]+))?/([^/]+)|(blog|pages)(?:-([^/]+))?)/"
)
"""Where a language's folder keeps the translations of one plugin's pages."""

_TRANSLATED_DOC = lazy_regex(r"i18n/([^/]+)/docusaurus-plugin-content-docs/current/(.*)")
_NUMBER_PREFIX = lazy_regex(r"(?<![^/])(?![0-9]+[-_.][0-9])[0-9]+ *[-_.]+ *(?=[^-_.\s/])")


class Docusaurus(Generator):
    """Addresses are known for the one docs plugin of a site that keeps no older versions."""

    name = "docusaurus"
    title = "Docusaurus"
    settings_files = tuple(f"docusaurus.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts"))
    moving_keys = ("slug", "id")

    def inputs(self) -> Sequence[str]:
        return [*self.settings.paths, f"{self.settings.folder}versions.json"]

    @cached_property
    def _options(self) -> Mapping[str, Any]:
        """Those of the docs plugin in the preset. The theme has a `docs` key too."""
        found = [table(each) for each in self.settings.script.values("docs")]
        return next((each for each in found if each.keys() & {"path", "routeBasePath", "sidebarPath"}), {})

    @cached_property
    def _docs(self) -> str:
        return self.settings.below(self._options.get("path"), "docs")

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return self._docs, *map(self.settings.below, ("i18n", "versioned_docs", "blog", "src/pages"))

    def is_page(self, path: str, text: str) -> bool:
        return not is_underscored(path.removeprefix(self.settings.folder))

    @property
    def default_language(self) -> str:
        return string(self.settings.script.value("defaultLocale"))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        tags = tuple(map(string, items(table(self.settings.script.value("i18n")).get("locales"))))
        return tags if all(tags) else ()

    @cached_property
    def _route(self) -> str | None:
        """Where the docs are served, without a final `/`."""
        route = self._options.get("routeBasePath", "docs")
        has_versions = bool(self.settings.read(self.inputs()[-1])) or "versions" in self._options
        is_plain = isinstance(route, str) and "numberPrefixParser" not in self._options
        return f"/{route.strip('/')}".rstrip("/") if is_plain and self._options and not has_versions else None

    @property
    def knows_addresses(self) -> bool:
        return self._route is not None and not re.search(
            r"(?i)redirects|plugin-content-docs", self.settings.text
        )

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.below("static"),)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        locale, name = self._split(path)
        if self._route is None or not is_page_file(name) or is_underscored(name):
            return []
        folder, stem = posixpath.split(f"/{name}".rpartition(".")[0])
        is_index = stem.lower() in ("index", "readme", posixpath.basename(folder).lower())
        folder = _NUMBER_PREFIX.sub("", folder).rstrip("/")
        last = matter.get("slug") or ("" if is_index else matter.get("id") or _NUMBER_PREFIX.sub("", stem))
        return [self._prefix(locale) + self._route + joined(f"{folder}/", last)]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """A Markdown file is looked for beside the page, and then from the top of each language's docs."""
        if not link.startswith("/") and "." in posixpath.basename(link):
            yield joined(page, link)
        locale, own = self._split(page)
        if not (is_page_file(link) and own):
            return
        names = [joined(f"/{own}", link)[1:], *([] if link.startswith(".") else [link.lstrip("/")])]
        yield from (page.removesuffix(own) + name for name in names)
        yield from (self._docs + name for name in names if locale)
        yield self.settings.folder + link.lstrip("/")

    def addresses_for(self, page: str, address: str, link: str) -> Iterator[str]:
        """Each language is a site of its own, whose root comes before a link. A host may add a final `/`."""
        if not link.startswith("/"):
            yield from (joined(address, link), joined(f"{address.rstrip('/')}/", link))
            return
        base = string(self.settings.script.value("baseUrl")).rstrip("/")
        link = link.removeprefix(base) if link.startswith(f"{base}/") else link
        prefix = self._prefix(self._split(page)[0])
        yield link if link.startswith(f"{prefix}/") else prefix + link

    def outputs_for(self, address: str) -> Iterator[str]:
        bare = address.removesuffix(".html").rstrip("/")
        return iter((address, bare, f"{bare}/"))

    def fallback_for(self, address: str) -> str | None:
        locale, _, rest = address[1:].partition("/")
        return f"/{rest}" if locale in self._translations else None

    @cached_property
    def _translations(self) -> set[str]:
        folder = self.settings.below("i18n")
        below = (path.removeprefix(folder) for path in self.settings.files.paths if path.startswith(folder))
        return {*self.languages, *(path.partition("/")[0] for path in below)}

    def _prefix(self, locale: str) -> str:
        return "" if locale in ("", self.default_language) else f"/{locale}"

    def _split(self, path: str) -> tuple[str, str]:
        """A doc's locale, if it is a translation, and its name among the docs. Other files have no name."""
        if found := _TRANSLATED_DOC.fullmatch(path.removeprefix(self.settings.folder)):
            return found[1], found[2]
        return "", path.removeprefix(self._docs) if path.startswith(self._docs) else ""

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        return _category if name == "_category_.json" else None


def untranslated_folder(plugin: re.Match[str]) -> str:
    """Return where a site keeps the originals of the pages in a `PLUGIN_FOLDER`."""
    instance, version, kind, other_instance = plugin.groups("")
    if kind:
        return other_instance or ("blog" if kind == "blog" else "src/pages")
    if version == "current":
        return instance or "docs"
    return f"{instance}_versioned_docs/{version}".removeprefix("_")


def _category(text: str) -> list[MenuItem]:
    """A folder's own title and weight."""
    keys = table(json.loads(text))
    position = keys.get("position")
    weight = float(position) if isinstance(position, int | float) else None
    return [MenuItem(str(keys.get("label") or ""), ".", weight=weight)]
