"""Pairs: a source file and its translation."""

from dataclasses import dataclass
from typing import Literal

from twinpage.language import CHINESE, ENGLISH, Language

Mode = Literal["generated", "translated", "mirrored"]
PairKind = Literal["research", "dev-notes", "readme", "docs"]
PairState = Literal[
    "synced", "stale", "edited", "unrecorded", "missing", "orphan", "unverified", "unreadable"
]


@dataclass(frozen=True, slots=True)
class Pair:
    """Two paths relative to the root. One of the two files may not exist."""

    source: str
    target: str
    mode: Mode = "translated"
    kind: PairKind = "docs"
    source_language: Language = CHINESE
    target_language: Language = ENGLISH

    @property
    def languages(self) -> tuple[Language, Language]:
        return self.source_language, self.target_language
