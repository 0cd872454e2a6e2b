"""Make records: from aligned blocks, or from verdicts."""

from collections.abc import Callable, Iterable, Sequence

from steadyhand.text.matching import keep_in_order
from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry, known_pairs
from twinpage.sync.verdicts import STALE, Verdict, fingerprints, without_local


def record_groups(groups: Sequence[Group | Verdict], earlier: Iterable[RecordEntry] = ()) -> Record:
    """Return the record that accepts these groups. One that `earlier` holds unchanged keeps its waivers."""
    waivers = {entry.sides: entry.waived for entry in earlier if entry.waived}
    target_starts = []
    for number, group in enumerate(groups):
        if group.source and group.target:
            target_starts.append((number, group.target[0].start))
    out_of_order = {number for number, _ in set(target_starts).difference(keep_in_order(target_starts))}
    entries = []
    for number, group in enumerate(groups):
        sides = fingerprints(group.source), fingerprints(group.target)
        entries.append(
            RecordEntry(*sides, reordered=number in out_of_order, waived=waivers.get(sides, frozenset()))
        )
    return tuple(entries)


def record_as_accepted(pair: Pair, source: Document, target: Document, earlier: Record = ()) -> Record:
    """Return the record that says these two files are in sync and reviewed.

    They are aligned afresh, so that a wrong pairing in the earlier record does not last.
    """
    groups = align(
        without_local(source.blocks), without_local(target.blocks), pair.languages, known_pairs(earlier)
    )
    return record_groups(groups, earlier)


def record_accepting(verdicts: Sequence[Verdict], is_accepted: Callable[[Verdict], bool]) -> Record:
    """Return the record that accepts some of these groups as reviewed. The others keep their state.

    A group is judged by comparing it with its entry, so the entry that it gets here decides its next state:

        old entry    today    state      if accepted    if not
        A = a        A, a     synced     A = a          A = a
        B = b        B2, b    changed    B2 = b         B = b, which B2 still does not match
        none         C        added      C = -          none, so that C is still new

    Accepting also clears a group's `unreviewed` flag.
    """
    verdicts = [verdict for verdict in verdicts if without_local(verdict.blocks)]
    moved = [verdict for verdict in verdicts if verdict.state == "moved" and not verdict.debt]
    keeps_old_order = not all(map(is_accepted, moved))
    if keeps_old_order:
        # A move shows only if the record has the source's old order, which is the one that the target has.
        verdicts.sort(key=lambda verdict: verdict.target_line)

    entries: list[RecordEntry] = []
    for verdict, fresh in zip(verdicts, record_groups(verdicts), strict=True):
        if verdict.state == "synced":
            entry = _keep_in_sync(verdict.entry, fresh, keeps_old_order)
            entries.append(entry._replace(unreviewed=verdict.unreviewed and not is_accepted(verdict)))
        elif is_accepted(verdict):
            # In the old order, an accepted move would show again, unless its entry excuses it.
            needs_excuse = keeps_old_order and verdict.state == "moved"
            entries.append(fresh._replace(reordered=fresh.reordered or needs_excuse))
        elif verdict.entry:
            entry = _keep_out_of_sync(verdict, verdict.entry, fresh)
            is_written = bool(entries) and entries[-1] is entry  # neighbours may be parts of one old entry
            if not is_written:
                entries.append(entry)
    return tuple(entries)


def record_verdicts(verdicts: Sequence[Verdict]) -> Record:
    """Return the record under which each of these groups keeps its state."""
    return record_accepting(verdicts, lambda verdict: False)


def as_debt(verdict: Verdict) -> Verdict:
    """Return a stale verdict as debt: its entry holds what was in sync, and what stands there now."""
    source = fingerprints(verdict.source)
    target = fingerprints(verdict.target)
    old = verdict.entry or RecordEntry((), ())
    if verdict.state == "edited":
        entry = RecordEntry(source, old.target, ahead=target)
    else:
        entry = RecordEntry(old.source, target, debt=source)
    return verdict._replace(entry=entry._replace(unreviewed=verdict.unreviewed), reason=Reason.DEBT)


def _keep_in_sync(old: RecordEntry | None, fresh: RecordEntry, keeps_old_order: bool) -> RecordEntry:
    """Return the entry of a group that is in sync. `fresh` is the one made from today's blocks and order."""
    if old is None:
        return fresh
    if keeps_old_order:
        return old
    return fresh._replace(waived=old.waived)


def _keep_out_of_sync(verdict: Verdict, old: RecordEntry, fresh: RecordEntry) -> RecordEntry:
    """Return the entry under which a group stays out of sync. `fresh` is the one that would accept it."""
    if verdict.debt:
        return old._replace(reordered=fresh.reordered)
    if verdict.state in STALE and verdict.target:
        # The target's blocks may come from several old entries.
        reordered = old.reordered or (fresh.reordered and verdict.state != "moved")
        return old._replace(target=fresh.target, reordered=reordered, unreviewed=verdict.unreviewed)
    if verdict.state == "edited" and len(old.source) == len(fresh.source) and not old.is_debt:
        return old._replace(source=fresh.source)  # its source may have been retyped
    return old
