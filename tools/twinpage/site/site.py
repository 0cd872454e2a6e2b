"""A project as a site: its pages, and how the two versions of each stand to each other."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.markdown.blocks import Document, Kind
from twinpage.project.pages import resolve
from twinpage.project.pairs import Pair
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.project import Project
from twinpage.site.paths import HOME, Addresses, Entry, find_entries
from twinpage.site.repository import Repository
from twinpage.site.sections import Passage, passages
from twinpage.sync.align import align
from twinpage.sync.comparison import Comparison, compare_pairs
from twinpage.sync.verdicts import Verdict

STATUS = "translation-status.md"

_MKDOCS_ENDINGS = (".mdown", ".mkdn", ".mkd")


@dataclass(frozen=True)
class Site:
    """Every path here is relative to the project's root."""

    project: Project
    docs: str
    """The docs folder."""
    published: Set[str]
    """The files in it that the site takes: pages, images and the rest."""
    addresses: Addresses
    repository: Repository | None = None
    include: tuple[str, ...] = ()
    """Patterns for pages that live outside the docs folder."""

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Every page, by key. A home page, an index for each section and the status page are always there."""
        entries = find_entries(self._pages(), self.project.pairs, self.docs, self._written_in)
        sections = {key.partition("/")[0] for key in entries if "/" in key}
        for key in (HOME, STATUS, *(f"{name}/index.md" for name in sorted(sections))):
            if f"{key.removesuffix('/index.md')}.md" not in entries:
                entries.setdefault(key, Entry(key))
        return entries

    @cached_property
    def by_path(self) -> dict[str, tuple[Entry, Language]]:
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

    def in_docs(self, path: str) -> bool:
        return path.startswith(f"{self.docs}/")

    def passages(self, entry: Entry, language: Language) -> list[Passage]:
        """Empty unless the page is there in both languages."""
        if len(entry.files) < 2:
            return []
        if entry.pair:
            return passages(entry.pair, self.comparisons[entry.pair].verdicts, language)
        # Twins that the configuration does not pair are lined up, but never called stale.
        pair = Pair(entry.files[CHINESE], entry.files[ENGLISH])
        source, target = self._document(pair.source), self._document(pair.target)
        groups = align(source.blocks, target.blocks, pair.languages) if source and target else []
        return passages(pair, [Verdict("synced", group.source, group.target) for group in groups], language)

    def heading(self, key: str, language: Language) -> str | None:
        """The first heading of a page, if it is written in this language."""
        path = self.entries[key].files.get(language) if key in self.entries else None
        document = self._document(path) if path else None
        blocks = document.blocks if document else ()
        return next((block.text.strip() for block in blocks if block.kind is Kind.HEADING), None)

    def listed_in(self, key: str) -> list[str]:
        """The keys of the pages that a page links to, in order."""
        path = self.entries[key].file_for(self.addresses.default)
        document = self._document(path) if path else None
        if not (path and document):
            return []
        places = (resolve(path, link.url) for block in document.blocks for link in block.links)
        return [self.by_path[place.path][0].key for place in places if place and place.path in self.by_path]

    def _pages(self) -> Iterable[str]:
        paths = self.project.tree.paths
        inside = {path for path in self.published if is_markdown(path) or path.endswith(_MKDOCS_ENDINGS)}
        twins = {self.project.pages.twin(path) or path for path in inside}
        changelog = (self.project.config.changelog or "CHANGELOG.md").replace("{series}", "*")
        patterns = [Pattern(text) for text in (changelog, *self.include)]
        more = {path for pattern in patterns for path, _ in pattern.find(paths)}
        more |= {self.project.pages.twin(path) or path for path in more}
        return inside | {path for path in twins | more if path in paths and not self.in_docs(path)}

    def _document(self, path: str) -> Document | None:
        return self.project.pages.document(path)

    def _written_in(self, path: str) -> Language:
        document = self._document(path)
        if document is None:
            return self.addresses.default
        text = "".join(block.text for block in document.blocks if block.kind is not Kind.CODE)
        return CHINESE if len(re.findall(CHINESE.script, text)) > len(text) / 10 else ENGLISH
