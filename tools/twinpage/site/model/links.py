"""Turn the links that work on the forge into links that work on the site."""

import posixpath
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

from twinpage.generators.ids import PageIds
from twinpage.language import Language, language_of
from twinpage.links.generated import is_left_to_generator
from twinpage.links.relative import LinkTarget, is_rooted, resolve
from twinpage.links.resolver import locate
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.paths import HOME, SitePage, relative, untagged
from twinpage.site.model.site import Site

COPIES = "assets/repository"
"""Where the site keeps the images that pages take from outside the docs folder."""

_MEDIA = lazy_regex(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|mp4|webm|mov|mp3|ogg|wav)$")


@dataclass
class PageLinks:
    """The links of one file as shown to one reader, with what they need and what they miss."""

    site: Site
    path: str
    reader: Language
    copies: dict[str, bytes] = field(default_factory=dict)
    _missing: list[tuple[str, str]] = field(default_factory=list)
    """Each link that leads to no file, and the path that it names."""
    _fragments: list[tuple[str, str, tuple[str, ...]]] = field(default_factory=list)
    """Each link to a part of a page, the id that it asks for, and the files that may hold that id."""

    def follow(self, url: str, embedded: bool) -> str | None:
        """The address on the site. None for a link that leads nowhere, or to what the site cannot show."""
        site, place = self.site, self._place(url)
        if edition := self._to_edition(url):
            return edition
        if place is None:
            return url
        if not url.partition("#")[0]:
            return f"#{self._fragment(url, self.path, self.path, place.fragment)}" if place.fragment else url
        tail = "".join(url.partition("#")[1:])
        if place.path in site.by_path:
            return self._to_page(url, *place)
        if place.path in site.published:
            return self._from_here(quote(place.path.removeprefix(f"{site.docs}/"))) + tail
        is_file = site.project.pages.is_file(place.path)
        if is_file and embedded and _MEDIA.search(place.path) and self._copy(place.path):
            return self._from_here(quote(f"{COPIES}/{place.path}")) + tail
        exists = site.project.pages.exists(place.path)
        if exists and site.repository:
            return site.repository.link("file" if is_file else "folder", place.path) + tail
        # A folder that has no index of its own, or static-i18n's way of naming a page without its language.
        name = place.path if place.path.endswith(".md") else f"{place.path}/index.md"
        if site.in_docs(name) and (entry := site.entries.get(site.key_at(name))):
            if file := entry.file_for(self.reader):
                self._fragments += [(url, place.fragment, (file,))] if place.fragment else []
            return self._from_here(site.addresses.url(entry.key, self.reader)) + tail
        if not exists:
            self._missing.append((url, place.path))
        return None

    def title_of(self, url: str) -> str | None:
        """The title of the page that a link leads to, as this reader gets it."""
        place = self._place(url)
        if place is None or place.path not in self.site.by_path:
            return None
        entry = self.site.by_path[place.path][0]
        return self.site.heading(entry.key, entry.written_in(self.reader))

    def problems(self, ids: Mapping[str, Set[str]]) -> Iterator[tuple[str, str]]:
        """The `validation.links` setting and the message for each broken link, given the rendered ids."""
        for url, path in self._missing:
            is_file = posixpath.splitext(path)[1] and not is_left_to_generator(
                self.site.project.pages, self.path, url
            )
            setting = "not_found" if is_file else "unrecognized_links"
            yield setting, f"{self.path} links to '{unquote(url)}', but {path} does not exist"
        for url, name, files in self._fragments:
            if name != "top" and all(file in ids and name not in ids[file] for file in files):
                reason = f"{files[0]} has no anchor '#{name}'"
                yield "anchors", f"{self.path} links to '{unquote(url)}', but {reason}"

    @cached_property
    def _named(self) -> set[str]:
        return set(self.site.linked_pages(self.path))

    def _copy(self, path: str) -> bool:
        with suppress(Unreadable):  # such as a symbolic link out of the repository
            self.copies[path] = self.site.project.tree.read(path) or b""
        return path in self.copies

    def _place(self, url: str) -> LinkTarget | None:
        pages, spelt = self.site.project.pages, resolve(self.path, url)
        found = locate(pages, self.path, url)
        if found and found.path in self.site.by_path:
            return found
        # Off the site a folder stays a folder, as the forge shows its README anyway.
        is_there = spelt and (pages.exists(spelt.path) or spelt.path in self.site.published)
        return spelt if is_there else found or spelt or self._static_file(url)

    def _static_file(self, url: str) -> LinkTarget | None:
        """Generators serve the files of a `public` or `static` folder from the top of the site."""
        names = (f"/{folder}{url}" for folder in ("public", "static") if is_rooted(url) and url != "/")
        return next(filter(None, (locate(self.site.project.pages, self.path, name) for name in names)), None)

    def _to_edition(self, url: str) -> str | None:
        """For a link to a language's folder, the nearest index in that language."""
        site = self.site
        place = resolve(self.path, url) or (
            locate(site.project.pages, self.path, url) if is_rooted(url) else None
        )
        if place is None or place.fragment or not site.in_docs(place.path):
            return None
        folder = (
            posixpath.dirname(place.path) if is_rooted(url) and place.path in site.by_path else place.path
        )
        language = language_of(posixpath.basename(unquote(url).rstrip("/")), site.languages)
        if not language or site.project.pages.is_file(folder) or not site.project.pages.exists(folder):
            return None
        parts = site.folder_at(folder).split("/")
        keys = ("/".join([*parts[:depth], HOME]) for depth in reversed(range(len(parts))))
        return self._from_here(site.addresses.url(next(key for key in keys if key in site.entries), language))

    def _to_page(self, url: str, path: str, fragment: str) -> str:
        entry, language = self.site.by_path[path]
        reader = language if self._means_language(entry, path, language) else self.reader
        address = self._from_here(self.site.addresses.url(entry.key, reader))
        shown = entry.file_for(reader) or path
        return f"{address}#{self._fragment(url, path, shown, fragment)}" if fragment else address

    def _fragment(self, url: str, named: str, shown: str, name: str) -> str:
        """The id in the file `shown` for what the link calls `name` in the file `named`."""
        document = self.site.document(named)
        if document and name not in document.anchors:  # it may be spelt for the project's own generator
            ids = PageIds(self.site.project.pages.generator_of(named), document.outline)
            name = ids.anchor_for(name) or name
        self._fragments.append((url, name, (named, shown)))
        if shown == named:
            return name
        entry, language = self.site.by_path[named]
        return self.site.translated_anchors(entry, language, self.site.by_path[shown][1]).get(name, name)

    def _means_language(self, entry: SitePage, path: str, language: Language) -> bool:
        """Whether a link asks for one language of a page. If not, the reader stays in their own."""
        own_entry, own_language = self.site.by_path[self.path]
        if len(entry.files) < 2:
            return False
        if entry is own_entry or len(self._named.intersection(entry.files.values())) > 1:
            return True
        return language is not own_language and untagged(path, self.site.languages)[1] is not None

    def _from_here(self, url: str) -> str:
        return relative(url, self.site.addresses.url(self.site.by_path[self.path][0].key, self.reader))
