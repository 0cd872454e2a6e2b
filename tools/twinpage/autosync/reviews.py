"""What reviewers wrote on the standing branch, and the record that accepts it."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.autosync.place import SyncPlace
from twinpage.git.history import OwnChanges
from twinpage.project.pairs import Pair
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


def edits_in(place: SyncPlace, commits: Sequence[OwnChanges], pair: Pair) -> ReviewerEdits:
    """Return what these commits did to a pair's target. What a merge only brings in does not count."""

    def blocks(commit: str) -> set[str]:
        page = place.project_at(commit).pages.document(pair.target)
        return set(fingerprints(page.blocks if page else ()))

    edits = ReviewerEdits({}, set())
    for commit in commits:
        if pair.target not in commit.paths:
            continue
        before = [blocks(parent) for parent in commit.parents]
        after = blocks(commit.id)
        new = after.difference(*before)
        for verdict in Comparer(place.project_at(commit.id)).compare(pair).verdicts:
            for name in new.intersection(fingerprints(verdict.target)):
                edits.written[name] = fingerprints(verdict.source)
        edits.removed.update(set.intersection(*before) - after if before else ())
    return edits


def record_with(comparison: Comparison, edits: ReviewerEdits) -> Record:
    """Return the record that accepts these edits. A block whose source has changed since then is stale."""
    verdicts, accepted = [], []
    for verdict in comparison.verdicts:
        target = fingerprints(verdict.target)
        sources_seen = [edits.written[name] for name in target if name in edits.written]
        source = fingerprints(verdict.source)
        if sources_seen and sources_seen[0] and set(sources_seen[0]).isdisjoint(source):
            entry = RecordEntry(sources_seen[0], target)
            verdict = verdict._replace(
                state="changed" if source else "removed", entry=entry, reason=Reason.RECORDED
            )
        elif sources_seen or _lost_a_block(verdict, edits):
            accepted.append(verdict)
        verdicts.append(verdict)
    return record_accepting(verdicts, accepted.__contains__)


def _lost_a_block(verdict: Verdict, edits: ReviewerEdits) -> bool:
    was = verdict.entry.target if verdict.entry and verdict.state == "edited" else ()
    return not edits.removed.isdisjoint(was)
