"""Find the blocks that have moved although their verdict does not say so.

A block that both moved and changed is only called changed. Its new translation would then take the place of
the old one, which is the wrong place. Here B was reworded and moved to the end:

    slot number    0    1    2    3       the draft's slots, in the order of the source
    source         A    C    D    B2
    position       0    2    3    1       where each one's translation stands in the old target, a b c d

As many kept slots as have rising positions serve as *landmarks*: A, C and D. B2 comes after D, but its old
translation stands before D's, so it has moved.

A block that the page has twice, such as a heading `Example`, is not known to have moved at all. If it is out
of order, it goes with a neighbour that has moved.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf

from steadyhand.text.matching import find_longest_increasing
from twinpage.markdown.blocks import Block
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


def mark_hidden_moves(draft: PageDraft) -> PageDraft:
    """Mark as moved the blocks that changed as well, and repeated ones that go with a moved neighbour."""
    if draft.target is None or not draft.has_work:
        return draft
    positions = _find_old_positions(draft.slots, draft.target.blocks)
    staying = [number for number in positions if _seems_to_stay(draft.slots[number])]
    landmarks = {}
    for index in find_longest_increasing([positions[number] for number in staying]):
        number = staying[index]
        landmarks[number] = positions[number]
    out_of_order = [number for number in staying if number not in landmarks]

    slots = list(draft.slots)
    _mark_changed_blocks(slots, positions, landmarks)
    _mark_followers(slots, positions, out_of_order)
    return replace(draft, slots=tuple(slots))


def _find_old_positions(slots: Sequence[Slot], old_target: Sequence[Block]) -> dict[int, int]:
    """Map the number of each slot that has a source and an old translation to the position of the latter."""
    position_of = {block: position for position, block in enumerate(old_target)}
    positions = {}
    for number, slot in enumerate(slots):
        if slot.source and slot.old_target:
            positions[number] = position_of[slot.old_target[0]]
    return positions


def _seems_to_stay(slot: Slot) -> bool:
    return isinstance(slot, KeptSlot) and not slot.moved and not _was_reordered(slot)


def _was_reordered(slot: Slot) -> bool:
    """Return whether people had put the translation elsewhere in its page when it was accepted."""
    return slot.entry is not None and slot.entry.reordered


def _mark_changed_blocks(
    slots: list[Slot], positions: Mapping[int, int], landmarks: Mapping[int, int]
) -> None:
    """Mark each changed block whose old translation does not stand between the same landmarks."""
    # For each slot, the position of the first landmark from it on.
    upper_bounds = [inf] * (len(slots) + 1)
    for number in reversed(range(len(slots))):
        upper_bounds[number] = landmarks.get(number, upper_bounds[number + 1])

    lower_bound = -1  # the position of the last block that was found to be in its place
    for number, slot in enumerate(slots):
        if number in landmarks:
            lower_bound = landmarks[number]
        elif isinstance(slot, FreshSlot) and number in positions and not _was_reordered(slot):
            if lower_bound < positions[number] < upper_bounds[number]:
                lower_bound = positions[number]
            else:
                slots[number] = replace(slot, moved=True)


def _mark_followers(slots: list[Slot], positions: Mapping[int, int], out_of_order: list[int]) -> None:
    """Mark each of these slots that stands beside the same moved neighbour in the source and the target.

    A marked slot is a moved neighbour in its turn, so the mark spreads down the page, and then up.
    """

    def follow_neighbour(number: int, offset: int) -> None:
        neighbour = number + offset
        were_neighbours = positions.get(neighbour) == positions[number] + offset
        if were_neighbours and slots[neighbour].moved:
            slots[number] = replace(slots[number], moved=True)

    for number in out_of_order:
        follow_neighbour(number, offset=-1)
    for number in reversed(out_of_order):
        follow_neighbour(number, offset=1)
