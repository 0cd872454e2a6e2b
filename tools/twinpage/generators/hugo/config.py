"""Read the settings of a Hugo site, which may be spread over several files."""

import posixpath
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from twinpage.generators.settings import GeneratorSettings, as_list, as_string, as_table
from twinpage.language import tagged_language

SETTINGS_FORMATS = ("toml", "yaml", "yml", "json")
MAIN_FILE_NAMES = ("hugo", "config")


class HugoConfig:
    """The settings of one site. Keys and language tags are in lower case, since Hugo ignores case."""

    def __init__(self, settings: GeneratorSettings) -> None:
        self._settings = settings

    @cached_property
    def table(self) -> Mapping[str, Any]:
        """The top-level settings of all the files together."""
        merged: dict[str, Any] = {}
        for path in self._settings.paths:
            name, _, ending = posixpath.basename(path).partition(".")
            table = _lower_keys(self._settings.read_table(path)) if ending in SETTINGS_FORMATS else {}
            if name in MAIN_FILE_NAMES:
                merged |= table
            else:  # `languages.toml` holds the table `languages`, with or without its heading.
                merged[name] = table.get(name, table)
        return merged

    @cached_property
    def languages(self) -> Mapping[str, Mapping[str, Any]]:
        """The settings of each language that is listed, by its tag."""
        languages = _lower_keys(as_table(self.table.get("languages")))
        return {tag: _lower_keys(as_table(table)) for tag, table in languages.items()}

    @property
    def stated_default_language(self) -> str:
        """The default language, or "" if the settings leave it to Hugo."""
        return as_string(self.table.get("defaultcontentlanguage")).lower()

    @property
    def default_language(self) -> str:
        return self.stated_default_language or "en"

    @cached_property
    def content_mounts(self) -> list[Mapping[str, Any]]:
        """The entries of `module.mounts` that make a `source` folder appear in `content/`."""
        mounts = map(as_table, as_list(as_table(self.table.get("module")).get("mounts")))
        return [mount for mount in mounts if as_string(mount.get("target")).startswith("content")]

    def is_language(self, word: str) -> bool:
        """Tell whether a word names one of the site's languages. A new one may not be listed yet."""
        return word.lower() in self.languages or tagged_language(word) is not None


def _lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}
