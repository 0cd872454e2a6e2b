"""Gaps: runs of blocks that have no sure counterpart, and what may explain one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from twinpage.check.passages import syntax_of
from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL, Block, Document, Kind
from twinpage.markdown.extensions.syntax import find_differences
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.aligner.scoring import runs_look_alike
from twinpage.sync.likeness import PROSE, Languages, count_sentences, prose_size, usual_ratio

_JOIN_ROOM = 1 / 3  # a neighbour may hold a lost paragraph if it is longer by this share of it
SPLIT_ROOM = 0.7  # it does hold a lost item if it is longer by this share, and has the sentences of both
_LABEL = r"[^:：.。]{1,30}[:：]"
_TRIED = 30  # gaps are compared each with each, so only this many are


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
            if runs_look_alike(gap.source, other.target, languages):
                added.remove(other)
                yield gap, other
                break


def may_be_joined(gap: Gap, languages: Languages, free: bool = True) -> bool:
    """Whether the gap is one block of prose, for which the other side of a neighbour has room.

    `free` says that the translator joins blocks elsewhere. If not, the neighbour must also show the seam.
    """
    block, *others = gap.source + gap.target
    if others or block.kind not in PROSE or not (needed := prose_size(block, languages)):
        return False
    if _leads_into(block, gap):
        return True
    if block.kind is Kind.ITEM and any(_is_sibling(block, group) for group in (gap.before, gap.after)):
        return False
    hosts = PROSE if block.kind is Kind.PARAGRAPH else {Kind.PARAGRAPH}  # items seldom swallow each other
    for group in (gap.before, gap.after):
        if group and (group.target if gap.source else group.source)[0].kind in hosts:
            here, there = (
                sum(prose_size(each, languages) for each in side) for side in (group.source, group.target)
            )
            here *= usual_ratio(languages)
            if (there - here if gap.source else here - there) > needed * _JOIN_ROOM and (
                free or _has_a_line_more(gap, group)
            ):
                return True
    return False


def is_split(gap: Gap, languages: Languages) -> bool:
    """Whether the gap only opens a second box, or is text that the other side surely has in a neighbour."""
    block, *others = gap.source + gap.target
    if others:
        return False
    if block.kind is Kind.TITLE:
        around = [_facing(gap, group)[1] for group in (gap.before, gap.after) if group]
        return len(around) == 2 and all(other[0].boxes > block.boxes for other in around)
    return (block.kind is Kind.ITEM or bool(_marks([block]))) and fits_neighbour(gap, languages)


def fits_neighbour(gap: Gap, languages: Languages) -> bool:
    """Whether the other side of a neighbour has the gap's code and links too, or else its sentences."""
    block, *others = gap.source + gap.target
    if others or block.kind not in PROSE:
        return False
    ours, theirs = languages if gap.source else languages[::-1]

    def size(blocks: Sequence[Block], language: Language) -> float:
        return sum(prose_size(each, languages) for each in blocks) / language.wordiness

    marks, needed = _marks([block]), size([block], ours)
    for own, other in (_facing(gap, group) for group in (gap.before, gap.after) if group):
        if other[0].kind not in PROSE:
            continue
        if marks:
            fits = marks <= _marks(other) - _marks(own) and size(other, theirs) > needed
        else:
            has_room = size(other, theirs) - size(own, ours) > needed * SPLIT_ROOM
            said = sum(count_sentences(each, ours) for each in (block, *own))
            fits = (
                needed > weights.SIZE_SLACK
                and has_room
                and said <= sum(count_sentences(each, theirs) for each in other)
            )
        if fits:
            return True
    return False


def is_frame(block: Block) -> bool:
    """Whether the block only opens a box, or is an import of MDX, which is code with no fence."""
    if block.kind is Kind.CODE:
        return block.source.startswith("import ") and block.label == "jsx"
    is_wrapper = block.label == "tags" and not any(piece.words for piece in block.syntax)
    return block.kind is Kind.TITLE or (
        is_wrapper and bool(re.fullmatch(r"</?\w[^<>]*(?<!/)>", block.source))
    )


def _marks(blocks: Sequence[Block]) -> set[str]:
    return {mark for block in blocks for mark in (*block.code, *(link.url for link in block.links))}


def _leads_into(block: Block, gap: Gap) -> bool:
    """Whether the block is a label with a colon, and the other side opens the next block with one."""
    if not (gap.after and re.fullmatch(f"{_LABEL}\\s*", block.text)):
        return False
    own, other = _facing(gap, gap.after)
    return bool(re.match(_LABEL, other[0].text)) and not re.match(_LABEL, own[0].text)


def _has_a_line_more(gap: Gap, group: Group) -> bool:
    """Whether the other side lacks only the blank line, going by a page that wraps no lines."""
    own, other = _facing(gap, group)
    lines = [
        sum(block.source.count("\n") + 1 for block in side) for side in (own, gap.source + gap.target, other)
    ]
    return lines == [1, 1, 2] and not re.match(r"[a-z]", other[-1].source.rpartition("\n")[2])


def _facing(gap: Gap, group: Group) -> tuple[Sequence[Block], Sequence[Block]]:
    """A neighbour's blocks on the side that has the gap's, and those on the other."""
    return (group.source, group.target) if gap.source else (group.target, group.source)


def only_wraps(gap: Gap) -> bool:
    """Whether the gap only boxes or indents a block, or is tags that the other side has in a neighbour."""
    blocks = gap.source + gap.target
    if all(block.kind is Kind.TITLE and (not block.source or block.syntax) for block in blocks):
        return True
    if [block.source.split() for block in gap.source] == [block.source.split() for block in gap.target]:
        return True
    if any(block.label != "tags" for block in blocks):
        return False
    neighbours = [_facing(gap, group) for group in (gap.before, gap.after) if group]
    own = syntax_of([*blocks, *(block for side, _ in neighbours for block in side)])
    return not find_differences(own, syntax_of([block for _, side in neighbours for block in side]))[0]


def is_remark(gap: Gap) -> bool:
    """Whether the target adds one paragraph with no code, maybe in a box, as a translator's note is."""
    if [block.kind for block in gap.target] not in ([Kind.PARAGRAPH], [Kind.TITLE, Kind.PARAGRAPH]):
        return False
    return not (gap.target[-1].code or gap.target[-1].syntax)


def can_be_marked(gap: Gap) -> bool:
    """A comment would cut a table in two, and one before a list's first item marks the whole list."""
    first = (gap.source + gap.target)[0]
    opens_list = (
        first.kind is Kind.ITEM and _is_sibling(first, gap.after) and not _is_sibling(first, gap.before)
    )
    return first.kind is not Kind.ROW and not opens_list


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
    matter = list(takewhile(lambda block: block.kind is Kind.META, document.blocks))
    after = max(after, matter[-1].end_line + 1) if matter else after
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
    """A comment, a `<br>` or a blank paragraph or row says nothing that a reader could miss.

    Front matter has no order, so its keys are compared apart.
    """
    if block.mark == LOCAL or block.kind is Kind.META:
        return False
    if block.kind is Kind.HTML:
        return block.label != "comment" and bool(
            block.text.strip() or block.links or block.code or block.syntax
        )
    return not re.fullmatch(r"(?:&#160;|&nbsp;|<br ?/?>|[\s|])+", block.source)
