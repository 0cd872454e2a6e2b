"""Follow each group of blocks from one version of a pair to the next, by what became of its blocks."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.lineage import edits_between
from twinpage.sync.past import PairVersion
from twinpage.sync.record import RecordEntry
from twinpage.sync.trail import Trail
from twinpage.sync.verdicts import SOURCE, TARGET, Blocks


def follow(trails: list[Trail], before: PairVersion, after: PairVersion) -> list[Trail]:
    """Give each trail its blocks of the next version. A block that is new gets a trail of its own."""
    if after.source is not before.source:
        trails = _follow_side(trails, SOURCE, before.blocks[SOURCE], after.blocks[SOURCE])
    if after.target is not before.target:
        trails = _follow_side(trails, TARGET, before.blocks[TARGET], after.blocks[TARGET])
    return trails


def is_in_source_order(trails: Sequence[Trail]) -> bool:
    starts = [trail.source[0].start for trail in trails if trail.source]
    return starts == sorted(starts)


def update_order(trails: Sequence[Trail]) -> list[Trail]:
    """Note which groups stand in the same place on both sides, and return those that have ceased to."""
    paired = [trail for trail in by_source(trails) if trail.target and trail.source[0].kind is not Kind.META]
    expected = [trail for trail in paired if trail.in_order]
    in_order = [
        expected[position]
        for position in find_longest_increasing([trail.target[0].start for trail in expected])
    ]
    if len(in_order) == len(paired):
        return []
    source_starts = [trail.source[0].start for trail in in_order]
    target_starts = [trail.target[0].start for trail in in_order]
    kept = set(in_order)
    moved = []
    for trail in paired:
        if trail in kept:
            continue
        position = bisect_left(source_starts, trail.source[0].start)
        if position == bisect_left(target_starts, trail.target[0].start):
            trail.in_order, trail.move = True, None
            source_starts.insert(position, trail.source[0].start)
            target_starts.insert(position, trail.target[0].start)
        elif trail.in_order:
            trail.in_order = False
            moved.append(trail)
    return moved


def by_source(trails: Sequence[Trail]) -> list[Trail]:
    return sorted((trail for trail in trails if trail.source), key=lambda trail: trail.source[0].start)


def _follow_side(trails: list[Trail], side: int, before: Blocks, after: Blocks) -> list[Trail]:
    owners = {id(block): trail for trail in trails for block in (trail.source, trail.target)[side]}
    heirs: dict[int, Trail] = {}
    for edit in edits_between(before, after):
        first, *others = dict.fromkeys(owners[id(block)] for block in edit.before)
        for other in others:  # their blocks were joined into one
            _absorb(first, other)
            owners.update((id(block), first) for block in (first.source, first.target)[side])
            heirs.update((key, first) for key, trail in list(heirs.items()) if trail is other)
        for block in edit.after:
            heirs[id(block)] = first
    held: dict[Trail, list[Block]] = {trail: [] for trail in trails}
    for block in after:
        held.setdefault(heirs.get(id(block)) or Trail.new((), ()), []).append(block)
    return list(_holding(held, side))


def _holding(held: dict[Trail, list[Block]], side: int) -> Iterator[Trail]:
    for trail, blocks in held.items():
        if side == SOURCE:
            trail.take(tuple(blocks), trail.target)
        else:
            trail.take(trail.source, tuple(blocks))
        if trail.source or trail.target:
            yield trail


def _in_order(blocks: Blocks) -> Blocks:
    return tuple(sorted(blocks, key=lambda block: block.start))


def _absorb(trail: Trail, other: Trail) -> None:
    trail.take(_in_order(trail.source + other.source), _in_order(trail.target + other.target))
    trail.entry = RecordEntry(
        trail.entry.source + other.entry.source, trail.entry.target + other.entry.target
    )
    trail.judged = trail.judged[0] + other.judged[0], trail.judged[1] + other.judged[1]
    if trail.state == "synced":
        trail.state, trail.reason, trail.on_branch = other.state, other.reason, other.on_branch
    other.take((), ())
