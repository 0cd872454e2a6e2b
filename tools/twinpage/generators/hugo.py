"""Hugo."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from twinpage.generators.profile import Generator, Matter, base_of, counted_ids, is_page_file, joined, route
from twinpage.generators.settings import flag, items, string, table
from twinpage.language import tagged_language
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_FORMATS = ("toml", "yaml", "yml", "json")
_OWN_KEYS = lazy_regex(r"""(?im)^\W*(?:baseURL|defaultContentLanguage|languageCode|contentDir)["']?\s*[:=]""")
_OTHER_IDS = lazy_regex(
    r"(?i)auto(?:Heading)?IDType\W+(?:github-ascii|blackfriday)|defaultMarkdownHandler\W+b"
)
_OTHER_ADDRESSES = ("permalinks", "uglyurls", "disablepathtolower", "removepathaccents", "staticdir")
_LINK_HOOKS = ("layouts/_markup/render-link.html", "layouts/_default/_markup/render-link.html")
_INDEXES = ("index", "_index")


class Hugo(Generator):
    name = "hugo"
    title = "Hugo"
    settings_files = (
        *(f"{name}.{ending}" for name in ("hugo", "config") for ending in _FORMATS),
        "config/_default/",
    )
    moving_keys = ("slug", "url", "aliases")

    def inputs(self) -> Sequence[str]:
        return [*self.settings.paths, *(self.settings.folder + name for name in _LINK_HOOKS)]

    @cached_property
    def _keys(self) -> Mapping[str, Any]:
        """Hugo ignores the case of keys, and takes `languages.toml` for the table of that name."""
        keys: dict[str, Any] = {}
        for path in self.settings.paths:
            name, _, ending = posixpath.basename(path).partition(".")
            own = _lowered(self.settings.table(path)) if ending in _FORMATS else {}
            keys |= own if name in ("hugo", "config") else {name: own.get(name, own)}
        return keys

    @cached_property
    def _languages(self) -> Mapping[str, Mapping[str, Any]]:
        return {
            tag: _lowered(table(keys)) for tag, keys in _lowered(table(self._keys.get("languages"))).items()
        }

    @cached_property
    def _content(self) -> str:
        return self.settings.below(self._keys.get("contentdir"), "content")

    @cached_property
    def _mounts(self) -> list[Mapping[str, Any]]:
        mounts = map(table, items(table(self._keys.get("module")).get("mounts")))
        return [mount for mount in mounts if string(mount.get("target")).startswith("content")]

    @cached_property
    def _folders(self) -> Mapping[str, str]:
        """For each language that has a content folder of its own, that folder."""
        folders = {
            string(mount.get("lang")): self.settings.below(mount.get("source"))
            for mount in reversed(self._mounts)
            if mount.get("lang") and mount["target"] == "content"
        }
        for tag, keys in self._languages.items():
            if "contentdir" in keys:
                folders[tag] = self.settings.below(keys["contentdir"])
        if (folders and not self._mounts) or self._content.endswith(f"/{self._default}/"):
            folders.setdefault(self._default, self._content)
        return folders

    @cached_property
    def roots(self) -> tuple[str, ...]:
        """Other programs have a `config.toml` too."""
        is_named = any(posixpath.basename(path).startswith("hugo.") for path in self.settings.paths)
        if self.settings.paths and not (is_named or _OWN_KEYS.search(self.settings.text)):
            return ()
        return (self._content, *self._folders.values(), self.settings.below("content"))

    def is_page(self, path: str, text: str) -> bool:
        matter = re.match(r"(?s)(---|\+\+\+)\n.*?\n\1", text)
        return not (
            matter and re.search(r"(?m)^headless *[:=] *true|^ +render *: *(?:never|false)", matter[0])
        )

    @property
    def default_language(self) -> str:
        return string(self._keys.get("defaultcontentlanguage")).lower()

    @property
    def _default(self) -> str:
        return self.default_language or "en"

    @property
    def languages(self) -> tuple[str, ...]:
        off = [string(tag).lower() for tag in items(self._keys.get("disablelanguages"))]
        return tuple(
            tag for tag, keys in self._languages.items() if not (tag in off or flag(keys.get("disabled")))
        )

    @cached_property
    def knows_ids(self) -> bool:
        return not _OTHER_IDS.search(self.settings.text)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        return counted_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Unlike GitHub, it drops combining marks, and with them the vowels of Hindi and Thai."""
        kept = (char for char in words.strip() if char.isalpha() or char.isdecimal() or char in "_- ")
        return "".join(char.lower()[0] for char in kept).replace(" ", "-") or "heading"

    @cached_property
    def _has_link_hook(self) -> bool:
        return any(self.settings.read(self.settings.folder + name) for name in _LINK_HOOKS)

    @cached_property
    def knows_addresses(self) -> bool:
        tables = [self._keys, *self._languages.values()]
        is_moved = any(key in keys for keys in tables for key in _OTHER_ADDRESSES)
        has_many_hosts = any("baseurl" in keys for keys in self._languages.values())
        return bool(self._keys) and not (is_moved or has_many_hosts or self._mounts or self._has_link_hook)

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.below("static"),)

    @cached_property
    def base(self) -> str:
        return "" if flag(self._keys.get("canonifyurls")) else base_of(string(self._keys.get("baseurl")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        language, name = self._split(path)
        prefix = self._prefix(language)
        if not is_page_file(name):
            folder, file = posixpath.split(f"/{name}")
            return [prefix + posixpath.join(_urlized(folder), file)]
        address = route(name, "/", _INDEXES)
        if matter.get("slug") and not posixpath.basename(name).startswith("_index."):
            address = joined(address, f"../{matter['slug']}/")
        address = prefix + _urlized(address)
        if url := matter.get("url"):
            address = _as_page(url if url.startswith("/") else f"{prefix}/{url}")
        aliases = [
            _as_page(joined(address.rstrip("/") or "/", each)) for each in matter.get("aliases", "").split()
        ]
        unprefixed = [address.removeprefix(prefix)] if address == f"/{self._default}/" else []
        return [address, *aliases, *(prefix + each for each in aliases), *unprefixed]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """A multilingual site's link hook looks for a page or a bundle's file in the page's language."""
        if is_html:
            return
        language, own = self._split(page)
        name = joined(f"/{own}", link).strip("/")
        stem, ending = posixpath.splitext(name)
        if ending and not is_page_file(name):
            in_bundle = posixpath.basename(own).rpartition(".")[0] in _INDEXES
            if in_bundle and name.startswith(posixpath.dirname(own)):
                yield from (*self._paths(name, language), *self._paths(name, self._default))
            yield self.settings.below("assets") + link.lstrip("/")
            return
        names = [stem] if link.startswith(("/", ".")) else [stem, link.removesuffix(ending).strip("/")]
        for each in names:
            each = self._split(self._folder(language) + each + ".md")[1].removesuffix(".md")
            files = [f"{each}{rest}".lstrip("/") for rest in (".md", "/_index.md", "/index.md")]
            for tag in (language, self._default) if self._falls_back else (language,):
                yield from (path for file in files for path in self._paths(file, tag))

    def outputs_for(self, address: str) -> Iterator[str]:
        return iter((address, _as_page(address)))

    def fallback_for(self, address: str) -> str | None:
        language, _, rest = address[1:].partition("/")
        if not (self._falls_back and self._is_language(language)) or language == self._default:
            return None
        return f"{self._prefix(self._default)}/{rest}"

    @cached_property
    def _falls_back(self) -> bool:
        """Whether the default language's pages are mounted again, to fill the gaps of the others."""
        sources = [self.settings.below(mount.get("source")) for mount in self._mounts]
        return sum(source.startswith(self._folder(self._default)) for source in sources) > 1

    def _prefix(self, language: str) -> str:
        in_subfolder = flag(self._keys.get("defaultcontentlanguageinsubdir"))
        return f"/{language}" if in_subfolder or language != self._default else ""

    def _folder(self, language: str) -> str:
        if language in self._folders:
            return self._folders[language]
        return self.settings.below(f"content/{language}") if self._is_by_folder else self._content

    @cached_property
    def _is_by_folder(self) -> bool:
        own_folder = self.settings.below(f"content/{self._default}")
        mounted = [self.settings.below(mount.get("source")) for mount in self._mounts]
        return bool(self._folders) or own_folder in mounted

    def _paths(self, name: str, language: str) -> Iterator[str]:
        """The files that may hold a name in one language."""
        stem, ending = posixpath.splitext(self._folder(language) + name)
        yield f"{stem}.{language}{ending}"
        if self._is_by_folder or language == self._default:
            yield stem + ending

    def _split(self, path: str) -> tuple[str, str]:
        """A file's language, and its name in the content folder without that."""
        holding = [(len(folder), tag) for tag, folder in self._folders.items() if path.startswith(folder)]
        language = max(holding)[1] if holding else self._default
        name = path.removeprefix(self._folder(language))
        first, _, rest = path.removeprefix(self.settings.below("content")).partition("/")
        is_by_folder = self._is_by_folder or not path.startswith(self._content)
        if is_by_folder and rest and self._is_language(first) and (not holding or name.startswith(first)):
            language, name = first.lower(), rest
        stem, ending = posixpath.splitext(name)
        stem, tag = posixpath.splitext(stem)
        return (tag[1:].lower(), stem + ending) if self._is_language(tag[1:]) else (language, name)

    def _is_language(self, word: str) -> bool:
        """A language that is being added may not be listed yet."""
        return word.lower() in self._languages or tagged_language(word) is not None


def _lowered(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in keys.items()}


def _urlized(address: str) -> str:
    return address.lower().replace(" ", "-")


def _as_page(address: str) -> str:
    return address if address.endswith(("/", ".html")) else f"{address}/"
