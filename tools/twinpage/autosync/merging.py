"""Merge the base's and the branch's versions of one translation, block by block, and of its record."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from twinpage.autosync.three_way import MergeConflict, merged
from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import as_debt, record_verdicts
from twinpage.sync.verdicts import STALE, fingerprints


class MergeSide(NamedTuple):
    page: Document | None = None
    record: Record = ()


class _MergeUnit(NamedTuple):
    """The lines of one block, or one line between blocks."""

    text: str
    blocks: tuple[str, ...]


def merged_text(before: MergeSide, base: MergeSide, branch: MergeSide, by_reviewers: Set[str]) -> str:
    """Where both changed a block, a reviewer's text stands, and else the base's: an answer can be reused."""

    def resolve(conflict: MergeConflict[_MergeUnit]) -> Sequence[_MergeUnit]:
        if by_reviewers.isdisjoint(_blocks(conflict.theirs)):
            return conflict.ours
        translate_the_same = _sources(conflict.ours, base.record) & _sources(conflict.theirs, branch.record)
        if _blocks(conflict.before) or translate_the_same:
            return conflict.theirs
        return conflict.ours + conflict.theirs

    pieces = merged(_pieces(before.page), _pieces(base.page), _pieces(branch.page), resolve)
    return "\n".join(piece.text for piece in pieces)


def merged_record(pair: Pair, sides: Sequence[MergeSide], source: Document, target: Document) -> Record:
    """Return the record of the merged pages. `sides` are the common version, the base's and the branch's."""
    before, base, branch = sides
    in_source, in_target = set(fingerprints(source.blocks)), set(fingerprints(target.blocks))

    def resolve(conflict: MergeConflict[RecordEntry]) -> Sequence[RecordEntry]:
        kept: dict[tuple[str, ...], RecordEntry] = {}
        for entry in conflict.ours + conflict.theirs:
            is_in_page = entry.target and in_target.issuperset(entry.target)
            if is_in_page and (entry.target not in kept or in_source.issuperset(entry.source)):
                kept[entry.target] = entry
        return list(kept.values())

    entries = merged(before.record, base.record, branch.record, resolve)
    on_base = set(fingerprints(base.page.blocks if base.page else ()))
    verdicts = []
    for verdict in match_record(tuple(entries), source.blocks, target.blocks, pair.languages):
        # History would take a text that arrives after the source's last change for its translation.
        is_overtaken = verdict.state in STALE and not on_base.issuperset(fingerprints(verdict.target))
        verdicts.append(as_debt(verdict) if is_overtaken and not pair.mode.owns_target else verdict)
    return record_verdicts(verdicts)


def _pieces(page: Document | None) -> list[_MergeUnit]:
    if page is None:
        return []
    lines = page.text.split("\n")
    pieces: list[_MergeUnit] = []
    done = 0
    for block in page.blocks:
        pieces += [_MergeUnit(line, ()) for line in lines[done : block.line - 1]]
        if block.line <= done:  # it starts on the last line of the block before
            last = pieces.pop()
            text = "\n".join([last.text, *lines[done : block.end_line]])
            pieces.append(_MergeUnit(text, (*last.blocks, block.fingerprint)))
        else:
            pieces.append(_MergeUnit("\n".join(lines[block.line - 1 : block.end_line]), (block.fingerprint,)))
        done = max(done, block.end_line)
    return pieces + [_MergeUnit(line, ()) for line in lines[done:]]


def _blocks(pieces: Sequence[_MergeUnit]) -> set[str]:
    return {name for piece in pieces for name in piece.blocks}


def _sources(pieces: Sequence[_MergeUnit], record: Record) -> set[str]:
    blocks = _blocks(pieces)
    return {name for entry in record if not blocks.isdisjoint(entry.target) for name in entry.source}
