"""Merge two changed copies of a sequence. Unlike in git, changes to neighbouring items do not conflict."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item", bound=Hashable)


class MergeConflict(NamedTuple, Generic[Item]):
    """A stretch that the two sides changed in different ways."""

    before: list[Item]
    ours: list[Item]
    theirs: list[Item]


class _Replacement(NamedTuple, Generic[Item]):
    """One side's change: `items` stand in place of `before[start:end]`."""

    start: int
    end: int
    is_ours: bool
    items: Sequence[Item]


def merge_sequences(
    before: Sequence[Item],
    ours: Sequence[Item],
    theirs: Sequence[Item],
    resolve: Callable[[MergeConflict[Item]], Sequence[Item]],
) -> list[Item]:
    """Return `before` with the changes of both sides. `resolve` says what stands where they conflict."""
    edits = _find_edits(before, ours, is_ours=True) + _find_edits(before, theirs, is_ours=False)
    result: list[Item] = []
    copied_up_to = 0
    for group in _group_overlapping(edits):
        start = group[0].start
        end = max(edit.end for edit in group)
        old = list(before[start:end])
        our_items = _apply_edits(before, start, end, [edit for edit in group if edit.is_ours])
        their_items = _apply_edits(before, start, end, [edit for edit in group if not edit.is_ours])
        result += before[copied_up_to:start]
        if our_items in (old, their_items):
            result += their_items
        elif their_items == old:
            result += our_items
        else:
            result += resolve(MergeConflict(old, our_items, their_items))
        copied_up_to = end
    return result + list(before[copied_up_to:])


def _find_edits(before: Sequence[Item], after: Sequence[Item], is_ours: bool) -> list[_Replacement[Item]]:
    """Return the edits that turn `before` into `after`.

    A run that is replaced by as many items is split into one edit for each, so that fewer conflict.
    """
    edits = []
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag == "replace" and end - start == new_end - new_start:
            for offset, item in enumerate(after[new_start:new_end]):
                edits.append(_Replacement(start + offset, start + offset + 1, is_ours, [item]))
        elif tag != "equal":
            edits.append(_Replacement(start, end, is_ours, after[new_start:new_end]))
    return edits


def _group_overlapping(edits: list[_Replacement[Item]]) -> list[list[_Replacement[Item]]]:
    """Group the edits that change the same items, or insert at the same place."""
    groups: list[list[_Replacement[Item]]] = []
    end = -1
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        overlaps = edit.start < end
        inserts_at_end = edit.end == end
        if overlaps or inserts_at_end:
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _apply_edits(before: Sequence[Item], start: int, end: int, edits: list[_Replacement[Item]]) -> list[Item]:
    """Return `before[start:end]` with one side's edits made."""
    items: list[Item] = []
    for edit in edits:
        items += [*before[start : edit.start], *edit.items]
        start = edit.end
    return items + list(before[start:end])
