"""Find the blocks that have moved although their verdict does not say so."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from steadyhand.text.matching import find_longest_increasing
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


def with_all_moves(draft: PageDraft) -> PageDraft:
    """Mark as moved the blocks that changed as well, and repeated ones that go with a moved neighbour."""
    if draft.target is None or not draft.has_work:
        return draft
    positions = {block: number for number, block in enumerate(draft.target.blocks)}
    places = [positions[slot.old[0]] if slot.source and slot.old else None for slot in draft.slots]
    standing = {n: place for n, place in enumerate(places) if place is not None and _stands(draft.slots[n])}
    numbers = list(standing)
    landmarks = {numbers[n]: standing[numbers[n]] for n in find_longest_increasing(list(standing.values()))}
    slots = _with_changed_moves(draft.slots, places, landmarks)
    # A title or a fence that the page has twice is not known to have moved, but its neighbour is.
    for step in (1, -1):
        for number in numbers[::step]:
            neighbour = number - step
            is_beside = 0 <= neighbour < len(slots) and places[neighbour] == standing[number] - step
            if number not in landmarks and is_beside and slots[neighbour].moved:
                slots[number] = replace(slots[number], moved=True)
    return replace(draft, slots=tuple(slots))


def _stands(slot: Slot) -> bool:
    """Whether it is thought to be where it was, in the same order on both sides."""
    return isinstance(slot, KeptSlot) and not slot.moved and not (slot.entry and slot.entry.reordered)


def _with_changed_moves(
    slots: Sequence[Slot], places: Sequence[int | None], landmarks: dict[int, int]
) -> list[Slot]:
    """A changed block has moved if its old translation does not stand between the same landmarks."""
    following = [inf] * (len(slots) + 1)
    for number in reversed(range(len(slots))):
        following[number] = landmarks.get(number, following[number + 1])
    marked, before = [], -1
    for number, (slot, place) in enumerate(zip(slots, places, strict=True)):
        before = landmarks.get(number, before)
        if isinstance(slot, FreshSlot) and place is not None and not (slot.entry and slot.entry.reordered):
            if before < place < following[number]:
                before = place
            else:
                slot = replace(slot, moved=True)
        marked.append(slot)
    return marked
