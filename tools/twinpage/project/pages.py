"""The index of pages and anchors that links, translation and the site share.

A pair's findings can depend on other files, such as a page that it links to. So the index notes in
`consulted` everything that it is asked about, and `inputs.py` keeps a cached result only while all those
answers stay the same. Most names in `consulted` are paths. The others start with a NUL, which no path has.
"""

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
    """A page's bytes, and the document that was parsed from them."""

    data: bytes
    document: Document


class PageIndex:
    """What is known of a project's pages. A page is read and parsed only when it is asked for."""

    def __init__(
        self,
        tree: Tree,
        pairs: Iterable[Pair],
        encodings: Encodings | None = None,
        generator: str | None = None,
        find_lost_pages: Callable[[], Set[str]] = frozenset,
    ) -> None:
        self._tree = tree
        self._pairs = list(pairs)
        self._encodings = encodings or {}
        self.generators = Generators(tree, generator)

        self._find_lost_pages = cache(find_lost_pages)
        self._site_map = cache(SiteMap)
        self._generator_of: dict[str, Generator] = {}
        self._peers: dict[str, list[Pair]] = {}
        self._learned: dict[Hashable, object] = {}
        self._outlines: dict[str, Outline | None] = {}
        self._ids: dict[str, PageIds] = {}
        self.consulted: dict[str, bool] = {}
        """The paths asked about, and whether their content mattered: what a cached answer depends on."""
        self.load = lru_cache(_KEPT_DOCUMENTS)(self._load)
        """Reads and parses a page. Unlike `document`, it raises Unreadable and notes no dependency."""

    def exists(self, path: str) -> bool:
        """Tell whether `path` is a file or a folder."""
        return self.is_file(path) or path in self._tree.folders

    def is_file(self, path: str) -> bool:
        """Tell whether `path` is one of the project's files."""
        self.consulted.setdefault(path, False)
        return path in self._tree.paths

    def has_below(self, path: str) -> bool:
        """Tell whether `path` is a folder of some file, or of a page that is yet to be written."""
        return path in self._tree.folders or path in self._page_folders

    def dependencies(self) -> dict[str, bool]:
        """Return `consulted`, with fewer entries that say the same.

        A link is looked for in many places, and one missing folder stands for all the places in it.
        """
        shortened: dict[str, bool] = {}
        for name, was_read in self.consulted.items():
            if not was_read and not name.startswith(ADDRESS):
                name = self._find_missing_folder(name) or name
            shortened[name] = was_read or shortened.get(name, False)
        return shortened

    def page_of(self, path: str) -> Page | None:
        """Return the page that a file is a version of, or None if it is in no pair."""
        self.consulted.setdefault(path, False)
        return self._pages.get(path)

    def pairs_of(self, path: str) -> list[Pair]:
        """Return the pairs that hold a file: one for a translation, and one a language for a source."""
        page = self.page_of(path)
        return [pair for pair in page.pairs if path in (pair.source, pair.target)] if page else []

    def source_of(self, path: str) -> str:
        """Return the source of the page that holds `path`. A file that is in no pair is its own source."""
        page = self.page_of(path)
        return page.source if page else path

    def language_of(self, path: str) -> Language | None:
        """Return the language of a file, or None if it is in no pair."""
        page = self.page_of(path)
        return page.languages[path] if page else None

    def twin(self, path: str, language: Language) -> str | None:
        """Return the version in `language` of the page that holds `path`. That file may not exist."""
        page = self.page_of(path)
        return page.version(language) if page else None

    def peers(self, pair: Pair, read: bool = False) -> list[Pair]:
        """Return the pairs that have both their files, in the same two languages as `pair`.

        `read` says that the caller's result depends on their text.
        """
        name = f"{PEERS}{pair.source_language.code} {pair.target_language.code}"
        self.consulted[name] = read or self.consulted.get(name, False)
        return self.peers_named(name)

    def peers_named(self, name: str) -> list[Pair]:
        """Return the peers that a name in `consulted` stands for."""
        if name not in self._peers:
            codes = name.removeprefix(PEERS).split()
            paths = self._tree.paths
            peers = []
            for pair in self._pairs:
                has_languages = [pair.source_language.code, pair.target_language.code] == codes
                if has_languages and pair.source in paths and pair.target in paths:
                    peers.append(pair)
            self._peers[name] = peers
        return self._peers[name]

    def remember(self, key: Hashable, learn: Callable[[], T]) -> T:
        """Return what `learn` finds out about these pages. It is called only once for each key."""
        if key not in self._learned:
            self._learned[key] = learn()
        return cast("T", self._learned[key])

    def data(self, path: str) -> bytes:
        """Return the bytes of a file, which are empty if it is absent or cannot be read."""
        try:
            return self._tree.read(path) or b""
        except Unreadable:
            return b""

    def document(self, path: str) -> Document | None:
        """Return the parsed page, or None when it is absent, unreadable or not Markdown."""
        self.consulted[path] = True
        try:
            page = self.load(path) if is_markdown(path) else None
        except Unreadable:
            return None
        return page.document if page else None

    def ids(self, path: str) -> PageIds | None:
        """Return the ids in a page, or None when it is absent, unreadable or not Markdown."""
        self.consulted[path] = True
        if path not in self._outlines:
            document = self.document(path)
            self._outlines[path] = document.outline if document else None
        if path not in self._ids and (outline := self._outlines[path]) is not None:
            self._ids[path] = PageIds(self.generator_of(path), outline)
        return self._ids.get(path)

    def declares(self, path: str, anchor: str) -> bool:
        """Tell whether a heading has `{#anchor}`, without parsing the page.

        This is a shortcut, and False is no proof. It is not tried on a page that is parsed already.
        """
        if path in self._outlines or not (is_markdown(path) and self.generator_of(path).reads_explicit_ids):
            return False
        self.consulted[path] = True
        return _has_explicit_id(self.data(path), anchor)

    def generator_of(self, path: str) -> Generator:
        """Return the generator that is named for a file, or else the one whose settings cover it."""
        if path not in self._generator_of:
            self._generator_of[path] = self._find_generator(path)
        return self._generator_of[path]

    def is_page(self, path: str) -> bool:
        """Tell whether a file is a page with words of its own, and no partial or stub of an API reference."""
        generator = self.generator_of(path)
        return generator.is_page(path, generator.settings.read(path))

    def address_of(self, path: str, site: Generator | None = None) -> str | None:
        """Return where a site serves a file, if that is known. The default site is the one that builds it."""
        generator = site or self.generator_of(path)
        self.consulted[path] = bool(generator.moving_keys) or self.consulted.get(path, False)
        return self._site_map(generator).address_of(path)

    def served_at(self, site: Generator, address: str) -> str | None:
        """Return the file that a site serves at an address."""
        return self._ask("at", site, address) or None

    def serves_below(self, site: Generator, address: str) -> bool:
        """Tell whether a site serves some file below an address, which is given without a final `/`."""
        return bool(self._ask("below", site, address))

    def lost_pages(self) -> Set[str]:
        """Return the paths that held a page until it was renamed or deleted, not long ago."""
        self.consulted[LOST] = False
        return self._find_lost_pages()

    def answer(self, question: str) -> str:
        """Answer a question about an address, in the form that `consulted` has it. "" means no.

        After `ADDRESS`, "at 0 /a/" asks which file the first site serves at `/a/`, and "below 0 /a" whether
        it serves any under that address.
        """
        kind, site, name = question.removeprefix(ADDRESS).split(" ", 2)
        site_map = self._site_map(self.generators.sites[int(site)])
        if kind == "below":
            return name if site_map.has_below(name) else ""
        return site_map.file_at(name) or ""

    def with_files(self, files: Mapping[str, bytes]) -> "PageIndex":
        """Return the index as it will be once these files are written."""
        return PageIndex(EditedTree(self._tree, files), self._pairs, self._encodings, self.generators.named)

    def _find_missing_folder(self, path: str) -> str | None:
        """Return the outermost folder of `path` that does not exist."""
        missing = None
        folder = path.rpartition("/")[0]
        while folder and not self.has_below(folder):
            missing = folder
            folder = folder.rpartition("/")[0]
        return missing

    def _ask(self, kind: str, site: Generator, name: str) -> str:
        """Note a question about a site's address in `consulted`, and answer it. `kind` is "at" or "below"."""
        question = f"{ADDRESS}{kind} {self.generators.sites.index(site)} {name}"
        self.consulted[question] = False
        return self.answer(question)

    def _find_generator(self, path: str) -> Generator:
        generators = self.generators
        page = self._pages.get(path)
        pairs = [pair for pair in page.pairs if path in (pair.source, pair.target)] if page else []
        named_by_pair = next((pair.generator for pair in pairs if pair.generator), None)
        if site := generators.site_of(path, named_by_pair or generators.named):
            return site
        # The top-level `generator` is not meant for a README that no site covers.
        if named_by_pair or any(pair.kind == "readme" for pair in pairs):
            return generators.without_settings(named_by_pair)
        # A new language has no settings of its own yet, and will get those of its source.
        if page and (site := generators.site_of(page.source, generators.named)):
            return site
        return generators.without_settings(generators.named)

    def _load(self, path: str) -> ParsedFile | None:
        """Return the page, or None when it is absent. Raises Unreadable."""
        from twinpage.markdown.parse.parser import parse

        data = self._tree.read(path) if path in self._tree.paths else None
        if data is None:
            return None
        document = parse(data, path, encoding_of(path, self._encodings))
        self._outlines[path] = document.outline
        return ParsedFile(data, document)

    @cached_property
    def _pages(self) -> dict[str, Page]:
        return pages_by_path(self._pairs)

    @cached_property
    def _page_folders(self) -> set[str]:
        return folders_of(self._pages)


def _has_explicit_id(data: bytes, anchor: str) -> bool:
    for closing in (b"}", b" }"):
        position = data.find(b"#" + anchor.encode(errors="replace") + closing)
        if position >= 0:
            line_start = data.rfind(b"\n", 0, position) + 1
            is_in_fence = data.count(b"```", 0, position) % 2 == 1  # A heading there is an example.
            return data.startswith(b"#", line_start) and not is_in_fence
    return False
