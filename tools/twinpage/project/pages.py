"""The index of pages and anchors that links, translation and the site share."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, TypeVar, cast

from twinpage.generators import Generators
from twinpage.generators.ids import PageIds
from twinpage.generators.profile import Generator
from twinpage.language import Language
from twinpage.markdown.blocks import Document, Outline
from twinpage.messages.errors import Unreadable
from twinpage.project.encodings import Encodings, encoding_of
from twinpage.project.pairs import Page, Pair, pages_by_path
from twinpage.project.patterns import is_markdown
from twinpage.project.sites import SiteMap
from twinpage.project.tree import EditedTree, Tree
from twinpage.store.own_files import folders_of

PEERS = "\0peers "
"""In `consulted`, begins a name that stands for all the pairs of two languages."""
ADDRESS = "\0address "
"""In `consulted`, begins a question about a site's addresses. See `PageIndex.answer`."""
LOST = "\0lost"
"""In `consulted`, stands for `PageIndex.lost_pages`."""
_KEPT_DOCUMENTS = 64

T = TypeVar("T")


class ParsedFile(NamedTuple):
    data: bytes
    document: Document


class PageIndex:
    """Answers questions about any path, reading and parsing a page only when it is asked for."""

    def __init__(
        self,
        tree: Tree,
        pairs: Iterable[Pair],
        encodings: Encodings | None = None,
        generator: str | None = None,
        lost_pages: Callable[[], Set[str]] = frozenset,
    ) -> None:
        self.generators = Generators(tree, generator)
        self._lost_pages = cache(lost_pages)
        self._generator_of: dict[str, Generator] = {}
        self._site_map = cache(SiteMap)
        self._tree = tree
        self._encodings = encodings or {}
        self._pairs = list(pairs)
        self._pages = pages_by_path(self._pairs)
        self._peers: dict[str, list[Pair]] = {}
        self._learned: dict[Hashable, object] = {}
        self._outlines: dict[str, Outline | None] = {}
        self._ids: dict[str, PageIds] = {}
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
            is_path = not path.startswith(ADDRESS)
            while (
                is_path
                and not was_read
                and (folder := path.rpartition("/")[0])
                and not self.has_below(folder)
            ):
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

    def remember(self, key: Hashable, learn: Callable[[], T]) -> T:
        """Return what `learn` finds out about these pages. It is called only once for each key."""
        if key not in self._learned:
            self._learned[key] = learn()
        return cast("T", self._learned[key])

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

    def ids(self, path: str) -> PageIds | None:
        """The ids in a page, or None when it is absent, unreadable or not Markdown."""
        self.consulted[path] = True
        if path not in self._outlines:
            document = self.document(path)
            self._outlines[path] = document.outline if document else None
        if path not in self._ids and (outline := self._outlines[path]) is not None:
            self._ids[path] = PageIds(self.generator_of(path), outline)
        return self._ids.get(path)

    def declares(self, path: str, anchor: str) -> bool:
        """Whether a page that is not parsed yet gives a heading this id in so many words, as `{#id}`."""
        if path in self._outlines or not (is_markdown(path) and self.generator_of(path).reads_explicit_ids):
            return False
        self.consulted[path] = True
        data, name = self.data(path), anchor.encode(errors="replace")
        for end in (b"}", b" }"):
            if (found := data.find(b"#" + name + end)) >= 0:
                # A heading in a fence is an example.
                is_heading = data.startswith(b"#", data.rfind(b"\n", 0, found) + 1)
                return is_heading and data.count(b"```", 0, found) % 2 == 0
        return False

    def generator_of(self, path: str) -> Generator:
        """What builds a file: the generator that is named, or else the one whose settings cover it."""
        if path not in self._generator_of:
            self._generator_of[path] = self._find_generator(path)
        return self._generator_of[path]

    def is_page(self, path: str) -> bool:
        """Whether a file is a page with words of its own, and no partial or stub of an API reference."""
        generator = self.generator_of(path)
        return generator.is_page(path, generator.settings.read(path))

    def address_of(self, path: str, site: Generator | None = None) -> str | None:
        """Where a site serves a file, if that is known. By default it is the site that builds the file."""
        generator = site or self.generator_of(path)
        self.consulted[path] = bool(generator.moving_keys) or self.consulted.get(path, False)
        return self._site_map(generator).address_of(path)

    def served_at(self, site: Generator, address: str) -> str | None:
        """The file that a site serves at an address."""
        return self._ask("at", site, address) or None

    def serves_below(self, site: Generator, address: str) -> bool:
        return bool(self._ask("below", site, address))

    def lost_pages(self) -> Set[str]:
        """The paths that held a page until it was renamed or deleted, not long ago."""
        self.consulted[LOST] = False
        return self._lost_pages()

    def answer(self, question: str) -> str:
        """The answer to a question that `consulted` holds, or "" for no."""
        kind, site, name = question.removeprefix(ADDRESS).split(" ", 2)
        site_map = self._site_map(self.generators.sites[int(site)])
        if kind == "below":
            return name if site_map.has_below(name) else ""
        return site_map.file_at(name) or ""

    def with_files(self, files: Mapping[str, bytes]) -> "PageIndex":
        """The index as it will be once these files are written."""
        return PageIndex(EditedTree(self._tree, files), self._pairs, self._encodings, self.generators.named)

    def _ask(self, kind: str, site: Generator, name: str) -> str:
        question = f"{ADDRESS}{kind} {self.generators.sites.index(site)} {name}"
        self.consulted[question] = False
        return self.answer(question)

    def _find_generator(self, path: str) -> Generator:
        page = self._pages.get(path)
        pairs = [pair for pair in page.pairs if path in (pair.source, pair.target)] if page else []
        is_readme = any(pair.kind == "readme" for pair in pairs)
        name = next((pair.generator for pair in pairs if pair.generator), None)
        if site := self.generators.site_of(path, name or self.generators.named):
            return site
        if not (name or is_readme):
            # A new language has no settings of its own yet, and will get those of its source.
            site = self.generators.site_of(page.source, self.generators.named) if page else None
            name = self.generators.named
        return site or self.generators.without_settings(name)

    def _load(self, path: str) -> ParsedFile | None:
        """The page, or None when it is absent. Raises Unreadable."""
        from twinpage.markdown.parse.parser import parse

        data = self._tree.read(path) if path in self._tree.paths else None
        if data is None:
            return None
        document = parse(data, path, encoding_of(path, self._encodings))
        self._outlines[path] = document.outline
        return ParsedFile(data, document)

    @cached_property
    def _page_folders(self) -> set[str]:
        return folders_of(self._pages)
