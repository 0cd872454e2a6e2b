"""The index of pages and anchors that links, translation and the site share."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.tree import Tree

_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")
_KEPT_DOCUMENTS = 64


class Destination(NamedTuple):
    path: str
    """Relative to the root. It starts with `..` when the link leaves the repository."""
    fragment: str


class Page(NamedTuple):
    data: bytes
    document: Document


@lru_cache(1024)  # each link rule asks again
def resolve(page: str, url: str) -> Destination | None:
    """Where a relative link on `page` leads. None for a link with a scheme, a host or a leading `/`."""
    if _NOT_RELATIVE.match(url):
        return None
    address, _, fragment = url.partition("#")
    path = unquote(address.partition("?")[0])
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
    return Destination(path, unquote(fragment))


class PageIndex:
    """Answers questions about any path, reading and parsing a page only when it is asked for."""

    def __init__(self, tree: Tree, pairs: Iterable[Pair]) -> None:
        self._tree = tree
        self._pairs = {path: pair for pair in pairs for path in (pair.source, pair.target)}
        self._anchors: dict[str, frozenset[str] | None] = {}
        self.consulted: dict[str, bool] = {}
        """The paths asked about, and whether their content mattered: what a cached answer depends on."""
        self.load = lru_cache(_KEPT_DOCUMENTS)(self._load)

    def exists(self, path: str) -> bool:
        """Whether `path` is a file or a folder."""
        self.consulted.setdefault(path, False)
        return path in self._tree.paths or path in self._folders

    def pair_of(self, path: str) -> Pair | None:
        self.consulted.setdefault(path, False)
        return self._pairs.get(path)

    def twin(self, path: str) -> str | None:
        """The other path of the pair that holds `path`. That file may not exist."""
        pair = self.pair_of(path)
        return None if pair is None else pair.target if path == pair.source else pair.source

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

    def _load(self, path: str) -> Page | None:
        """The page, or None when it is absent. Raises Unreadable."""
        from twinpage.markdown.parser import parse

        data = self._tree.read(path) if path in self._tree.paths else None
        if data is None:
            return None
        document = parse(data)
        self._anchors[path] = document.anchors
        return Page(data, document)

    @cached_property
    def _folders(self) -> set[str]:
        folders = {"."}
        for folder in {path.rpartition("/")[0] for path in self._tree.paths}:
            while folder and folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        return folders
