"""A project as a site: its pages, and how the versions of each line up."""

import posixpath
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property, partial

from twinpage.language import Language, likeliest_language
from twinpage.links.anchors import translated_anchors
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.project import Project
from twinpage.site.model.groups import Alignment
from twinpage.site.model.partials import partials
from twinpage.site.model.paths import HOME, Addresses, SitePage, find_entries, is_readme, key_of, untagged
from twinpage.site.model.repository import RepositoryLinks
from twinpage.sync.align import align
from twinpage.sync.comparison import Comparison, compare_pairs
from twinpage.sync.verdicts import Verdict

STATUS = "translation-status.md"

_LINKS_OF_A_HOME_PAGE = 3
_MKDOCS_ENDINGS = (".mdown", ".mkdn", ".mkd")


def why_unfit(project: Project, path: str) -> Unreadable | None:
    """Return why a file may not be published: for its links, or as a page that is no text."""
    try:
        project.tree.follow(path)
        if _is_page(path):
            project.text(path)
    except Unreadable as error:
        return error
    return None


def _is_page(path: str) -> bool:
    return is_markdown(path) or path.endswith(_MKDOCS_ENDINGS)


@dataclass(frozen=True)
class Site:
    """Every path here is relative to the project's root."""

    project: Project
    docs: str
    """The docs folder."""
    published: Set[str]
    """The files in it that the site takes: pages, images and the rest."""
    addresses: Addresses
    source: Language
    """The language that most pages are written in first."""
    repository: RepositoryLinks | None = None
    include: tuple[str, ...] = ()
    """Patterns for pages that live outside the docs folder."""
    left_out: dict[str, Unreadable] = field(default_factory=dict)
    """The files that are unfit to publish. Those outside the docs folder are added as they are met."""
    _alignments: dict[SitePage, dict[Language, Alignment]] = field(default_factory=dict)
    _anchors: dict[tuple[SitePage, Language, Language], dict[str, str]] = field(default_factory=dict)

    @property
    def languages(self) -> tuple[Language, ...]:
        return self.addresses.languages

    @cached_property
    def entries(self) -> dict[str, SitePage]:
        """Every page, by key. A home page, an index for each section and the status page are always there."""
        paths, pairs = self._pages(), self.project.pairs
        is_home = partial(self._is_home, paths)
        entries = find_entries(paths, pairs, self.docs, self.languages, self._written_in, is_home)
        sections = {key.partition("/")[0] for key in entries if "/" in key}
        for key in (HOME, STATUS, *(f"{name}/index.md" for name in sorted(sections))):
            if f"{key.removesuffix('/index.md')}.md" not in entries:
                entries.setdefault(key, SitePage(key))
        return entries

    @cached_property
    def by_path(self) -> dict[str, tuple[SitePage, Language]]:
        files = ((entry, *item) for entry in self.entries.values() for item in entry.files.items())
        return {path: (entry, language) for entry, language, path in files}

    @cached_property
    def comparisons(self) -> dict[Pair, Comparison]:
        """Every pair but those that the site was told to leave out."""
        pairs = [
            pair
            for pair in self.project.pairs
            if {pair.source, pair.target} & self.by_path.keys() or not self.in_docs(pair.source)
        ]
        return dict(zip(pairs, compare_pairs(self.project, pairs), strict=True))

    def unreadable(self) -> Iterator[str]:
        """Yield a message for each file that was left out, and each pair that could not be compared."""
        for path, error in self.left_out.items():
            yield f"{path} {error.message}, so it was left out: {error.help}"
        for pair, comparison in self.comparisons.items():
            if comparison.problem and {pair.source, pair.target} & self.by_path.keys():
                path, error = comparison.problem
                if path not in self.left_out:
                    yield f"{path}:{error.line} {error.message}: {error.help}"

    def in_docs(self, path: str) -> bool:
        return path.startswith(f"{self.docs}/")

    def key_at(self, path: str) -> str:
        """The key that a page at this path has, or would have."""
        return key_of(untagged(path, self.languages)[0], self.docs, self.languages)

    def folder_at(self, path: str) -> str:
        """What the keys of the pages in this folder of the repository start with."""
        return self.key_at(posixpath.join(path, HOME)).removesuffix(HOME)

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            self._documents[path] = self.project.pages.document(path)
        return self._documents[path]

    def alignments(self, entry: SitePage) -> dict[Language, Alignment]:
        """For each translation of a page, how it lines up with its source."""
        if entry not in self._alignments:
            self._alignments[entry] = {each: self._align(entry, each) for each in [*entry.files][1:]}
        return self._alignments[entry]

    def translated_anchors(self, entry: SitePage, language: Language, other: Language) -> dict[str, str]:
        """From the ids of a page's headings in one language to those in another, by way of the original."""
        if (key := (entry, language, other)) not in self._anchors:
            back = {original: own for own, original in self._original_anchors(entry, other).items()}
            anchors = self._original_anchors(entry, language).items()
            self._anchors[key] = {own: back[original] for own, original in anchors if original in back}
        return self._anchors[key]

    def heading(self, key: str, language: Language) -> str | None:
        """The title of a page, if it is written in this language."""
        path = self.entries[key].files.get(language) if key in self.entries else None
        first = (block.text.strip() for block in self._blocks(path) if block.kind is Kind.HEADING)
        return (self.setting(path, "linkTitle", "title") or next(first, None)) if path else None

    def is_switch(self, key: str) -> bool:
        """Whether a page only names the languages, for a generator that has no switch of its own."""
        labels = {label for language in self.languages for label in language.labels}
        blocks = self._blocks(self.entries[key].file_for(self.source))
        return len(blocks) > 1 and all(
            block.links and block.text.strip().lower() in labels for block in blocks
        )

    def setting(self, path: str, *names: str) -> str:
        """The first of these values that a file's front matter has."""
        values = {block.label: block.source for block in self._blocks(path) if block.kind is Kind.META}
        return next((values[name] for name in names if name in values), "")

    def listed_in(self, key: str) -> list[str]:
        """The keys of the pages that a page links to, in order."""
        path = self.entries[key].file_for(self.addresses.default)
        return [self.by_path[each][0].key for each in self.linked_pages(path)] if path else []

    def linked_pages(self, path: str) -> list[str]:
        """The files of the site's pages that a file links to, in order."""
        return [each for each in self._linked_files(path, self.document(path)) if each in self.by_path]

    def _linked_files(self, path: str, document: Document | None) -> list[str]:
        urls = (link.url for block in (document.with_notices() if document else ()) for link in block.links)
        places = (locate(self.project.pages, path, url) for url in urls)
        return [place.path for place in places if place]

    def _is_home(self, pages: set[str], entry: SitePage) -> bool:
        """A README that stands outside every language is for maintainers, unless it leads to the pages."""
        path, *twins = entry.files.values()
        if twins or entry.pairs or not is_readme(path):
            return True
        translated = {each for pair in self.project.pairs for each in (pair.source, pair.target)} & pages
        linked = translated.intersection(self._linked_files(path, self.project.pages.document(path)))
        enough = min(_LINKS_OF_A_HOME_PAGE, len(set(map(self.key_at, translated))))
        return len(set(map(self.key_at, linked))) >= enough

    def _pages(self) -> set[str]:
        paths = self.project.tree.paths
        inside = set(filter(_is_page, self.published))
        changelog = (self.project.config.changelog or "CHANGELOG.md").replace("{series}", "*")
        patterns = [Pattern(text) for text in (changelog, *self.include)]
        more = {path for pattern in patterns for path, _ in pattern.find(paths)}
        pages = filter(None, map(self.project.pages.page_of, inside | more))
        twins = {path for page in pages for path in page.languages}
        outside = {path for path in twins | more if path in paths and not self.in_docs(path)}
        for path in sorted(outside):
            if error := why_unfit(self.project, path):
                self.left_out[path] = error
        found = inside | (outside - self.left_out.keys())
        return found - partials(self.project, found)

    def _written_in(self, path: str) -> Language:
        document = self.project.pages.document(path)
        if document is None:
            return self.addresses.default
        text = "".join(block.text for block in document.blocks if block.kind is not Kind.CODE)
        scripts = [each for each in self.languages if not each.latin]
        scripts = [each for each in scripts if len(re.findall(each.script, text)) > len(text) / 10]
        candidates = scripts or [each for each in self.languages if each.latin] or self.languages
        likeliest = likeliest_language(document.text) if len(candidates) > 1 else None
        return likeliest if likeliest and likeliest in candidates else candidates[0]

    @cached_property
    def _documents(self) -> dict[str, Document | None]:
        """Every edition asks for each, and the project's own index keeps only a few."""
        sides = (
            ((each.pair.source, each.source), (each.pair.target, each.target))
            for each in self.comparisons.values()
        )
        return {path: document for side in sides for path, document in side if document}

    def _blocks(self, path: str | None) -> tuple[Block, ...]:
        document = self.document(path) if path else None
        return document.blocks if document else ()

    def _align(self, entry: SitePage, language: Language) -> Alignment:
        path = entry.files[language]
        for pair in entry.pairs:
            if pair.target == path and pair.source in entry.files.values():
                return Alignment(pair, self.comparisons[pair].verdicts)
        # Twins that the configuration does not pair are lined up, but never called stale.
        original, source = next(iter(entry.files.items()))
        pair = Pair(source, path, source_language=original, target_language=language)
        groups = align(self._blocks(source), self._blocks(path), pair.languages)
        return Alignment(pair, [Verdict("synced", group.source, group.target) for group in groups])

    def _original_anchors(self, entry: SitePage, language: Language) -> dict[str, str]:
        alignment = self.alignments(entry).get(language)
        if alignment is None:
            return {
                block.anchor: block.anchor for block in self._blocks(entry.files[language]) if block.anchor
            }
        further = self._original_anchors(entry, alignment.pair.source_language)
        anchors = translated_anchors((each.target, each.source) for each in alignment.verdicts)
        return {own: further[source] for own, source in anchors.items() if source in further}
