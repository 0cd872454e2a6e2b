"""The plugin mkdocs-static-i18n, which keeps a translation as `guide.zh.md` or as `zh/guide.md`.

A *name* here is a path below the docs folder.
"""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twinpage.generators.settings import as_flag, as_list, as_string, as_table
from twinpage.language import tagged_language


@dataclass(frozen=True)
class StaticI18n:
    """The plugin's options. They are empty for a site that does not use it."""

    options: Mapping[str, Any]

    @cached_property
    def default_locale(self) -> str:
        for locale, options in self._locales.items():
            if as_flag(options.get("default")):
                return locale
        return as_string(self.options.get("default_language"))

    @property
    def built_locales(self) -> tuple[str, ...]:
        """The languages that are published, the default one first."""
        if not self._locales:
            return ()
        locales = [self.default_locale]
        for locale, options in self._locales.items():
            if locale != self.default_locale and as_flag(options.get("build"), default=True):
                locales.append(locale)
        return tuple(locales)

    @property
    def falls_back(self) -> bool:
        """Whether the default language's page is shown where a translation is missing."""
        return as_flag(self.options.get("fallback_to_default"), default=True)

    def is_locale(self, word: str) -> bool:
        """Tell whether a word names one of the site's languages. A new one may not be listed yet."""
        if not self._locales:
            return False
        return word in self._locales or tagged_language(word) is not None

    def split_locale(self, name: str) -> tuple[str, str]:
        """Return the locale in a name, or "" if it has none, and the name without it."""
        if self._has_folders:
            locale, _, rest = name.partition("/")
        else:
            tagged_stem, ending = posixpath.splitext(name)
            stem, suffix = posixpath.splitext(tagged_stem)
            locale = suffix.removeprefix(".")
            rest = stem + ending
        return (locale, rest) if rest and self.is_locale(locale) else ("", name)

    def names_for(self, page: str, linked: str) -> Iterator[str]:
        """Yield the names that are tried for a link from `page` to the name `linked`."""
        page_locale, _ = self.split_locale(page)
        page_locale = page_locale or self.default_locale
        link_locale, plain_name = self.split_locale(linked)
        # The plugin picks the reader's language, even for a link into the default language's folder.
        is_in_usual_folder = self._has_folders and link_locale in (page_locale, self.default_locale)
        if self._locales and (not link_locale or is_in_usual_folder):
            yield self._add_locale(plain_name, page_locale)
            yield self._add_locale(plain_name, self.default_locale)
        yield linked
        if self._has_folders:
            yield plain_name

    @cached_property
    def _locales(self) -> Mapping[str, Mapping[str, Any]]:
        """The options of each language that is listed."""
        languages = self.options.get("languages")
        if isinstance(languages, dict):  # Before its version 1, the plugin had a table.
            return {locale: as_table(options) for locale, options in languages.items()}
        entries = map(as_table, as_list(languages))
        return {as_string(entry.get("locale")): entry for entry in entries}

    @property
    def _has_folders(self) -> bool:
        return self.options.get("docs_structure") == "folder"

    def _add_locale(self, name: str, locale: str) -> str:
        stem, ending = posixpath.splitext(name)
        return f"{locale}/{name}" if self._has_folders else f"{stem}.{locale}{ending}"
