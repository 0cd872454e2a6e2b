"""Turn the links that work on the forge into links that work on the site."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from twinpage.generators.ids import PageIds
from twinpage.language import Language, language_of
from twinpage.links.generated import is_left_to_generator
from twinpage.links.relative import LinkTarget, is_rooted, resolve
from twinpage.links.resolver import locate
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.addresses import make_relative
from twinpage.site.model.keys import HOME, split_language
from twinpage.site.model.site import Site

COPIES_FOLDER = "assets/repository"
"""Where the site keeps the images that pages take from outside the docs folder."""

_MEDIA_ENDING = lazy_regex(
    r"""
    \.(?: png | jpe?g | gif | svg | webp | avif | ico | bmp     # pictures
        | mp4 | webm | mov | mp3 | ogg | wav                    # video and sound
    )$
    """,
    re.IGNORECASE | re.VERBOSE,
)


class LinkProblem(NamedTuple):
    """What the build says about a broken link."""

    setting: str
    """The key under MkDocs's `validation.links` that sets the message's level."""
    message: str


class _FragmentLink(NamedTuple):
    """A link to a part of a page, which can be checked only once every page is rendered."""

    url: str
    anchor: str
    files: tuple[str, ...]
    """The files that may hold the anchor."""


@dataclass
class PageLinks:
    """Rewrites the links of one file for one reader, and notes what they need and what they miss."""

    site: Site
    path: str
    reader: Language
    copies: dict[str, bytes] = field(default_factory=dict)
    """The embedded files from outside the docs folder, which the site must copy."""
    _missing: list[tuple[str, str]] = field(default_factory=list)
    """Each link that leads to no file, and the path that it names."""
    _fragment_links: list[_FragmentLink] = field(default_factory=list)

    def rewrite(self, url: str, is_embedded: bool) -> str | None:
        """Return a link's address on the site, or None if it leads to nothing that the site can show."""
        target = self._find_target(url)
        if edition_url := self._rewrite_language_folder_link(url):
            return edition_url
        if target is None:  # another site's, or left to the host
            return url
        path_part, hash_sign, fragment = url.partition("#")
        if not path_part:
            if not target.fragment:
                return url
            return f"#{self._translate_anchor(url, target.fragment, self.path, self.path)}"
        if target.path in self.site.files:
            return self._rewrite_page_link(url, target)
        address = self._rewrite_file_link(url, target, is_embedded)
        return None if address is None else address + hash_sign + fragment

    def find_title(self, url: str) -> str | None:
        """Return the title of the page that a link leads to, as this reader gets it."""
        target = self._find_target(url)
        if target is None or target.path not in self.site.files:
            return None
        page = self.site.files[target.path].page
        return self.site.read_title(page.key, page.choose_language(self.reader))

    def find_problems(self, ids: Mapping[str, Set[str]]) -> Iterator[LinkProblem]:
        """Yield a problem for each broken link that was rewritten. `ids` has each rendered file's ids."""
        for url, path in self._missing:
            _, ending = posixpath.splitext(path)
            names_a_file = ending and not is_left_to_generator(self.site.project.pages, self.path, url)
            setting = "not_found" if names_a_file else "unrecognized_links"
            yield LinkProblem(setting, f"{self.path} links to '{unquote(url)}', but {path} does not exist")
        for url, anchor, files in self._fragment_links:
            if anchor != "top" and all(file in ids and anchor not in ids[file] for file in files):
                reason = f"{files[0]} has no anchor '#{anchor}'"
                yield LinkProblem("anchors", f"{self.path} links to '{unquote(url)}', but {reason}")

    def _find_target(self, url: str) -> LinkTarget | None:
        pages = self.site.project.pages
        as_written = resolve(self.path, url)
        located = locate(pages, self.path, url)
        if located and located.path in self.site.files:
            return located
        # Off the site a folder stays a folder, as the forge shows its README anyway.
        if as_written and (pages.exists(as_written.path) or as_written.path in self.site.published):
            return as_written
        return located or as_written or self._find_static_file(url)

    def _find_static_file(self, url: str) -> LinkTarget | None:
        """Look in the `public` and `static` folders, which generators serve from the top of the site."""
        if not is_rooted(url) or url == "/":
            return None
        for folder in ("public", "static"):
            if target := locate(self.site.project.pages, self.path, f"/{folder}{url}"):
                return target
        return None

    def _rewrite_language_folder_link(self, url: str) -> str | None:
        """Return the nearest index in a language if the link leads to that language's folder."""
        site = self.site
        pages = site.project.pages
        target = resolve(self.path, url)
        if target is None and is_rooted(url):
            target = locate(pages, self.path, url)
        if target is None or target.fragment or not site.is_in_docs(target.path):
            return None
        folder = target.path
        if is_rooted(url) and target.path in site.files:  # `/zh/` was located as its index page
            folder = posixpath.dirname(target.path)
        language = language_of(posixpath.basename(unquote(url).rstrip("/")), site.languages)
        if not language or pages.is_file(folder) or not pages.exists(folder):
            return None
        parts = site.make_key_prefix(folder).split("/")
        indexes = ["/".join([*parts[:depth], HOME]) for depth in reversed(range(len(parts)))]
        nearest = next(key for key in indexes if key in site.pages)
        return self._make_relative(site.addresses.get_url(nearest, language))

    def _rewrite_page_link(self, url: str, target: LinkTarget) -> str:
        page, named_language = self.site.files[target.path]
        edition = named_language if self._asks_for_language(target.path) else self.reader
        address = self._make_relative(self.site.addresses.get_url(page.key, edition))
        if not target.fragment:
            return address
        shown_file = page.choose_file(edition) or target.path
        return f"{address}#{self._translate_anchor(url, target.fragment, target.path, shown_file)}"

    def _rewrite_file_link(self, url: str, target: LinkTarget, is_embedded: bool) -> str | None:
        """Return the address, without a fragment, for a link that names no page's file."""
        site = self.site
        path = target.path
        if path in site.published:
            return self._make_relative(quote(path.removeprefix(f"{site.docs_folder}/")))
        is_file = site.project.pages.is_file(path)
        if is_file and is_embedded and _MEDIA_ENDING.search(path) and self._try_to_copy(path):
            return self._make_relative(quote(f"{COPIES_FOLDER}/{path}"))
        exists = site.project.pages.exists(path)
        if exists and site.repository:
            return site.repository.make_link("file" if is_file else "folder", path)
        # A folder that has no index of its own, or static-i18n's way of naming a page without its language.
        page_path = path if path.endswith(".md") else f"{path}/index.md"
        if site.is_in_docs(page_path) and (page := site.pages.get(site.make_key(page_path))):
            shown_file = page.choose_file(self.reader)
            if shown_file and target.fragment:
                self._fragment_links.append(_FragmentLink(url, target.fragment, (shown_file,)))
            return self._make_relative(site.addresses.get_url(page.key, self.reader))
        if not exists:
            self._missing.append((url, path))
        return None

    def _try_to_copy(self, path: str) -> bool:
        with suppress(Unreadable):  # such as a symbolic link out of the repository
            self.copies[path] = self.site.project.tree.read(path) or b""
        return path in self.copies

    def _translate_anchor(self, url: str, anchor: str, named_file: str, shown_file: str) -> str:
        """Return the id in the file that the reader gets for an anchor of the file that the link names."""
        site = self.site
        document = site.read_document(named_file)
        if document and anchor not in document.anchors:  # it may be spelt for the project's own generator
            ids = PageIds(site.project.pages.generator_of(named_file), document.outline)
            anchor = ids.anchor_for(anchor) or anchor
        self._fragment_links.append(_FragmentLink(url, anchor, (named_file, shown_file)))
        if shown_file == named_file:
            return anchor
        page, named_language = site.files[named_file]
        return site.map_anchors(page, named_language, site.files[shown_file].language).get(anchor, anchor)

    def _asks_for_language(self, path: str) -> bool:
        """Return whether a link to this file means its very language. If not, readers stay in their own."""
        page, language = self.site.files[path]
        own_page, own_language = self.site.files[self.path]
        if len(page.files) < 2:
            return False
        if page is own_page:
            return True
        links_to_several_versions = len(self._linked_files.intersection(page.files.values())) > 1
        if links_to_several_versions:
            return True
        path_names_language = split_language(path, self.site.languages).language is not None
        return path_names_language and language is not own_language

    @cached_property
    def _linked_files(self) -> set[str]:
        return set(self.site.list_linked_page_files(self.path))

    def _make_relative(self, url: str) -> str:
        own_key = self.site.files[self.path].page.key
        return make_relative(url, self.site.addresses.get_url(own_key, self.reader))
