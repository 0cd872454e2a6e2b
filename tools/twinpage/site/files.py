"""Give MkDocs the files and the navigation of one language. Nothing moves on disk."""

import posixpath
import re
from html import escape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from twinpage.errors import Unreadable
from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.markdown.encoding import decode
from twinpage.site.navigation import Folder, Titles, as_nav, localize, outline, readable, title_of
from twinpage.site.paths import HOME, Entry, key_of, untagged
from twinpage.site.site import STATUS, Site
from twinpage.site.words import WORDS


class PageFile(File):
    """A page under its real name, so that every warning names a real file, at its address in the site."""

    def __init__(self, site: Site, entry: Entry, reader: Language, found: File | None, config: MkDocsConfig):
        path = entry.file_for(reader)
        super().__init__(
            posixpath.relpath(path, site.docs) if path else entry.key,
            config.docs_dir if path else None,
            config.site_dir,
            config.use_directory_urls,
            dest_uri=site.addresses.output(entry.key, reader),
            inclusion=found.inclusion if found else InclusionLevel.NOT_IN_NAV,
        )
        self.entry = entry
        self.is_draft = self.inclusion is InclusionLevel.DRAFT
        self.is_listed = not found or found.inclusion.value > InclusionLevel.NOT_IN_NAV.value
        self.name = posixpath.basename(entry.key).removesuffix(".md")
        self.text = ""
        """The file as it was read."""
        if found and found.abs_src_path:  # another plugin may have made it
            self.abs_src_path = found.abs_src_path
        elif found or not path:
            self.content_bytes = found.content_bytes if found else b""

    def is_documentation_page(self) -> bool:
        return True  # also for `.mdx`, which MkDocs would copy as it is

    @property
    def content_string(self) -> str:
        """In any encoding that twinpage reads. The site reports a file that is in none."""
        try:
            self.text = decode(self.content_bytes)[0]
        except Unreadable:
            self.text = self.content_bytes.decode(errors="replace").replace("\0", "")
        # Without the blank line, MkDocs takes an opening such as "Note: …" for metadata, and drops it.
        return self.text if self.text.startswith("---") else f"\n{self.text}"

    @content_string.setter
    def content_string(self, value: str) -> None:
        self.content_bytes = value.encode()


class Menu:
    """The navigation of one language."""

    def __init__(self, site: Site, reader: Language, pages: dict[str, PageFile], titles: Titles) -> None:
        self._site, self._reader, self._pages, self._titles = site, reader, pages, titles
        self._keys = [key for key, file in pages.items() if file.is_listed]

    def folder(self, path: str) -> Folder:
        return outline((key for key in self._keys if key.startswith(path)), path, self._site.listed_in)

    def title(self, folder: Folder) -> str:
        return (
            title_of(folder.name, self._reader, self._titles)
            or self._site.heading(f"{folder.path}index.md", self._reader)
            or readable(folder.name)
        )

    def nav(self, given: Any) -> list[Any]:
        """The `nav` setting: the user's if they gave one, and always with the status page."""
        if given is None:
            nav = self._expand("")
            home = self._pages[HOME].src_uri
            return [{WORDS[self._reader].home: item} if item == home else item for item in nav]
        nav = localize(given, self._heading, self._target)
        return nav if STATUS in str(nav) else [*nav, self._pages[STATUS].src_uri]

    def _expand(self, path: str) -> list[Any]:
        return as_nav(self.folder(path), self.title, lambda key: self._pages[key].src_uri)

    def _key(self, target: str) -> str | None:
        """The page that a `nav` entry names, by the path of either language's file or by its key."""
        path = posixpath.normpath(f"{self._site.docs}/{target}")
        if path in self._site.by_path:
            return self._site.by_path[path][0].key
        return target if target in self._pages else None

    def _target(self, target: str) -> Any:
        if key := self._key(target):
            return self._pages[key].src_uri
        index = key_of(untagged(f"{self._site.docs}/{target}index.md")[0], self._site.docs)
        return (target.endswith("/") and self._expand(index.removesuffix("index.md"))) or target

    def _heading(self, title: str, target: Any) -> str | None:
        if known := title_of(title, self._reader, self._titles):
            return escape(known)
        key = self._key(target) if isinstance(target, str) else None
        written_in = CHINESE if re.search(CHINESE.script, title) else ENGLISH
        has_own = key and written_in is not self._reader and self._reader in self._pages[key].entry.files
        return None if has_own and title not in self._titles else title
