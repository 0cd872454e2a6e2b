"""Turn the links that work on the forge into links that work on the site."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import PurePosixPath
from urllib.parse import quote

from twinpage.errors import Unreadable
from twinpage.language import Language
from twinpage.project.pages import Destination, resolve
from twinpage.site.paths import Entry, key_of, relative, untagged
from twinpage.site.sections import twin_anchors
from twinpage.site.site import Site

COPIES = "assets/repository"
"""Where the site keeps the images that pages take from outside the docs folder."""

_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<name>a|img|source|video|audio)\s[^<>]*>", re.DOTALL | re.IGNORECASE
)
_ADDRESS = re.compile(r"""(?i)\s(href|src|poster|srcset)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_CANDIDATE = re.compile(r"(?:^|(?<=,\s))(?!data:)[^\s,]+")
_MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|mp4|webm|mov|mp3|ogg|wav)$")


@dataclass(frozen=True, slots=True)
class Fragment:
    """A link to a part of a page. Whether that part is there is known once every page is rendered."""

    url: str
    name: str
    files: tuple[str, ...]
    """The file that the link names, and the one that the reader gets."""


@dataclass
class Links:
    """The links of one file as shown to one reader, and what following them brought to light."""

    site: Site
    path: str
    reader: Language
    fragments: list[Fragment] = field(default_factory=list)
    missing: list[tuple[str, str]] = field(default_factory=list)
    """Each link that leads to no file, and the path that it names."""
    copies: dict[str, bytes] = field(default_factory=dict)
    _named: set[str] = field(default_factory=set)
    _anchors: dict[str, dict[str, str]] = field(default_factory=dict)

    def rewrite(self, html: str) -> str:
        _each_address(html, self._note)
        return _each_address(html, self._follow)

    def _note(self, url: str, embedded: bool) -> str:
        if place := self._place(url):
            self._named.add(place.path)
        return url

    def _follow(self, url: str, embedded: bool) -> str | None:
        """The address on the site. None for a file that neither the site nor a repository can show."""
        site, place = self.site, self._place(url)
        if place is None:
            return url
        if not url.partition("#")[0]:
            return f"#{self._fragment(url, self.path, self.path, place.fragment)}" if place.fragment else url
        tail = "".join(url.partition("#")[1:])
        if page := self._page_at(place.path):
            return self._to_page(url, page, place.fragment)
        if place.path in site.published:
            return self._from_here(quote(place.path.removeprefix(f"{site.docs}/"))) + tail
        is_file = place.path in site.project.tree.paths
        if is_file and embedded and _MEDIA.search(place.path) and self._copy(place.path):
            return self._from_here(quote(f"{COPIES}/{place.path}")) + tail
        exists = site.project.pages.exists(place.path)
        if exists and site.repository:
            return site.repository.link("file" if is_file else "folder", place.path) + tail
        # A folder that has no index of its own, or static-i18n's way of naming a page without its language.
        name = place.path if place.path.endswith(".md") else f"{place.path}/index.md"
        if site.in_docs(name) and (entry := site.entries.get(key_of(untagged(name)[0], site.docs))):
            if file := entry.file_for(self.reader):
                self.fragments += [Fragment(url, place.fragment, (file,))] if place.fragment else []
            return self._from_here(site.addresses.url(entry.key, self.reader)) + tail
        if exists:
            return None
        self.missing.append((url, place.path))
        return url

    def _copy(self, path: str) -> bool:
        with suppress(Unreadable):  # such as a symbolic link out of the repository
            self.copies[path] = self.site.project.tree.read(path) or b""
        return path in self.copies

    def _place(self, url: str) -> Destination | None:
        if not url.startswith("/") or url.startswith("//"):
            return resolve(self.path, url)
        # The forge starts such a path at the root, and another site generator at one language's folder.
        # Where nothing is there, it may be meant for the host.
        files = (self.path, *self.site.by_path[self.path][0].files.values())
        tops = (top for file in files for top in reversed(PurePosixPath(file).parents))
        places = (resolve(f"{top}/_", f".{url}") for top in tops)
        return next((place for place in places if place and place.path in self.site.project.tree.paths), None)

    def _page_at(self, path: str) -> str | None:
        names = (path, posixpath.join(path, "index.md"), posixpath.join(path, "README.md"))
        return next((name for name in names if name in self.site.by_path), None)

    def _to_page(self, url: str, path: str, fragment: str) -> str:
        entry, language = self.site.by_path[path]
        reader = language if self._means_language(entry, path, language) else self.reader
        address = self._from_here(self.site.addresses.url(entry.key, reader))
        if not fragment:
            return address
        return f"{address}#{self._fragment(url, path, entry.file_for(reader) or path, fragment)}"

    def _fragment(self, url: str, named: str, shown: str, name: str) -> str:
        """The id in the file `shown` for what the link calls `name` in the file `named`."""
        if name != name.lower():  # GitHub forgives capitals in a link to a heading
            anchors = self.site.project.pages.anchors(named) or ()
            name = name.lower() if name not in anchors and name.lower() in anchors else name
        self.fragments.append(Fragment(url, name, (named, shown)))
        if shown == named:
            return name
        if named not in self._anchors:
            self._anchors[named] = twin_anchors(self.site.passages(*self.site.by_path[named]))
        return self._anchors[named].get(name, name)

    def _means_language(self, entry: Entry, path: str, language: Language) -> bool:
        """Whether a link asks for one language of a page. If not, the reader stays in their own."""
        own_entry, own_language = self.site.by_path[self.path]
        if len(entry.files) < 2:
            return False
        if entry is own_entry or self._named.issuperset(entry.files.values()):
            return True
        return language is not own_language and untagged(path)[1] is not None

    def _from_here(self, url: str) -> str:
        return relative(url, self.site.addresses.url(self.site.by_path[self.path][0].key, self.reader))


def _each_address(html: str, follow: Callable[[str, bool], str | None]) -> str:
    """Replace every address in the tags of `html`. Where `follow` has none, the attribute goes."""

    def attribute(found: re.Match[str]) -> str:
        name, url = found[1].lower(), unescape(found[found.lastindex or 2]).strip()
        if name == "srcset":
            new: str | None = _CANDIDATE.sub(lambda one: follow(one[0], True) or one[0], url)
        else:
            new = follow(url, name != "href")
        return " data-tp-unlinked" if new is None else f' {name}="{escape(new)}"'

    return _TAG.sub(lambda tag: _ADDRESS.sub(attribute, tag[0]) if tag["name"] else tag[0], html)
