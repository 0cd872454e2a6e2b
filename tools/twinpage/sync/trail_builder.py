"""Make trails for blocks that were grouped anew, and refuse the groups that would hide a change."""

from collections.abc import Iterator, Sequence

from twinpage.sync.align import Group
from twinpage.sync.likeness import Languages, look_alike
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry
from twinpage.sync.trail import Trail
from twinpage.sync.verdicts import Blocks, Fingerprints, fingerprints


class TrailBuilder:
    """Makes trails for new groups, from what is known of the trails that their blocks were in."""

    def __init__(self, trails: Sequence[Trail], languages: Languages) -> None:
        self._owners = {id(block): trail for trail in trails for block in trail.blocks}
        self._in_sync = {trail.judged for trail in trails if trail.state == "synced"}
        self._languages = languages

    def trails_of(self, group: Group) -> Iterator[Trail]:
        """Yield one trail for the group, or one for each side of it if the two may not be paired."""
        trail = self._trail(group.source, group.target)
        if not trail.is_paired or trail is self._owners[id(group.source[0])] or self._may_pair(trail):
            yield trail
        else:
            yield from (self._trail((block,), ()) for block in group.source)
            yield from (self._trail((), (block,)) for block in group.target)

    def _trail(self, source: Blocks, target: Blocks) -> Trail:
        owners = self._owners_of(source + target)
        if (owners[0].source, owners[0].target) == (source, target):
            return owners[0]
        trail = Trail.new(source, target)
        if trail.sides in self._in_sync:  # the same text stands twice, and the copies were mixed up
            trail.settle(Reason.FIRST_VERSION)
            return trail
        by_target = self._owners_of(target + source)  # in another order, the target would seem edited
        trail.entry = RecordEntry(
            self._in_sync_text(owners, source, 0), self._in_sync_text(by_target, target, 1)
        )
        if behind := [owner for owner in owners if owner.state != "synced"]:
            trail.state, trail.reason, trail.on_branch = (
                behind[0].state,
                behind[0].reason,
                behind[0].on_branch,
            )
        trail.earlier = tuple(entry for owner in owners for entry in owner.earlier)
        if target:
            trail.unpolished = self._owners[id(target[0])].unpolished
        trail.judged = trail.entry.source, trail.entry.target
        return trail

    def _owners_of(self, blocks: Blocks) -> list[Trail]:
        return list(dict.fromkeys(self._owners[id(block)] for block in blocks))

    def _in_sync_text(self, owners: Sequence[Trail], blocks: Blocks, side: int) -> Fingerprints:
        """Return what one side of a new group was, when each of its parts was last in sync."""
        names: list[str] = []
        for owner in owners:
            own, was = (owner.source, owner.target)[side], (owner.entry.source, owner.entry.target)[side]
            taken = [block for block in own if block in blocks]
            if len(taken) == len(own):
                names += was
            else:
                names += [name for name in fingerprints(taken) if name in was]
        return tuple(names)

    def _may_pair(self, trail: Trail) -> bool:
        """Whether the target can be meant for this source. A new block must not hide behind an old one."""
        sources, targets = self._owners_of(trail.source), self._owners_of(trail.target)
        if any(owner.entry.waived and not owner.is_paired for owner in sources + targets):
            return False  # a waiver says that it stands alone on purpose
        is_old = [owner.sides[0] == owner.entry.source for owner in sources]
        if all(is_old):
            return True
        if any(is_old):
            return False
        if trail.sides[1] != trail.entry.target:
            return True
        if len(trail.source) > 1 or len(trail.target) > 1 or targets[0].source:
            return False
        if targets[0].entry.source:  # its own source was rewritten past recognition
            return True
        source, target = trail.source[0], trail.target[0]
        is_recent = trail.unpolished is not None and source.kind is target.kind
        return is_recent or look_alike(source, target, self._languages)
