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
    return f"{RECORDS}/{target}{RECORD_ENDING}"


def is_record(path: str) -> bool:
    return path.startswith(f"{RECORDS}/") and path.endswith(RECORD_ENDING)


def record_target(path: str) -> str:
    """The inverse of `record_path`."""
    return path.removeprefix(f"{RECORDS}/").removesuffix(RECORD_ENDING)


@dataclass(frozen=True, slots=True)
class Pair:
    """Two paths relative to the root. One of the two files may not exist."""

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
        sides = (zip((pair.source, pair.target), pair.languages, strict=True) for pair in self.pairs)
        return {path: language for side in sides for path, language in side}

    @property
    def source(self) -> str:
        """The version that is no translation. Its path names the page."""
        targets = {pair.target for pair in self.pairs}
        return next(pair.source for pair in self.pairs if pair.source not in targets)

    def version(self, language: Language) -> str | None:
        return next((path for path, own in self.languages.items() if own is language), None)


def pages_by_path(pairs: Iterable[Pair]) -> dict[str, Page]:
    """For each file of these pairs, its page."""
    pages: dict[str, Page] = {}
    for pair in pairs:
        joined = [
            other for path in (pair.source, pair.target) if path in pages for other in pages[path].pairs
        ]
        page = Page((*joined, pair))
        for each in page.pairs:
            pages[each.source] = pages[each.target] = page
    return pages
