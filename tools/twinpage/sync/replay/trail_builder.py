"""Make trails for blocks that were grouped anew, and refuse the groups that would hide a change.

A new trail inherits its past from the old trails that its blocks were in. So a stale block stays stale when
it gets a new neighbour, and a new source block cannot pass as translated by joining a group that is in sync.
"""

from collections.abc import Sequence
from functools import cached_property

from twinpage.sync.align import Group
from twinpage.sync.likeness import Languages, look_alike
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry, Sides
from twinpage.sync.replay.trail import Trail, index_by_block
from twinpage.sync.verdicts import SOURCE, TARGET, Blocks, Fingerprints, fingerprints


class TrailBuilder:
    """Makes trails for new groups. A block's owner is the old trail that it was in."""

    def __init__(self, old_trails: Sequence[Trail], languages: Languages) -> None:
        self._old_trails = old_trails
        self._languages = languages

    def build(self, group: Group) -> list[Trail]:
        """Return one trail for the group, or one for each block if its two sides may not be paired."""
        trail = self._build_trail(group.source, group.target)
        if not trail.is_paired or trail is self._owners[id(group.source[0])] or self._may_pair(trail):
            return [trail]
        sources = [self._build_trail((block,), ()) for block in group.source]
        targets = [self._build_trail((), (block,)) for block in group.target]
        return sources + targets

    @cached_property
    def _owners(self) -> dict[int, Trail]:
        return index_by_block(self._old_trails)

    @cached_property
    def _synced_sides(self) -> set[Sides]:
        return {trail.judged_sides for trail in self._old_trails if trail.state == "synced"}

    def _owners_of(self, blocks: Blocks) -> list[Trail]:
        return list(dict.fromkeys(self._owners[id(block)] for block in blocks))

    def _build_trail(self, source: Blocks, target: Blocks) -> Trail:
        """Return the old trail if it holds just these blocks, or else one that inherits from their owners."""
        owners = self._owners_of(source + target)
        if (owners[0].source, owners[0].target) == (source, target):
            return owners[0]
        trail = Trail.unjudged(source, target)
        if trail.sides in self._synced_sides:  # the same text stands twice, and the copies were mixed up
            trail.mark_synced(Reason.FIRST_VERSION)
            return trail
        owners_by_target = self._owners_of(target + source)  # in another order, the target would seem edited
        trail.entry = RecordEntry(
            _find_last_synced_text(owners, SOURCE, source),
            _find_last_synced_text(owners_by_target, TARGET, target),
        )
        trail.judged_sides = trail.entry.sides
        for owner in owners:
            trail.earlier_entries += owner.earlier_entries
            if trail.state == "synced" and owner.state != "synced":
                trail.set_verdict(owner.state, owner.reason, owner.on_branch)
        if target:
            trail.target_before_polish = self._owners[id(target[0])].target_before_polish
        return trail

    def _may_pair(self, trail: Trail) -> bool:
        """Say whether the target can be meant for this source."""
        source_owners = self._owners_of(trail.source)
        target_owners = self._owners_of(trail.target)
        if any(owner.entry.waived and not owner.is_paired for owner in source_owners + target_owners):
            return False  # a waiver says that it stands alone on purpose
        are_unchanged = [owner.sides[SOURCE] == owner.entry.source for owner in source_owners]
        if any(are_unchanged):
            return all(are_unchanged)  # a new block must not hide behind an old one
        if trail.sides[TARGET] != trail.entry.target:
            return True  # both sides are new
        return self._may_take_old_target(trail, target_owners[0])

    def _may_take_old_target(self, trail: Trail, target_owner: Trail) -> bool:
        """Say whether a new source may be paired with a target that has not changed."""
        if len(trail.source) > 1 or len(trail.target) > 1 or target_owner.source:
            return False
        if target_owner.entry.source:  # its own source was rewritten past recognition
            return True
        source, target = trail.source[0], trail.target[0]
        was_just_written = trail.target_before_polish is not None and source.kind is target.kind
        return was_just_written or look_alike(source, target, self._languages)


def _find_last_synced_text(owners: Sequence[Trail], side: int, blocks: Blocks) -> Fingerprints:
    """Return what one side of a new group was, when each of its parts was last in sync."""
    last_synced: list[str] = []
    for owner in owners:
        owner_then = owner.entry.sides[side]
        taken = [block for block in owner.blocks_on(side) if block in blocks]
        if len(taken) == len(owner.blocks_on(side)):
            last_synced += owner_then
        else:
            last_synced += [fingerprint for fingerprint in fingerprints(taken) if fingerprint in owner_then]
    return tuple(last_synced)
