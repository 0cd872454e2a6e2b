"""How far each language has come: every page, whether it has a twin or not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL
from twinpage.project.pairs import PairState
from twinpage.site.model.paths import SitePage
from twinpage.site.model.site import Site
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import without_local


class StatusRow(NamedTuple):
    files: dict[Language, str]
    """Those that exist, of the two that are compared."""
    state: PairState
    done: int
    total: int
    """Source blocks: those in sync, and all. A block that is marked local is in neither."""
    debt: int = 0


def status(site: Site) -> dict[Language, list[StatusRow]]:
    """For each language but the usual source, its rows. Those that need work come first."""
    return {
        language: sorted(
            _rows(site, site.source, language), key=lambda row: (row.state == "synced", len(row.files) < 2)
        )
        for language in site.languages
        if language is not site.source
    }


def pages_in_sync(rows: Sequence[StatusRow]) -> int:
    return sum(row.state == "synced" for row in rows)


def _rows(site: Site, source: Language, language: Language) -> Iterator[StatusRow]:
    covered: set[str] = set()
    for pair, comparison in site.comparisons.items():
        if pair.target_language is language or pair.languages == (language, source):
            covered |= {pair.source, pair.target}
            if (row := _compared(site, comparison)).files:
                yield row
    for entry in site.entries.values():
        if covered.isdisjoint(entry.files.values()) and entry.files.keys() & {source, language}:
            yield _unpaired(site, entry, (source, language))


def _compared(site: Site, comparison: Comparison) -> StatusRow:
    pair = comparison.pair
    sides = zip(pair.languages, (pair.source, pair.target), strict=True)
    sizes = [(sum(block.mark != LOCAL for block in each.source), each) for each in comparison.verdicts]
    return StatusRow(
        {language: path for language, path in sides if path in site.project.tree.paths},
        comparison.state,
        sum(size for size, verdict in sizes if verdict.state == "synced"),
        sum(size for size, _ in sizes),
        sum(map(comparison.is_debt, comparison.verdicts)) if comparison.target else 0,
    )


def _unpaired(site: Site, entry: SitePage, languages: tuple[Language, Language]) -> StatusRow:
    files = {language: path for language, path in entry.files.items() if language in languages}
    if len(files) == 2:
        return StatusRow(files, "unverified", 0, 0)
    document = site.document(*files.values())
    return StatusRow(files, "missing", 0, len(without_local(document.blocks)) if document else 0)
