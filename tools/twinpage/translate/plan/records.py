"""Ways of looking at a pair's record that several parts of the plan share."""

from collections.abc import Iterable

from twinpage.project.pairs import Pair
from twinpage.sync.record import Record, RecordEntry


def source_fingerprints(entries: Iterable[RecordEntry]) -> set[str]:
    """Return the fingerprints of all source blocks that these entries hold."""
    fingerprints: set[str] = set()
    for entry in entries:
        fingerprints.update(entry.source)
    return fingerprints


def target_fingerprints(entries: Iterable[RecordEntry]) -> set[str]:
    """Return the fingerprints of all target blocks that these entries hold."""
    fingerprints: set[str] = set()
    for entry in entries:
        fingerprints.update(entry.target)
    return fingerprints


def reverse_pair(pair: Pair) -> Pair:
    """Return the pair as seen from its target, which may lead in a mirrored pair."""
    return Pair(
        source=pair.target,
        target=pair.source,
        mode=pair.mode,
        kind=pair.kind,
        source_language=pair.target_language,
        target_language=pair.source_language,
    )


def reverse_record(record: Record) -> Record:
    """Return the record that goes with the reversed pair."""
    entries = []
    for entry in record:
        entries.append(
            entry._replace(source=entry.target, target=entry.source, debt=entry.ahead, ahead=entry.debt)
        )
    return tuple(entries)
