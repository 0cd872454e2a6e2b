"""Follow each group of blocks from one version of a pair to the next, by what became of its blocks."""

from twinpage.markdown.blocks import Block
from twinpage.sync.past import PairVersion
from twinpage.sync.replay.lineage import find_edits
from twinpage.sync.replay.trail import Trail
from twinpage.sync.verdicts import SOURCE, TARGET, Blocks


def follow_trails(trails: list[Trail], before: PairVersion, after: PairVersion) -> list[Trail]:
    """Give each trail its blocks of the next version. A block that is new gets a trail of its own."""
    if after.source is not before.source:
        trails = _follow_side(trails, SOURCE, before.blocks[SOURCE], after.blocks[SOURCE])
    if after.target is not before.target:
        trails = _follow_side(trails, TARGET, before.blocks[TARGET], after.blocks[TARGET])
    return trails


def _follow_side(trails: list[Trail], side: int, before: Blocks, after: Blocks) -> list[Trail]:
    heirs = _find_heirs(trails, side, before, after)
    new_blocks: dict[Trail, list[Block]] = {trail: [] for trail in trails}
    for block in after:
        if trail := heirs.get(id(block)):
            new_blocks[trail].append(block)
        else:
            new_blocks[Trail.unjudged((), ())] = [block]
    for trail, blocks in new_blocks.items():
        trail.set_side(side, tuple(blocks))
    return [trail for trail in new_blocks if trail.source or trail.target]


def _find_heirs(trails: list[Trail], side: int, before: Blocks, after: Blocks) -> dict[int, Trail]:
    """Map the `id` of each block of `after` to the trail that it continues.

    Where the blocks of several trails were joined into one, the first trail absorbs the others.
    """
    owners = {}
    for trail in trails:
        for block in trail.blocks_on(side):
            owners[id(block)] = trail
    heirs: dict[int, Trail] = {}
    for edit in find_edits(before, after):
        heir = owners[id(edit.before[0])]
        for block in edit.before[1:]:
            if (absorbed := owners[id(block)]) is not heir:
                heir.absorb(absorbed)
                _hand_over(owners, absorbed, heir)
                _hand_over(heirs, absorbed, heir)
        for block in edit.after:
            heirs[id(block)] = heir
    return heirs


def _hand_over(trail_by_block: dict[int, Trail], old: Trail, new: Trail) -> None:
    for block_id, trail in trail_by_block.items():
        if trail is old:
            trail_by_block[block_id] = new
