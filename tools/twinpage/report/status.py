"""How far each pair and each language is in sync, as data."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.report.results import PairReport


@dataclass(frozen=True)
class BlockStatus:
    """The state of one block of a source and of its translation, or of several that were aligned as one."""

    state: str
    kind: str
    in_sync: bool
    debt: bool
    source_lines: tuple[int, int] | None
    target_lines: tuple[int, int] | None
    """The first line and the last, or None on a side that lacks the group."""
    reason: str
    """Why it has this state."""
    reviewed: bool
    """False where the target came from an answer that nobody has edited or accepted, or is yet to come."""


@dataclass(frozen=True)
class PairStatus(PairReport):
    """A pair with the state of each of its blocks, and a count of its findings."""

    language: str
    """The target's."""
    errors: int
    warnings: int
    translated: int
    """How many groups have a translation. A copy, such as a listing, is none."""
    unreviewed: int
    verdicts: tuple[BlockStatus, ...]


@dataclass(frozen=True)
class LanguageStatus:
    """How much of one language is translated, and how much of that a person has reviewed."""

    language: str
    translated: int
    unreviewed: int
    reviewed_share: float | None
    """From 0 to 1, or None while nothing is translated."""


@dataclass(frozen=True)
class StatusReport:
    """What `twinpage status` reports."""

    pairs: tuple[PairStatus, ...]
    languages: tuple[LanguageStatus, ...]


def build_status_report(pairs: Sequence[PairStatus]) -> StatusReport:
    """Return the report on these pairs, with each language's totals."""
    languages = []
    for language, language_pairs in group_by_language(pairs).items():
        translated = sum(pair.translated for pair in language_pairs)
        unreviewed = sum(pair.unreviewed for pair in language_pairs)
        share = (translated - unreviewed) / translated if translated else None
        languages.append(LanguageStatus(language, translated, unreviewed, share))
    return StatusReport(tuple(pairs), tuple(languages))


def group_by_language(pairs: Sequence[PairStatus]) -> dict[str, list[PairStatus]]:
    """Return the pairs of each target language, in the order in which the languages first appear."""
    by_language: dict[str, list[PairStatus]] = {}
    for pair in pairs:
        by_language.setdefault(pair.language, []).append(pair)
    return by_language
