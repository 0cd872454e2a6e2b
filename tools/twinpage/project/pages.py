"""The index of pages and anchors that links, translation and the site share."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from twinpage.errors import Unreadable
from twinpage.language import Language
from twinpage.markdown.blocks import Document
from twinpage.project.encodings import Encodings, encoding_of
from twinpage.project.pairs import Page, Pair, pages_by_path
from twinpage.project.patterns import is_markdown
from twinpage.project.tree import Tree
from twinpage.store.own_files import folders_of

PEERS = "\0peers "
"""In `consulted`, begins a name that stands for all the pairs of two languages."""
_KEPT_DOCUMENTS = 64


class ParsedFile(NamedTuple):
    data: bytes
    document: Document


class PageIndex:
    """Answers questions about any path, reading and parsing a page only when it is asked for."""

    def __init__(self, tree: Tree, pairs: Iterable[Pair], encodings: Encodings | None = None) -> None:
        self._tree = tree
        self._encodings = encodings or {}
        self._pairs = list(pairs)
        self._pages = pages_by_path(self._pairs)
        self._peers: dict[str, list[Pair]] = {}
        self._anchors: dict[str, frozenset[str] | None] = {}
        self.consulted: dict[str, bool] = {}
        """The paths asked about, and whether their content mattered: what a cached answer depends on."""
        self.load = lru_cache(_KEPT_DOCUMENTS)(self._load)

    def exists(self, path: str) -> bool:
        """Whether `path` is a file or a folder."""
        return self.is_file(path) or path in self._tree.folders

    def is_file(self, path: str) -> bool:
        self.consulted.setdefault(path, False)
        return path in self._tree.paths

    def has_below(self, path: str) -> bool:
        """Whether `path` is a folder of some file, or of a page that is yet to be written."""
        return path in self._tree.folders or path in self._page_folders

    def dependencies(self) -> dict[str, bool]:
        """`consulted` in short. A link has many guesses, and a missing folder stands for all those in it."""
        short: dict[str, bool] = {}
        for path, was_read in self.consulted.items():
            while not was_read and (folder := path.rpartition("/")[0]) and not self.has_below(folder):
                path = folder
            short[path] = was_read or short.get(path, False)
        return short

    def page_of(self, path: str) -> Page | None:
        self.consulted.setdefault(path, False)
        return self._pages.get(path)

    def pairs_of(self, path: str) -> list[Pair]:
        """The pairs that hold this file: one for a translation, and one for each language for a source."""
        page = self.page_of(path)
        return [pair for pair in page.pairs if path in (pair.source, pair.target)] if page else []

    def source_of(self, path: str) -> str:
        """The same for every version of a page. A file that is in no pair is its own source."""
        page = self.page_of(path)
        return page.source if page else path

    def language_of(self, path: str) -> Language | None:
        page = self.page_of(path)
        return page.languages[path] if page else None

    def twin(self, path: str, language: Language) -> str | None:
        """The version in `language` of the page that holds `path`. That file may not exist."""
        page = self.page_of(path)
        return page.version(language) if page else None

    def peers(self, pair: Pair, read: bool = False) -> list[Pair]:
        """The pairs of the same two languages that have both files. `read` says that their text matters."""
        name = f"{PEERS}{pair.source_language.code} {pair.target_language.code}"
        self.consulted[name] = read or self.consulted.get(name, False)
        return self.peers_named(name)

    def peers_named(self, name: str) -> list[Pair]:
        if name not in self._peers:
            codes, paths = name.removeprefix(PEERS).split(), self._tree.paths
            alike = (pair for pair in self._pairs if [each.code for each in pair.languages] == codes)
            self._peers[name] = [pair for pair in alike if pair.source in paths and pair.target in paths]
        return self._peers[name]

    def data(self, path: str) -> bytes:
        """The bytes of a file, or none if it cannot be read."""
        try:
            return self._tree.read(path) or b""
        except Unreadable:
            return b""

    def document(self, path: str) -> Document | None:
        """The parsed page, or None when it is absent, unreadable or not Markdown."""
        self.consulted[path] = True
        try:
            page = self.load(path) if is_markdown(path) else None
        except Unreadable:
            return None
        return page.document if page else None

    def anchors(self, path: str) -> frozenset[str] | None:
        self.consulted[path] = True
        if path not in self._anchors:
            document = self.document(path)
            self._anchors[path] = document.anchors if document else None
        return self._anchors[path]

    def declares(self, path: str, anchor: str) -> bool:
        """Whether a page that is not parsed yet gives a heading this id in so many words, as `{#id}`."""
        if path in self._anchors or not is_markdown(path):
            return False
        self.consulted[path] = True
        data, name = self.data(path), anchor.encode(errors="replace")
        for end in (b"}", b" }"):
            if (found := data.find(b"#" + name + end)) >= 0:
                # A heading in a fence is an example.
                is_heading = data.startswith(b"#", data.rfind(b"\n", 0, found) + 1)
                return is_heading and data.count(b"```", 0, found) % 2 == 0
        return False

    def _load(self, path: str) -> ParsedFile | None:
        """The page, or None when it is absent. Raises Unreadable."""
        from twinpage.markdown.parser import parse

        data = self._tree.read(path) if path in self._tree.paths else None
        if data is None:
            return None
        document = parse(data, path, encoding_of(path, self._encodings))
        self._anchors[path] = document.anchors
        return ParsedFile(data, document)

    @cached_property
    def _page_folders(self) -> set[str]:
        return folders_of(self._pages)
