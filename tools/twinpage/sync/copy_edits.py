"""Source edits that their commits declare harmless, with the trailer `Translation: unchanged`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from twinpage.sync.record import Record
from twinpage.sync.sequences import counterparts, rising
from twinpage.sync.verdicts import STALE, Verdict, fingerprints

Fingerprints = Sequence[str]
CopyEdit = tuple[Fingerprints, Fingerprints]
"""The blocks of a source before and after one such commit."""


def excused(verdicts: Sequence[Verdict], record: Record, edits: Iterable[CopyEdit]) -> list[Verdict]:
    """The same verdicts, with those in sync that only copy-edits, oldest first, have made stale.

    A copy-edit of a block that was stale already excuses nothing.
    """
    translated = {name for entry in record for name in entry.source}
    made: set[str] = set()
    dropped: set[str] = set()
    moved: set[str] = set()
    for before, after in edits:
        matches = counterparts(before, after)
        order = [matches[position] for position in sorted(matches)]
        if order != sorted(order):
            moved.update(after)
        for old, new in _replacements(before, after, matches):
            if translated.issuperset(old):
                translated.update(new)
                made.update(new)
                dropped.update(old)

    def is_excused(verdict: Verdict) -> bool:
        if verdict.state not in STALE or verdict.debt or not (made or dropped or moved):
            return False
        now, was = set(fingerprints(verdict.source)), set(verdict.entry.source if verdict.entry else ())
        return now <= moved if verdict.state == "moved" else now - was <= made and was - now <= dropped

    return [v._replace(state="synced", entry=None) if is_excused(v) else v for v in verdicts]


def _replacements(before: Fingerprints, after: Fingerprints, matches: dict[int, int]) -> Iterator[CopyEdit]:
    """Each run of blocks that went, with the run that took its place: one for one where they are as many."""
    pairs = sorted(matches.items())
    anchors = [pairs[position] for position in rising([there for _, there in pairs])]
    runs: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (blocks, kept) in enumerate(((before, set(matches)), (after, set(matches.values())))):
        cuts, gap = {anchor[side] for anchor in anchors}, 0
        for position, name in enumerate(blocks):
            gap += position in cuts
            if position not in kept:
                runs[gap][side].append(name)
    for old, new in runs.values():
        if len(old) == len(new):
            yield from (([one], [other]) for one, other in zip(old, new, strict=True))
        else:
            yield old, new
