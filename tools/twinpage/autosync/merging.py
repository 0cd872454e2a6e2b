"""Merge the base's and the branch's versions of one translation, block by block, and of its record."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from twinpage.autosync.three_way import MergeConflict, merge_sequences
from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import as_debt, record_verdicts
from twinpage.sync.verdicts import STALE, fingerprints


class MergeSide(NamedTuple):
    """One version of a translation, with its record. The page is None where there is no such version."""

    page: Document | None = None
    record: Record = ()


class MergeSides(NamedTuple):
    """The three versions of a translation. In a conflict, the base's is `ours` and the branch's `theirs`."""

    fork: MergeSide
    base: MergeSide
    branch: MergeSide


class _MergeUnit(NamedTuple):
    """The lines of one block, or one line between blocks."""

    text: str
    fingerprints: tuple[str, ...] = ()
    """Several where blocks share a line, and none between blocks."""


def merge_pages(sides: MergeSides, reviewers_blocks: Set[str]) -> str:
    """Return the text of the merged translation.

    Where both sides changed a block, the branch's text stands if a reviewer wrote it, which
    `reviewers_blocks` tells by fingerprint. Otherwise the base's does, since an answer can be used again.
    """

    def resolve(conflict: MergeConflict[_MergeUnit]) -> Sequence[_MergeUnit]:
        if reviewers_blocks.isdisjoint(_collect_fingerprints(conflict.theirs)):
            return conflict.ours
        base_sources = _find_sources(conflict.ours, sides.base.record)
        branch_sources = _find_sources(conflict.theirs, sides.branch.record)
        if _collect_fingerprints(conflict.before) or base_sources & branch_sources:
            return conflict.theirs
        return conflict.ours + conflict.theirs  # Each side has added something else at the same place.

    units = merge_sequences(
        before=_split_into_units(sides.fork.page),
        ours=_split_into_units(sides.base.page),
        theirs=_split_into_units(sides.branch.page),
        resolve=resolve,
    )
    return "\n".join(unit.text for unit in units)


def merge_records(pair: Pair, sides: MergeSides, source: Document, target: Document) -> Record:
    """Return the record for the merged pages `source` and `target`."""
    in_source = set(fingerprints(source.blocks))
    in_target = set(fingerprints(target.blocks))

    def resolve(conflict: MergeConflict[RecordEntry]) -> Sequence[RecordEntry]:
        """Keep one entry for each text that is in the merged page, and prefer one for today's source."""
        by_target: dict[tuple[str, ...], RecordEntry] = {}
        for entry in conflict.ours + conflict.theirs:
            is_in_page = entry.target and in_target.issuperset(entry.target)
            if is_in_page and (entry.target not in by_target or in_source.issuperset(entry.source)):
                by_target[entry.target] = entry
        return list(by_target.values())

    entries = merge_sequences(sides.fork.record, sides.base.record, sides.branch.record, resolve)
    on_base = set(fingerprints(sides.base.page.blocks if sides.base.page else ()))
    verdicts = []
    for verdict in match_record(tuple(entries), source.blocks, target.blocks, pair.languages):
        # History would take a text that arrives after the source's last change for its translation.
        arrives_stale = verdict.state in STALE and not on_base.issuperset(fingerprints(verdict.target))
        verdicts.append(as_debt(verdict) if arrives_stale and not pair.mode.owns_target else verdict)
    return record_verdicts(verdicts)


def _split_into_units(page: Document | None) -> list[_MergeUnit]:
    if page is None:
        return []
    lines = page.text.split("\n")
    units: list[_MergeUnit] = []
    lines_taken = 0
    for block in page.blocks:
        if block.line <= lines_taken:  # It starts on the last line of the block before.
            previous = units.pop()
            text = "\n".join([previous.text, *lines[lines_taken : block.end_line]])
            units.append(_MergeUnit(text, (*previous.fingerprints, block.fingerprint)))
        else:
            units += [_MergeUnit(line) for line in lines[lines_taken : block.line - 1]]
            text = "\n".join(lines[block.line - 1 : block.end_line])
            units.append(_MergeUnit(text, (block.fingerprint,)))
        lines_taken = max(lines_taken, block.end_line)
    return units + [_MergeUnit(line) for line in lines[lines_taken:]]


def _collect_fingerprints(units: Sequence[_MergeUnit]) -> set[str]:
    collected: set[str] = set()
    for unit in units:
        collected.update(unit.fingerprints)
    return collected


def _find_sources(units: Sequence[_MergeUnit], record: Record) -> set[str]:
    """Return the fingerprints of the source blocks that these units translate, by the record."""
    targets = _collect_fingerprints(units)
    sources: set[str] = set()
    for entry in record:
        if not targets.isdisjoint(entry.target):
            sources.update(entry.source)
    return sources
