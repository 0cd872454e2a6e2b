"""Gaps: runs of blocks that have no sure counterpart, and what may explain one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.sync.align import Group
from twinpage.sync.likeness import PROSE, Languages, alike, prose_size

_TRIED = 30


class Gap(NamedTuple):
    source: list[Block]
    target: list[Block]
    sure: bool
    before: Group | None
    after: Group | None
    """The nearest groups that have both sides."""


def find_gaps(groups: Sequence[Group]) -> Iterator[Gap]:
    def state(group: Group) -> tuple[bool, bool]:
        return group.sure, group.sure and bool(group.source and group.target)

    before: Group | None = None
    position = 0
    for (sure, complete), stretch in groupby(groups, key=state):
        run = list(stretch)
        position += len(run)
        if not complete:
            here = [block for group in run for block in group.source if _is_seen(block)]
            there = [block for group in run for block in group.target if _is_seen(block)]
            after = next((group for group in groups[position : position + 1] if state(group)[1]), None)
            if here or there:
                yield Gap(here, there, sure, before, after)
        before = next((group for group in reversed(run) if group.source and group.target), before)


def moves(gaps: Sequence[Gap], languages: Languages) -> Iterator[tuple[Gap, Gap]]:
    """Each two gaps that hold the same blocks: one of the source's, and one of the target's."""
    candidates = [gap for gap in gaps[:_TRIED] if gap.sure]
    added = [gap for gap in candidates if not gap.source]
    for gap in (gap for gap in candidates if not gap.target):
        for other in added:
            if alike(gap.source, other.target, languages):
                added.remove(other)
                yield gap, other
                break


def may_be_joined(gap: Gap, languages: Languages) -> bool:
    """Whether the gap is one block of prose, for which the other side of a neighbour has room."""
    block, *others = gap.source + gap.target
    if others or block.kind not in PROSE or not (needed := prose_size(block, languages)):
        return False
    if block.kind is Kind.ITEM and any(_is_sibling(block, group) for group in (gap.before, gap.after)):
        return False
    hosts = PROSE if block.kind is Kind.PARAGRAPH else {Kind.PARAGRAPH}  # items seldom swallow each other
    for group in (gap.before, gap.after):
        if group and (group.target if gap.source else group.source)[0].kind in hosts:
            here, there = (
                sum(prose_size(each, languages) for each in side) for side in (group.source, group.target)
            )
            if (there - here if gap.source else here - there) > needed / 3:
                return True
    return False


def first_lines(gap: Gap, source: Document, target: Document) -> tuple[int, int]:
    """Where the gap starts in each file. On a side with no block, that is where one would stand."""
    here_end, there_end = (
        (gap.before.source[-1].end_line, gap.before.target[-1].end_line) if gap.before else (0, 0)
    )
    if not gap.target:
        return gap.source[0].line, _vacancy(target, there_end, gap.source[0].line - here_end)
    if not gap.source:
        return _vacancy(source, here_end, gap.target[0].line - there_end), gap.target[0].line
    return gap.source[0].line, gap.target[0].line


def _vacancy(document: Document, after: int, distance: int) -> int:
    following = bisect_right(document.blocks, after, key=lambda block: block.line)
    line = after + max(1, distance)
    return min(line, document.blocks[following].line) if following < len(document.blocks) else line


def _is_sibling(item: Block, group: Group | None) -> bool:
    """Whether the group is another item of the same list, and an item on both sides."""
    blocks = group.source + group.target if group else ()
    return all(each.kind is Kind.ITEM for each in blocks) and any(
        each.container == item.container for each in blocks
    )


def _is_seen(block: Block) -> bool:
    """A comment, a `<br>` or a blank paragraph or row says nothing that a reader could miss."""
    if block.kind is Kind.HTML:
        return block.label != "comment" and bool(block.text.strip() or block.links or block.code)
    return not re.fullmatch(r"(?:&#160;|&nbsp;|<br ?/?>|[\s|])+", block.source)
