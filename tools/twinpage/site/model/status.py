"""How far each language has come: every page, whether it has a twin or not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL
from twinpage.project.pairs import PairState
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import without_local


class StatusRow(NamedTuple):
    """One page in the status of one language. The counts are of source blocks that are not `local`."""

    files: dict[Language, str]
    """The files that exist, of the two that are compared."""
    state: PairState
    synced_blocks: int = 0
    total_blocks: int = 0
    debt: int = 0

    @property
    def lacks_twin(self) -> bool:
        return len(self.files) < 2


SiteStatus = dict[Language, list[StatusRow]]


def compute_status(site: Site) -> SiteStatus:
    """Return the rows of each language but the usual source. Those that need work come first."""
    status = {}
    for language in site.languages:
        if language is not site.source_language:
            rows = _build_rows(site, language)
            status[language] = sorted(rows, key=lambda row: (row.state == "synced", row.lacks_twin))
    return status


def count_synced_pages(rows: Sequence[StatusRow]) -> int:
    """Return how many of the pages are in sync as a whole."""
    return sum(row.state == "synced" for row in rows)


def _build_rows(site: Site, language: Language) -> Iterator[StatusRow]:
    compared_files: set[str] = set()
    for pair, comparison in site.comparisons.items():
        runs_backwards = pair.languages == (language, site.source_language)
        if pair.target_language is language or runs_backwards:
            compared_files |= {pair.source, pair.target}
            row = _build_pair_row(site, comparison)
            if row.files:
                yield row
    languages = {site.source_language, language}
    for page in site.pages.values():
        if compared_files.isdisjoint(page.files.values()) and page.files.keys() & languages:
            yield _build_unpaired_row(site, page, languages)


def _build_pair_row(site: Site, comparison: Comparison) -> StatusRow:
    pair = comparison.pair
    sides = {pair.source_language: pair.source, pair.target_language: pair.target}
    synced_blocks = total_blocks = 0
    for verdict in comparison.verdicts:
        blocks = sum(block.mark != LOCAL for block in verdict.source)
        total_blocks += blocks
        if verdict.state == "synced":
            synced_blocks += blocks
    return StatusRow(
        files={language: path for language, path in sides.items() if path in site.project.tree.paths},
        state=comparison.state,
        synced_blocks=synced_blocks,
        total_blocks=total_blocks,
        debt=sum(map(comparison.is_debt, comparison.verdicts)) if comparison.target else 0,
    )


def _build_unpaired_row(site: Site, page: SitePage, languages: set[Language]) -> StatusRow:
    files = {language: path for language, path in page.files.items() if language in languages}
    if len(files) == 2:
        return StatusRow(files, "unverified")
    [path] = files.values()
    return StatusRow(files, "missing", total_blocks=len(without_local(site.read_blocks(path))))
