"""Find the blocks that have moved although their verdict does not say so.

A block that both moved and changed is only called changed. One that the page has twice, such as a heading
`Example`, is not known to have moved at all.

The longest run of kept blocks that are in the same order on both sides serves as landmarks. Slots are named
by their *number* in the draft, and blocks of the old target by their *position* in it.
"""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from steadyhand.text.matching import find_longest_increasing
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


def mark_hidden_moves(draft: PageDraft) -> PageDraft:
    """Mark as moved the blocks that changed as well, and repeated ones that go with a moved neighbour."""
    if draft.target is None or not draft.has_work:
        return draft
    position_of = {block: position for position, block in enumerate(draft.target.blocks)}
    positions = {}
    for number, slot in enumerate(draft.slots):
        if slot.source and slot.old_target:
            positions[number] = position_of[slot.old_target[0]]

    staying = [number for number in positions if _seems_to_stay(draft.slots[number])]
    landmarks = {}
    for index in find_longest_increasing([positions[number] for number in staying]):
        landmarks[staying[index]] = positions[staying[index]]

    slots = list(draft.slots)
    _mark_changed_blocks(slots, positions, landmarks)
    _mark_followers(slots, positions, [number for number in staying if number not in landmarks])
    return replace(draft, slots=tuple(slots))


def _seems_to_stay(slot: Slot) -> bool:
    return isinstance(slot, KeptSlot) and not slot.moved and not _was_reordered(slot)


def _was_reordered(slot: Slot) -> bool:
    """Return whether people had put the translation elsewhere in its page when it was accepted."""
    return slot.entry is not None and slot.entry.reordered


def _mark_changed_blocks(
    slots: list[Slot], positions: Mapping[int, int], landmarks: Mapping[int, int]
) -> None:
    """Mark each changed block whose old translation does not stand between the same landmarks."""
    next_landmark = [inf] * (len(slots) + 1)  # for each slot, the position of the first landmark from it on
    for number in reversed(range(len(slots))):
        next_landmark[number] = landmarks.get(number, next_landmark[number + 1])
    last_position = -1
    for number, slot in enumerate(slots):
        last_position = landmarks.get(number, last_position)
        if isinstance(slot, FreshSlot) and number in positions and not _was_reordered(slot):
            if last_position < positions[number] < next_landmark[number]:
                last_position = positions[number]
            else:
                slots[number] = replace(slot, moved=True)


def _mark_followers(slots: list[Slot], positions: Mapping[int, int], out_of_order: list[int]) -> None:
    """Mark each of these blocks that stands beside the same moved neighbour on both sides.

    A title or a fence that the page has twice is not known to have moved, but its neighbour is.
    """
    for step in (1, -1):  # Down the page, following the block above; then up, following the one below.
        for number in out_of_order[::step]:
            neighbour = number - step
            if positions.get(neighbour) == positions[number] - step and slots[neighbour].moved:
                slots[number] = replace(slots[number], moved=True)
