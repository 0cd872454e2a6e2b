"""What reviewers wrote on the standing branch, and the record that accepts it."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.autosync.place import SyncPlace
from twinpage.git.history import OwnChanges
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import record_accepting
from twinpage.sync.verdicts import Fingerprints, Verdict, fingerprints


@dataclass(frozen=True)
class ReviewerEdits:
    """People's changes to one translation, by the fingerprints of its blocks."""

    written: dict[str, Fingerprints]
    """For each block that they wrote, the source blocks that it stood for at that time."""
    removed: set[str]


def read_reviewer_edits(place: SyncPlace, commits: Sequence[OwnChanges], pair: Pair) -> ReviewerEdits:
    """Return what these commits did to a pair's target. What a merge only brings in does not count."""
    edits = ReviewerEdits(written={}, removed=set())
    for commit in commits:
        if pair.target not in commit.paths:
            continue
        project = place.project_at(commit.id)
        blocks = _read_fingerprints(project, pair.target)
        parents_blocks = [
            _read_fingerprints(place.project_at(parent), pair.target) for parent in commit.parents
        ]
        new_blocks = blocks.difference(*parents_blocks)
        for verdict in Comparer(project).compare(pair).verdicts:
            for fingerprint in new_blocks.intersection(fingerprints(verdict.target)):
                edits.written[fingerprint] = fingerprints(verdict.source)
        if parents_blocks:
            edits.removed.update(set.intersection(*parents_blocks) - blocks)
    return edits


def record_reviewer_edits(comparison: Comparison, edits: ReviewerEdits) -> Record:
    """Return the record that accepts these edits. A block whose source has changed since then is stale."""
    verdicts, accepted = [], []
    for verdict in comparison.verdicts:
        source = fingerprints(verdict.source)
        target = fingerprints(verdict.target)
        seen_source = next((edits.written[block] for block in target if block in edits.written), None)
        if seen_source and set(seen_source).isdisjoint(source):
            # The reviewer translated an older source, so the record must pair their text with that one.
            entry = RecordEntry(seen_source, target)
            verdict = verdict._replace(
                state="changed" if source else "removed", entry=entry, reason=Reason.RECORDED
            )
        elif seen_source is not None or _has_lost_a_block(verdict, edits):
            accepted.append(verdict)
        verdicts.append(verdict)
    return record_accepting(verdicts, lambda verdict: verdict in accepted)


def _read_fingerprints(project: Project, path: str) -> set[str]:
    page = project.pages.document(path)
    return set(fingerprints(page.blocks)) if page else set()


def _has_lost_a_block(verdict: Verdict, edits: ReviewerEdits) -> bool:
    """Return whether a reviewer has removed a block from this group's translation."""
    if not (verdict.entry and verdict.state == "edited"):
        return False
    return not edits.removed.isdisjoint(verdict.entry.target)
