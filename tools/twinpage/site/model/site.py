"""A project as a site: its pages, and how the versions of each line up."""

import posixpath
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from twinpage.language import Language
from twinpage.links.anchors import translated_anchors
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.site.model import selection
from twinpage.site.model.addresses import Addresses
from twinpage.site.model.groups import Alignment
from twinpage.site.model.keys import HOME, STATUS, is_readme, make_key, split_language
from twinpage.site.model.pages import SitePage, group_into_pages
from twinpage.site.model.partials import find_partials
from twinpage.site.model.repository import RepositoryLinks
from twinpage.sync.align import align
from twinpage.sync.comparison import Comparison, compare_pairs
from twinpage.sync.verdicts import Verdict

_LINKS_OF_A_HOME_PAGE = 3
"""A README that links to this many translated pages is meant for readers."""


class SiteFile(NamedTuple):
    """What a file is to the site: one language's version of a page."""

    page: SitePage
    language: Language


@dataclass(frozen=True)
class Site:
    """The pages of a project, which all editions share. Every path is relative to the project's root."""

    project: Project
    docs_folder: str
    published: Set[str]
    """The files in the docs folder that the site takes: pages, images and the rest."""
    addresses: Addresses
    source_language: Language
    """The language that most pages are written in first."""
    repository: RepositoryLinks | None = None
    include: tuple[str, ...] = ()
    """Patterns for pages that live outside the docs folder."""
    left_out: dict[str, Unreadable] = field(default_factory=dict)
    """The files that may not be published. Those outside the docs folder are added as they are met."""
    _alignments: dict[SitePage, dict[Language, Alignment]] = field(default_factory=dict)
    _anchor_maps: dict[tuple[SitePage, Language, Language], dict[str, str]] = field(default_factory=dict)

    @property
    def languages(self) -> tuple[Language, ...]:
        return self.addresses.languages

    @cached_property
    def pages(self) -> dict[str, SitePage]:
        """Every page, by key. A home page, the status page and an index for each section always exist."""
        paths = self._select_page_files()
        pages = group_into_pages(
            paths,
            self.project.pairs,
            self.docs_folder,
            self.languages,
            detect_language=partial(selection.detect_language, self.project, self.languages),
            can_be_home=partial(self._can_be_home, paths),
        )
        pages.setdefault(HOME, SitePage(HOME))
        pages.setdefault(STATUS, SitePage(STATUS))
        sections = {key.partition("/")[0] for key in pages if "/" in key}
        for section in sorted(sections):
            index = f"{section}/index.md"
            if f"{section}.md" not in pages:  # that page would have the same address
                pages.setdefault(index, SitePage(index))
        return pages

    @cached_property
    def files(self) -> dict[str, SiteFile]:
        """The file of every page in every language, by path."""
        files = {}
        for page in self.pages.values():
            for language, path in page.files.items():
                files[path] = SiteFile(page, language)
        return files

    @cached_property
    def comparisons(self) -> dict[Pair, Comparison]:
        """The comparison of every pair but those that the site was told to leave out."""
        pairs = []
        for pair in self.project.pairs:
            if self._shows(pair) or not self.is_in_docs(pair.source):
                pairs.append(pair)
        return dict(zip(pairs, compare_pairs(self.project, pairs), strict=True))

    def describe_unreadable_files(self) -> Iterator[str]:
        """Yield a message for each file that was left out, and each pair that could not be compared."""
        for path, error in self.left_out.items():
            yield f"{path} {error.message}, so it was left out: {error.help}"
        for pair, comparison in self.comparisons.items():
            if comparison.problem and self._shows(pair):
                path, error = comparison.problem
                if path not in self.left_out:
                    yield f"{path}:{error.line} {error.message}: {error.help}"

    def is_in_docs(self, path: str) -> bool:
        """Return whether a path is inside the docs folder."""
        return path.startswith(f"{self.docs_folder}/")

    def make_key(self, path: str) -> str:
        """Return the key that a page at this path has, or would have."""
        return make_key(split_language(path, self.languages).path, self.docs_folder, self.languages)

    def make_key_prefix(self, folder: str) -> str:
        """Return what the keys of the pages in this folder of the repository start with."""
        return self.make_key(posixpath.join(folder, HOME)).removesuffix(HOME)

    def read_document(self, path: str) -> Document | None:
        """Return a file's document, which is parsed once for all editions."""
        if path not in self._documents:
            self._documents[path] = self.project.pages.document(path)
        return self._documents[path]

    def read_blocks(self, path: str | None) -> tuple[Block, ...]:
        """Return a file's blocks, or none if it is missing or cannot be read."""
        document = self.read_document(path) if path else None
        return document.blocks if document else ()

    def read_front_matter(self, path: str, *names: str) -> str:
        """Return the value of the first of these names that a file's front matter has, or ""."""
        values = {block.label: block.source for block in self.read_blocks(path) if block.kind is Kind.META}
        return next((values[name] for name in names if name in values), "")

    def read_title(self, key: str, language: Language) -> str | None:
        """Return the title of a page, if there is such a page and it is written in this language."""
        path = self.pages[key].files.get(language) if key in self.pages else None
        if not path:
            return None
        headings = (block.text.strip() for block in self.read_blocks(path) if block.kind is Kind.HEADING)
        return self.read_front_matter(path, "linkTitle", "title") or next(headings, None)

    def is_language_switch(self, key: str) -> bool:
        """Return whether a page only links to the languages, for a generator that has no switch."""
        labels: set[str] = set()
        for language in self.languages:
            labels.update(language.labels)
        blocks = self.read_blocks(self.pages[key].choose_file(self.source_language))
        if len(blocks) < 2:
            return False
        return all(block.links and block.text.strip().lower() in labels for block in blocks)

    def list_linked_keys(self, key: str) -> list[str]:
        """Return the keys of the pages that a page links to, in order."""
        path = self.pages[key].choose_file(self.addresses.default)
        if not path:
            return []
        return [self.files[linked].page.key for linked in self.list_linked_page_files(path)]

    def list_linked_page_files(self, path: str) -> list[str]:
        """Return the files of the site's pages that a file links to, in order."""
        linked_paths = self._list_link_targets(path, self.read_document(path))
        return [linked for linked in linked_paths if linked in self.files]

    def align_translations(self, page: SitePage) -> dict[Language, Alignment]:
        """Return how each translation of a page lines up with its source."""
        if page not in self._alignments:
            translations = list(page.files)[1:]
            self._alignments[page] = {language: self._align(page, language) for language in translations}
        return self._alignments[page]

    def list_alignments(self, page: SitePage, language: Language) -> list[Alignment]:
        """Return the alignments of a page that have this language on either side."""
        alignments = self.align_translations(page).values()
        return [alignment for alignment in alignments if language in alignment.pair.languages]

    def map_anchors(self, page: SitePage, from_language: Language, to_language: Language) -> dict[str, str]:
        """Map the ids of a page's headings in one language to those in another, by way of the original."""
        cache_key = page, from_language, to_language
        if cache_key not in self._anchor_maps:
            from_original = {}
            for anchor, original in self._map_anchors_to_original(page, to_language).items():
                from_original[original] = anchor
            anchor_map = {}
            for anchor, original in self._map_anchors_to_original(page, from_language).items():
                if original in from_original:
                    anchor_map[anchor] = from_original[original]
            self._anchor_maps[cache_key] = anchor_map
        return self._anchor_maps[cache_key]

    def _shows(self, pair: Pair) -> bool:
        return pair.source in self.files or pair.target in self.files

    def _select_page_files(self) -> set[str]:
        """Return the files that are pages, and add to `left_out` those that may not be published."""
        paths = set(filter(selection.is_page_file, self.published))
        for path in sorted(selection.find_extra_files(self.project, paths, self.include)):
            if self.is_in_docs(path):
                continue
            if problem := selection.find_publishing_problem(self.project, path):
                self.left_out[path] = problem
            elif path not in self.left_out:
                paths.add(path)
        return paths - find_partials(self.project, paths)

    def _can_be_home(self, page_files: set[str], page: SitePage) -> bool:
        """Turn down a README that has no twin, which is for maintainers, unless it leads to the pages."""
        path, *twins = page.files.values()
        if twins or page.pairs or not is_readme(path):
            return True
        paired_files: set[str] = set()
        for pair in self.project.pairs:
            paired_files |= {pair.source, pair.target} & page_files
        # `read_document` would need `pages`, which is being worked out.
        link_targets = self._list_link_targets(path, self.project.pages.document(path))
        paired_keys = {self.make_key(paired) for paired in paired_files}
        linked_keys = {self.make_key(linked) for linked in paired_files.intersection(link_targets)}
        return len(linked_keys) >= min(_LINKS_OF_A_HOME_PAGE, len(paired_keys))

    def _list_link_targets(self, path: str, document: Document | None) -> list[str]:
        if not document:
            return []
        targets = []
        for block in document.with_notices():
            for link in block.links:
                if target := locate(self.project.pages, path, link.url):
                    targets.append(target.path)
        return targets

    @cached_property
    def _documents(self) -> dict[str, Document | None]:
        """Every edition asks for every document, and the project's own cache keeps only a few."""
        documents: dict[str, Document | None] = {}
        for comparison in self.comparisons.values():
            if comparison.source:
                documents[comparison.pair.source] = comparison.source
            if comparison.target:
                documents[comparison.pair.target] = comparison.target
        return documents

    def _align(self, page: SitePage, language: Language) -> Alignment:
        path = page.files[language]
        for pair in page.pairs:
            if pair.target == path and pair.source in page.files.values():
                return Alignment(pair, self.comparisons[pair].verdicts)
        # Twins that the configuration does not pair are lined up, but never called stale.
        original_language, original_path = next(iter(page.files.items()))
        pair = Pair(original_path, path, source_language=original_language, target_language=language)
        groups = align(self.read_blocks(original_path), self.read_blocks(path), pair.languages)
        return Alignment(pair, [Verdict("synced", group.source, group.target) for group in groups])

    def _map_anchors_to_original(self, page: SitePage, language: Language) -> dict[str, str]:
        alignment = self.align_translations(page).get(language)
        if alignment is None:  # this is the original
            blocks = self.read_blocks(page.files[language])
            return {block.anchor: block.anchor for block in blocks if block.anchor}
        # The source may itself be a translation.
        to_original = self._map_anchors_to_original(page, alignment.pair.source_language)
        to_source = translated_anchors((verdict.target, verdict.source) for verdict in alignment.verdicts)
        anchor_map = {}
        for anchor, source_anchor in to_source.items():
            if source_anchor in to_original:
                anchor_map[anchor] = to_original[source_anchor]
        return anchor_map
