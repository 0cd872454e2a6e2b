"""A release's edits to paired pages: the date in the dev notes, and the records of all that it changes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.encoding import decode_verbatim, encode
from twinpage.markdown.parse.parser import parse
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparison, compare_pairs
from twinpage.sync.matching import match_record
from twinpage.sync.recording import record_verdicts
from twinpage.sync.replaced import find_replaced_entries
from twinpage.sync.verdicts import Verdict, fingerprints

_PLACEHOLDER = lazy_regex(r"YYYY([./-])MM\1DD")
_LINE_START = lazy_regex(r"(?<=\n)|(?<=\r)(?!\n)")


def version_headings(document: Document | None, version: str) -> list[Block]:
    named = re.compile(rf"(?<![\d.]){re.escape(version)}(?!\.?\d|-?(?:a|b|rc|alpha|beta|dev)\.?\d)")
    blocks = document.blocks if document else ()
    return [block for block in blocks if block.kind is Kind.HEADING and named.search(block.source)]


def is_undated(block: Block) -> bool:
    return block.kind is Kind.HEADING and bool(_PLACEHOLDER.search(block.source))


def date_notes(project: Project, paths: Iterable[str], version: str, day: date) -> list[FileChange]:
    """Fill in the date of each heading that names the version."""
    changes = []
    for path in paths:
        headings = [
            block for block in version_headings(project.pages.document(path), version) if is_undated(block)
        ]
        if headings and (before := project.tree.read(path)):
            changes.append(FileChange(path, before, _dated(before, project.encoding_of(path), headings, day)))
    return changes


def record_changes(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Record what these edits change on both sides of a pair. Whatever was out of step stays so."""
    edited = {change.path: change.after for change in changes if change.after is not None}
    pairs = dict.fromkeys(pair for path in edited for pair in project.pages.pairs_of(path))
    return [
        change
        for comparison in compare_pairs(project, pairs)
        if comparison.stored  # With no record, history will see both sides change together.
        for change in _recorded(project, comparison, edited)
    ]


def _recorded(project: Project, comparison: Comparison, edited: Mapping[str, bytes]) -> list[FileChange]:
    pair = comparison.pair
    if not (comparison.source and comparison.target):
        return []
    source, target = (
        parse(edited[path], path, project.encoding_of(path)) if path in edited else document
        for path, document in ((pair.source, comparison.source), (pair.target, comparison.target))
    )
    behind = {b.fingerprint for v in comparison.verdicts if v.state != "synced" for b in v.blocks}

    verdicts = match_record(comparison.record, source.blocks, target.blocks, pair.languages)
    replaced = find_replaced_entries(comparison.record, verdicts)

    def settled(verdict: Verdict) -> Verdict:
        if verdict.state != "unrecorded" or not behind.isdisjoint(fingerprints(verdict.blocks)):
            return verdict
        unreviewed = verdict in replaced and replaced[verdict].unreviewed  # A new date is no review.
        return verdict._replace(state="synced", unreviewed=unreviewed)

    return comparison.record_changes(record_verdicts(list(map(settled, verdicts))))


def _dated(data: bytes, encoding: str, headings: list[Block], day: date) -> bytes:
    text, form = decode_verbatim(data, encoding)
    lines = _LINE_START.split(text)
    for heading in headings:
        for index in range(heading.line - 1, heading.end_line):
            lines[index] = _PLACEHOLDER.sub(
                lambda match: day.isoformat().replace("-", match[1]), lines[index]
            )
    return encode("".join(lines), form)
