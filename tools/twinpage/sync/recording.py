"""Make records: from aligned blocks, or by carrying a record over one change to the files."""

from collections.abc import Iterable, Sequence

from twinpage.markdown.blocks import Document
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.record import Entry, Record, known_pairs
from twinpage.sync.sequences import rising
from twinpage.sync.verdicts import STALE, Verdict, fingerprints, judge, stale_states


def record_of(groups: Sequence[Group | Verdict], earlier: Iterable[Entry] = ()) -> Record:
    """The record that accepts these groups. One that `earlier` holds unchanged keeps its waivers."""
    waivers = {(entry.source, entry.target): entry.waived for entry in earlier if entry.waived}
    paired = [n for n, group in enumerate(groups) if group.source and group.target]
    crossed = set(paired) - {
        paired[position] for position in rising([groups[n].target[0].line for n in paired])
    }
    sides = ((fingerprints(group.source), fingerprints(group.target)) for group in groups)
    return tuple(Entry(*both, n in crossed, waivers.get(both, frozenset())) for n, both in enumerate(sides))


def accepted(pair: Pair, source: Document, target: Document, earlier: Record = ()) -> Record:
    """The record that says these two files are in sync. They are aligned afresh, so no mistake sticks."""
    return record_of(align(source.blocks, target.blocks, pair.languages, known_pairs(earlier)), earlier)


def advanced(record: Record, pair: Pair, source: Document, target: Document) -> Record:
    """The record after one step of history: a changed target is taken as the translation of its source."""
    verdicts = judge(record, source.blocks, target.blocks, pair.languages)
    behind = stale_states(pair.mode)
    if not any(verdict.state in behind for verdict in verdicts):
        is_plain = all(len(verdict.source) == len(verdict.target) == 1 for verdict in verdicts)
        return record_of(verdicts, record) if is_plain else accepted(pair, source, target, record)
    if any(verdict.state == "moved" for verdict in verdicts):
        verdicts.sort(key=lambda verdict: verdict.target_line)  # the order that the source had
    entries: list[Entry] = []
    for verdict, fresh in zip(verdicts, record_of(verdicts), strict=True):
        old = verdict.entry
        if verdict.state not in behind:
            entries.append(old if old and verdict.state == "synced" else fresh)
        elif old and verdict.state in STALE and verdict.target:
            entries.append(old._replace(target=fresh.target))  # they may come from several old entries
        elif old and not (entries and entries[-1] is old):
            entries.append(old)
    return tuple(entries)
