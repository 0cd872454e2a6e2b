"""Alignment: which blocks of a target translate which blocks of its source."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.markdown.blocks import Block
from twinpage.sync.likeness import Known, Languages, Scale, plausible, sketch
from twinpage.sync.path import best_path


@dataclass(frozen=True, slots=True)
class Group:
    """Blocks that say the same. A block with no counterpart is a group of one."""

    source: tuple[Block, ...]
    target: tuple[Block, ...]
    sure: bool = True


def align(
    source: Sequence[Block], target: Sequence[Block], languages: Languages, known: Known = frozenset()
) -> list[Group]:
    """Put every block in exactly one group, in source order.

    `known` holds the (source, target) fingerprints of recorded translations. They count as evidence only.
    """
    if len(source) == len(target) and all(
        one.kind is other.kind and (len(source) == 1 or plausible(one, other, languages))
        for one, other in zip(source, target, strict=True)
    ):
        return [Group((one,), (other,)) for one, other in zip(source, target, strict=True)]
    here = [sketch(block, languages[0]) for block in source]
    there = [sketch(block, languages[1]) for block in target]
    return [
        Group(tuple(source[i] for i in step.source), tuple(target[j] for j in step.target))
        for step in best_path(here, there, Scale(here, there, known))
    ]
