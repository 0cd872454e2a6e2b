"""Collect the project's own translations that may be shown to a translator as examples."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.project.modes import Mode
from twinpage.project.project import Project
from twinpage.store.answers import Receipts
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.likeness import VERBATIM
from twinpage.translate.segment import WorkSegment

_LONGEST_EXAMPLE = 800
"""The most characters of an example's two sides together."""


class ExampleCandidate(NamedTuple):
    """A block of the project and its translation, which may serve as an example."""

    source: Block
    target: Block
    by_person: bool


def collect_translated_blocks(
    project: Project, comparisons: Iterable[Comparison], segments: Sequence[WorkSegment]
) -> Iterator[ExampleCandidate]:
    """Yield the blocks that are in sync, in the segments' direction. One that is sent again is left out."""
    receipts = Receipts(project.git.directory if project.git else None)
    sent = {(segment.path, segment.source) for segment in segments}
    for comparison in comparisons:
        pair = comparison.pair
        twins = list(_find_prose_in_sync(comparison))
        source_path, target_path = pair.source, pair.target
        if pair.languages != segments[0].languages:  # A mirrored pair serves both ways.
            source_path, target_path = pair.target, pair.source
            twins = [(target, source) for source, target in twins]
        by_people = _find_peoples_blocks([target for _, target in twins], target_path, pair.mode, receipts)
        for source, target in twins:
            is_short = len(source.source) + len(target.source) <= _LONGEST_EXAMPLE
            if is_short and (source_path, source.source) not in sent:
                yield ExampleCandidate(source, target, by_person=target in by_people)


def _find_prose_in_sync(comparison: Comparison) -> Iterator[tuple[Block, Block]]:
    """Yield each block of prose that exactly one block translates, with nothing waived."""
    if comparison.origin == "none":
        return
    for verdict in comparison.verdicts:
        if verdict.state != "synced" or len(verdict.source) != 1 or len(verdict.target) != 1:
            continue
        source, target = verdict.blocks
        is_prose = source.kind not in VERBATIM and not source.setting and not (source.mark or target.mark)
        has_waiver = verdict.entry and verdict.entry.waived
        if is_prose and source.text != target.text and not has_waiver:
            yield source, target


def _find_peoples_blocks(blocks: Sequence[Block], path: str, mode: Mode, receipts: Receipts) -> set[Block]:
    """Return those of a page's translated blocks that a person wrote, as far as this clone can tell.

    A block with no receipt was not written by `translate` in this clone, and so counts as a person's. But if
    most of a generated page has no receipts, it was likely generated in another clone, and none counts.
    """
    tag = page_tag(path)
    without_receipt = {block for block in blocks if not receipts.holds(tag, block.source)}
    if mode.owns_target and 2 * len(without_receipt) > len(blocks):
        return set()
    return without_receipt
