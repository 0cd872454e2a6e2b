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
    start: int
    end: int
    is_ours: bool
    items: Sequence[Item]


def merged(
    before: Sequence[Item],
    ours: Sequence[Item],
    theirs: Sequence[Item],
    resolve: Callable[[MergeConflict[Item]], Sequence[Item]],
) -> list[Item]:
    """Return `before` with the changes of both sides. `resolve` says what stands where they conflict."""
    edits = _edits(before, ours, is_ours=True) + _edits(before, theirs, is_ours=False)
    result: list[Item] = []
    done = 0
    for group in _overlapping(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        old = list(before[start:end])
        our_items = _applied(before, start, end, [edit for edit in group if edit.is_ours])
        their_items = _applied(before, start, end, [edit for edit in group if not edit.is_ours])
        result += before[done:start]
        if our_items in (old, their_items):
            result += their_items
        elif their_items == old:
            result += our_items
        else:
            result += resolve(MergeConflict(old, our_items, their_items))
        done = end
    return result + list(before[done:])


def _edits(before: Sequence[Item], after: Sequence[Item], is_ours: bool) -> list[_Replacement[Item]]:
    """A run that is replaced by as many items is taken as one edit for each."""
    edits = []
    for tag, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag == "replace" and end - start == last - first:
            for offset, item in enumerate(after[first:last]):
                edits.append(_Replacement(start + offset, start + offset + 1, is_ours, [item]))
        elif tag != "equal":
            edits.append(_Replacement(start, end, is_ours, after[first:last]))
    return edits


def _overlapping(edits: list[_Replacement[Item]]) -> list[list[_Replacement[Item]]]:
    """Group the edits that change the same items, or insert at the same place."""
    groups: list[list[_Replacement[Item]]] = []
    end = -1
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < end or edit.end == end:
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _applied(before: Sequence[Item], start: int, end: int, edits: list[_Replacement[Item]]) -> list[Item]:
    items: list[Item] = []
    for edit in edits:
        items += [*before[start : edit.start], *edit.items]
        start = edit.end
    return items + list(before[start:end])
