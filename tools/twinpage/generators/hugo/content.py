"""Find where a Hugo site keeps the pages of each language.

Each of these files is the Chinese page with the *name* `guide/a.md`:

    content/guide/a.zh.md    with no setting
    content/zh/guide/a.md    with `contentDir = "content/zh"` under `[languages.zh]`
    docs-zh/guide/a.md       with the mount `{source = "docs-zh", target = "content", lang = "zh"}`
"""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from twinpage.generators.hugo.config import HugoConfig
from twinpage.generators.settings import GeneratorSettings, as_string


class HugoContent:
    """The content folders of one site. It turns a path into a language and a name, and back."""

    def __init__(self, settings: GeneratorSettings, config: HugoConfig) -> None:
        self._settings = settings
        self._config = config

    @property
    def folders(self) -> tuple[str, ...]:
        """Every folder that may hold pages."""
        return (self._main_folder, *self._language_folders.values(), self._settings.resolve_folder("content"))

    @cached_property
    def falls_back(self) -> bool:
        """Whether the default language's pages are mounted again, to fill the gaps of the others."""
        default_folder = self.folder_of(self._config.default_language)
        return sum(folder.startswith(default_folder) for folder in self._mounted_folders) > 1

    def folder_of(self, language: str) -> str:
        """Return the folder that holds a language's pages, or would if it had any."""
        if language in self._language_folders:
            return self._language_folders[language]
        if self._separates_languages:
            return self._settings.resolve_folder(f"content/{language}")
        return self._main_folder

    def paths_of(self, name: str, language: str) -> Iterator[str]:
        """Yield the files that may hold a name in one language: `a.zh.md`, and perhaps plain `a.md`."""
        stem, ending = posixpath.splitext(self.folder_of(language) + name)
        yield f"{stem}.{language}{ending}"
        if self._separates_languages or language == self._config.default_language:
            yield stem + ending

    def split_language(self, path: str) -> tuple[str, str]:
        """Return a file's language and its name. A tag in the file's name wins over its folder."""
        language, name = self._split_folder(path)
        tagged_stem, ending = posixpath.splitext(name)
        stem, suffix = posixpath.splitext(tagged_stem)
        tag = suffix.removeprefix(".")
        if self._config.is_language(tag):
            return tag.lower(), stem + ending
        return language, name

    def _split_folder(self, path: str) -> tuple[str, str]:
        """Return the language of the folder that holds a file, and the file's path in that folder.

        The settings decide, unless the file is in the folder of a language that they do not have yet. With
        `contentDir = "content/zh"` for Chinese, and English in `content/`:

            content/zh/a.md       zh, a.md
            content/guide/a.md    en, guide/a.md
            content/ja/a.md       ja, a.md          although the settings make it the English `ja/a.md`
        """
        owner = self._find_owner(path)
        language = self._config.default_language if owner is None else owner
        name = path.removeprefix(self.folder_of(language))

        first_folder, _, rest = path.removeprefix(self._settings.resolve_folder("content")).partition("/")
        if not (rest and self._config.is_language(first_folder)):
            return language, name
        # The folder is named like a language. Two things can show that it does not stand for that language.
        is_set_for_owner = owner is not None and not name.startswith(first_folder)
        site_uses_tags = not self._separates_languages and path.startswith(self._main_folder)
        if is_set_for_owner or site_uses_tags:
            return language, name
        return first_folder.lower(), rest

    def _find_owner(self, path: str) -> str | None:
        """Return the language whose folder holds a file. Of several, the one with the innermost folder."""
        folders = self._language_folders
        owners = [language for language, folder in folders.items() if path.startswith(folder)]
        return max(owners, key=lambda language: (len(folders[language]), language), default=None)

    @cached_property
    def _main_folder(self) -> str:
        """The top-level `contentDir`, which is `content/` unless it is set."""
        return self._settings.resolve_folder(self._config.table.get("contentdir"), "content")

    @cached_property
    def _mounted_folders(self) -> list[str]:
        return [self._settings.resolve_folder(mount.get("source")) for mount in self._config.content_mounts]

    @cached_property
    def _language_folders(self) -> Mapping[str, str]:
        """For each language that the settings give a folder of its own, that folder."""
        config = self._config
        folders = {}
        for mount in reversed(config.content_mounts):  # A language's first mount wins.
            if mount.get("lang") and mount["target"] == "content":
                folders[as_string(mount["lang"])] = self._settings.resolve_folder(mount.get("source"))
        for language, table in config.languages.items():
            if "contentdir" in table:
                folders[language] = self._settings.resolve_folder(table["contentdir"])

        # The main folder is shared by all languages, unless something shows that it is the default one's.
        others_have_content_dirs = bool(folders) and not config.content_mounts
        is_named_for_default = self._main_folder.endswith(f"/{config.default_language}/")
        if others_have_content_dirs or is_named_for_default:
            folders.setdefault(config.default_language, self._main_folder)
        return folders

    @cached_property
    def _separates_languages(self) -> bool:
        """Whether each language has a folder, as opposed to a tag in the names of its files."""
        default_folder = self._settings.resolve_folder(f"content/{self._config.default_language}")
        return bool(self._language_folders) or default_folder in self._mounted_folders
