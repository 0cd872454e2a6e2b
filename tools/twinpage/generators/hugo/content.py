"""Find where a Hugo site keeps the pages of each language.

A language is named in the file (`content/a.zh.md`) or has a folder of its own (`content/zh/a.md`). The
settings give such a folder by the language's `contentDir`, or by a *mount*, which puts any folder in the
place of `content/`. A page's *name* is its path in that folder, without the language.
"""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from twinpage.generators.settings import GeneratorSettings, as_list, as_string, as_table
from twinpage.language import tagged_language

SETTINGS_FORMATS = ("toml", "yaml", "yml", "json")
MAIN_FILE_NAMES = ("hugo", "config")


@dataclass(frozen=True)
class HugoContent:
    """The languages and the content folders of one site."""

    settings: GeneratorSettings

    @cached_property
    def keys(self) -> Mapping[str, Any]:
        """The settings, with the top-level keys in lower case, since Hugo ignores their case."""
        keys: dict[str, Any] = {}
        for path in self.settings.paths:
            name, _, ending = posixpath.basename(path).partition(".")
            table = _lower_keys(self.settings.read_table(path)) if ending in SETTINGS_FORMATS else {}
            if name in MAIN_FILE_NAMES:
                keys |= table
            else:  # `languages.toml` holds the table `languages`, with or without its heading.
                keys[name] = table.get(name, table)
        return keys

    @cached_property
    def languages(self) -> Mapping[str, Mapping[str, Any]]:
        """The settings of each language that is listed."""
        languages = _lower_keys(as_table(self.keys.get("languages")))
        return {tag: _lower_keys(as_table(keys)) for tag, keys in languages.items()}

    @property
    def stated_default(self) -> str:
        """The default language, or "" if the settings leave it to Hugo."""
        return as_string(self.keys.get("defaultcontentlanguage")).lower()

    @property
    def default(self) -> str:
        return self.stated_default or "en"

    @cached_property
    def mounts(self) -> list[Mapping[str, Any]]:
        """The mounts that lead into `content`."""
        mounts = map(as_table, as_list(as_table(self.keys.get("module")).get("mounts")))
        return [mount for mount in mounts if as_string(mount.get("target")).startswith("content")]

    @property
    def folders(self) -> tuple[str, ...]:
        """Every folder that may hold pages."""
        return (self._content_folder, *self._own_folders.values(), self.settings.resolve_folder("content"))

    @cached_property
    def falls_back(self) -> bool:
        """Whether the default language's pages are mounted again, to fill the gaps of the others."""
        default_folder = self.folder_of(self.default)
        return sum(folder.startswith(default_folder) for folder in self._mounted_folders) > 1

    def is_language(self, word: str) -> bool:
        """Tell whether a word names one of the site's languages. A new one may not be listed yet."""
        return word.lower() in self.languages or tagged_language(word) is not None

    def folder_of(self, language: str) -> str:
        """Return the folder that holds a language's pages, or would if it had any."""
        if language in self._own_folders:
            return self._own_folders[language]
        if self._has_language_folders:
            return self.settings.resolve_folder(f"content/{language}")
        return self._content_folder

    def paths_of(self, name: str, language: str) -> Iterator[str]:
        """Yield the files that may hold a name in one language."""
        stem, ending = posixpath.splitext(self.folder_of(language) + name)
        yield f"{stem}.{language}{ending}"
        if self._has_language_folders or language == self.default:
            yield stem + ending

    def split_language(self, path: str) -> tuple[str, str]:
        """Return a file's language and its name. A tag in the file's name wins over its folder."""
        language, name = self._split_folder(path)
        tagged_stem, ending = posixpath.splitext(name)
        stem, suffix = posixpath.splitext(tagged_stem)
        tag = suffix.removeprefix(".")
        if self.is_language(tag):
            return tag.lower(), stem + ending
        return language, name

    def _split_folder(self, path: str) -> tuple[str, str]:
        """Return the language of the folder that holds a file, and the file's path in that folder."""
        owners = [tag for tag, folder in self._own_folders.items() if path.startswith(folder)]
        language = max(owners, key=lambda tag: (len(self._own_folders[tag]), tag), default=self.default)
        name = path.removeprefix(self.folder_of(language))

        # `content/ja/` may be the folder of a language that the settings do not have yet.
        top, _, rest = path.removeprefix(self.settings.resolve_folder("content")).partition("/")
        expects_folders = self._has_language_folders or not path.startswith(self._content_folder)
        is_unclaimed = not owners or name.startswith(top)
        if expects_folders and is_unclaimed and rest and self.is_language(top):
            return top.lower(), rest
        return language, name

    @cached_property
    def _content_folder(self) -> str:
        return self.settings.resolve_folder(self.keys.get("contentdir"), "content")

    @cached_property
    def _mounted_folders(self) -> list[str]:
        return [self.settings.resolve_folder(mount.get("source")) for mount in self.mounts]

    @cached_property
    def _own_folders(self) -> Mapping[str, str]:
        """For each language that the settings give a folder of its own, that folder."""
        folders = {}
        for mount in reversed(self.mounts):  # A language's first mount wins.
            if mount.get("lang") and mount["target"] == "content":
                folders[as_string(mount["lang"])] = self.settings.resolve_folder(mount.get("source"))
        for tag, keys in self.languages.items():
            if "contentdir" in keys:
                folders[tag] = self.settings.resolve_folder(keys["contentdir"])
        # The top-level `contentDir` is the default language's, if others have theirs or it is named for it.
        if (folders and not self.mounts) or self._content_folder.endswith(f"/{self.default}/"):
            folders.setdefault(self.default, self._content_folder)
        return folders

    @cached_property
    def _has_language_folders(self) -> bool:
        default_folder = self.settings.resolve_folder(f"content/{self.default}")
        return bool(self._own_folders) or default_folder in self._mounted_folders


def _lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}
