"""A page has a version in each language. A pair is a source and one of its translations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.modes import TRANSLATED, Mode

PairKind = Literal["research", "dev-notes", "readme", "docs"]
PairState = Literal[
    "synced", "stale", "edited", "unrecorded", "missing", "orphan", "unverified", "unreadable"
]

RECORDS = ".twinpage"
RECORD_ENDING = ".sync"


def record_path(target: str) -> str:
    """Return where the record of a target is stored: `.twinpage/docs/en/a.md.sync` for `docs/en/a.md`."""
    return f"{RECORDS}/{target}{RECORD_ENDING}"


def is_record(path: str) -> bool:
    """Tell whether a path from the root is that of a record."""
    return path.startswith(f"{RECORDS}/") and path.endswith(RECORD_ENDING)


def record_target(path: str) -> str:
    """Return the target that the record at `path` belongs to."""
    return path.removeprefix(f"{RECORDS}/").removesuffix(RECORD_ENDING)


@dataclass(frozen=True, slots=True)
class Pair:
    """A source and one of its translations, by their paths from the root. One of the two may not exist."""

    source: str
    target: str
    mode: Mode = TRANSLATED
    kind: PairKind = "docs"
    source_language: Language = CHINESE
    target_language: Language = ENGLISH
    lag: bool = False
    """Whether the translation may follow later, so that a change to the source alone is debt."""
    generator: str | None = field(default=None, compare=False)
    """The generator that its table names, if any."""
    shares_source: bool = field(default=False, compare=False)
    """Whether the source belongs to other pairs too."""

    @property
    def name(self) -> str:
        """The path that names this pair alone in a command."""
        return self.target if self.shares_source else self.source

    @property
    def only_warns(self) -> bool:
        """Whether no finding is an error, as in a README of which either side may lead."""
        return self.kind == "readme" and self.mode.either_leads

    @property
    def languages(self) -> tuple[Language, Language]:
        return self.source_language, self.target_language


@dataclass(frozen=True, slots=True)
class Page:
    """The files that say the same thing in different languages. Some of them may not exist yet."""

    pairs: tuple[Pair, ...]

    @property
    def languages(self) -> Mapping[str, Language]:
        """The language of each version, by its path."""
        languages = {}
        for pair in self.pairs:
            languages[pair.source] = pair.source_language
            languages[pair.target] = pair.target_language
        return languages

    @property
    def source(self) -> str:
        """The version that is no translation. Its path names the page."""
        targets = {pair.target for pair in self.pairs}
        return next(pair.source for pair in self.pairs if pair.source not in targets)

    def version(self, language: Language) -> str | None:
        """Return the path of the page's version in a language, or None if it has none."""
        for path, own_language in self.languages.items():
            if own_language is language:
                return path
        return None


def pages_by_path(pairs: Iterable[Pair]) -> dict[str, Page]:
    """Join the pairs that share a file into pages, and return the page of each file."""
    pages: dict[str, Page] = {}
    for pair in pairs:
        related: list[Pair] = []
        for path in (pair.source, pair.target):
            if path in pages:
                related += pages[path].pairs
        page = Page((*related, pair))
        for member in page.pairs:
            pages[member.source] = pages[member.target] = page
    return pages
