"""Bring the records up to date with a release's edits, so that its own commit makes no pair stale."""

from collections.abc import Mapping, Sequence

from twinpage.markdown.blocks import Document
from twinpage.markdown.parse.parser import parse
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparison, compare_pairs
from twinpage.sync.matching import match_record
from twinpage.sync.recording import record_verdicts
from twinpage.sync.replaced import find_replaced_entries
from twinpage.sync.verdicts import fingerprints


def record_edits(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes that record what these edits do to both sides of a pair.

    Whatever was out of step before stays so.
    """
    edited = {change.path: change.after for change in changes if change.after is not None}
    pairs: list[Pair] = []
    for path in edited:
        pairs += project.pages.pairs_of(path)
    record_changes = []
    for comparison in compare_pairs(project, dict.fromkeys(pairs)):
        if comparison.stored:  # With no record, history will see both sides change together.
            record_changes += _record_pair(project, comparison, edited)
    return record_changes


def _record_pair(project: Project, comparison: Comparison, edited: Mapping[str, bytes]) -> list[FileChange]:
    if not (comparison.source and comparison.target):
        return []
    pair = comparison.pair
    source = _parse_if_edited(project, pair.source, edited) or comparison.source
    target = _parse_if_edited(project, pair.target, edited) or comparison.target
    out_of_step: set[str] = set()
    for verdict in comparison.verdicts:
        if verdict.state != "synced":
            out_of_step.update(fingerprints(verdict.blocks))

    verdicts = match_record(comparison.record, source.blocks, target.blocks, pair.languages)
    replaced = find_replaced_entries(comparison.record, verdicts)
    settled = []
    for verdict in verdicts:
        is_our_edit = verdict.state == "unrecorded" and out_of_step.isdisjoint(fingerprints(verdict.blocks))
        if is_our_edit:
            unreviewed = verdict in replaced and replaced[verdict].unreviewed  # A new date is no review.
            verdict = verdict._replace(state="synced", unreviewed=unreviewed)
        settled.append(verdict)
    return comparison.record_changes(record_verdicts(settled))


def _parse_if_edited(project: Project, path: str, edited: Mapping[str, bytes]) -> Document | None:
    return parse(edited[path], path, project.encoding_of(path)) if path in edited else None
