"""Make records: from aligned blocks, or from verdicts."""

from collections.abc import Callable, Iterable, Sequence

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.reasons import Reason
from twinpage.sync.record import Record, RecordEntry, known_pairs
from twinpage.sync.verdicts import STALE, Verdict, fingerprints, without_local


def record_groups(groups: Sequence[Group | Verdict], earlier: Iterable[RecordEntry] = ()) -> Record:
    """The record that accepts these groups. One that `earlier` holds unchanged keeps its waivers."""
    waivers = {(entry.source, entry.target): entry.waived for entry in earlier if entry.waived}
    paired = [n for n, group in enumerate(groups) if group.source and group.target]
    crossed = set(paired) - {
        paired[position] for position in find_longest_increasing([groups[n].target[0].start for n in paired])
    }
    sides = ((fingerprints(group.source), fingerprints(group.target)) for group in groups)
    return tuple(
        RecordEntry(*both, n in crossed, waivers.get(both, frozenset())) for n, both in enumerate(sides)
    )


def record_as_accepted(pair: Pair, source: Document, target: Document, earlier: Record = ()) -> Record:
    """The record that says these two files are in sync and reviewed.

    They are aligned afresh, so no mistake sticks.
    """
    return record_groups(
        align(
            without_local(source.blocks), without_local(target.blocks), pair.languages, known_pairs(earlier)
        ),
        earlier,
    )


def record_accepting(verdicts: Sequence[Verdict], is_accepted: Callable[[Verdict], bool]) -> Record:
    """The record that accepts some of these groups as reviewed. The others keep their state under it."""
    verdicts = [verdict for verdict in verdicts if without_local(verdict.blocks)]
    keeps_moves = any(v.state == "moved" and not (v.debt or is_accepted(v)) for v in verdicts)
    if keeps_moves:
        verdicts = sorted(verdicts, key=lambda verdict: verdict.target_line)  # the order that the source had
    entries: list[RecordEntry] = []
    for verdict, fresh in zip(verdicts, record_groups(verdicts), strict=True):
        old = verdict.entry
        if verdict.state == "synced":
            if old:
                fresh = old if keeps_moves else fresh._replace(waived=old.waived)
            entries.append(fresh._replace(unreviewed=verdict.unreviewed and not is_accepted(verdict)))
        elif is_accepted(verdict):
            entries.append(
                fresh._replace(reordered=True) if keeps_moves and verdict.state == "moved" else fresh
            )
        elif old and verdict.debt:
            entries.append(old._replace(reordered=fresh.reordered))
        elif old and verdict.state in STALE and verdict.target:
            # The target's blocks may come from several old entries.
            reordered = old.reordered or (fresh.reordered and verdict.state != "moved")
            entries.append(
                old._replace(target=fresh.target, reordered=reordered, unreviewed=verdict.unreviewed)
            )
        elif old and verdict.state == "edited" and len(old.source) == len(fresh.source) and not old.is_debt:
            entries.append(old._replace(source=fresh.source))  # its source may have been retyped
        elif old and not (entries and entries[-1] is old):
            entries.append(old)
    return tuple(entries)


def record_verdicts(verdicts: Sequence[Verdict]) -> Record:
    """The record under which each of these groups keeps its state."""
    return record_accepting(verdicts, lambda verdict: False)


def as_debt(verdict: Verdict) -> Verdict:
    """Return a stale verdict as debt: its entry holds what was in sync, and what stands there now."""
    source, target = fingerprints(verdict.source), fingerprints(verdict.target)
    was = verdict.entry or RecordEntry((), ())
    if verdict.state == "edited":
        entry = RecordEntry(source, was.target, ahead=target)
    else:
        entry = RecordEntry(was.source, target, debt=source)
    return verdict._replace(entry=entry._replace(unreviewed=verdict.unreviewed), reason=Reason.DEBT)
