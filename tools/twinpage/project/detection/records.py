"""Tell a family's source language from its records.

A record is stored under its target's path, so the source is the language that has the fewest. Several may
have equally few, as when a third language is new or the pages were moved. A record also holds the
fingerprints of its source's blocks, and those then show which language it was made from.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.families import TreeFamilies
from twinpage.project.detection.family import Family, PageVersions
from twinpage.project.detection.survey import PageSurvey, sample


class _RecordedPage(NamedTuple):
    page: PageVersions
    record: str
    """The path of one of its records."""


def find_recorded_source(family: Family, view: TreeFamilies) -> Language | None:
    """Return the language that a family's records were made from, or None if no record tells."""
    pages = family.find_pages(view.survey_with_deleted)
    recorded = []
    record_counts = dict.fromkeys(family.sides, 0)
    for page in pages:
        for language, path in page.items():
            if path in view.records:
                recorded.append(_RecordedPage(page, view.records[path]))
                record_counts[language] += 1
    fewest = min(record_counts.values())
    candidates = [language for language in family.sides if record_counts[language] == fewest]
    if len(candidates) == 1:
        return candidates[0]

    examples = sample(recorded or _find_moved_pages(pages, view))
    known_blocks: Counter[Language] = Counter()
    for language in candidates:
        known_blocks[language] = _count_source_blocks(language, examples, view.survey)
    (best, most), (_, second_most) = known_blocks.most_common(2)
    if most > second_most:
        return best
    return family.restrict_to(candidates).default_source if recorded else None


def _find_moved_pages(pages: Sequence[PageVersions], view: TreeFamilies) -> list[_RecordedPage]:
    """Match pages, by their file names, with the records whose target is gone."""
    records_by_name = {}
    for target, record in view.records.items():
        if not view.survey.opening(target):
            records_by_name[posixpath.basename(target)] = record
    moved = []
    for page in pages:
        for path in page.values():
            name = posixpath.basename(path)
            if name in records_by_name:
                moved.append(_RecordedPage(page, records_by_name[name]))
    return moved


def _count_source_blocks(language: Language, examples: Sequence[_RecordedPage], survey: PageSurvey) -> int:
    """Count the blocks in this language that the records have on their source side."""
    total = 0
    for page, record in examples:
        source_fingerprints: set[str] = set()
        for line in survey.opening(record).splitlines():
            source_side, _, _ = line.partition("=")
            source_fingerprints.update(source_side.split())
        if language not in page:
            continue
        try:
            blocks = parse_text(survey.opening(page[language])).blocks
        except Unreadable:
            continue
        total += len(source_fingerprints.intersection(block.fingerprint for block in blocks))
    return total
