"""The comments `twinpage: local` and `twinpage: keep`, and the blocks that each covers.

A mark on a line of its own covers the next block, with the whole section, list, table or box if that block
opens one. A mark inside a block covers that block.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import KEEP, LOCAL, Block, Fault, Kind, MarkComment
from twinpage.runtime.regex import lazy_regex

_MARK = lazy_regex(r"(?i)(?:<!--|\{\s*/\*)\s*twinpage\s*[:：]\s*(\w*)")
_CODE_SPAN = lazy_regex(r"(`+).+?\1", re.DOTALL)
_BANNER = "generated"
"""The comment `twinpage: generated` belongs to a banner, and is no mark."""


class _FoundMark(NamedTuple):
    name: str
    line: int
    first: int
    """The index of the first block that it covers."""
    stands_alone: bool


def apply_marks(all_blocks: Sequence[Block]) -> tuple[list[Block], tuple[MarkComment, ...], list[Fault]]:
    """Mark the blocks that a comment covers.

    Return the blocks without these comments, the marks, and the faults of any that are misspelt or misplaced.
    """
    blocks, marks, faults = _take_out_marks(all_blocks)
    covered = []
    for mark in marks:
        if mark.first == len(blocks):
            message = f"`twinpage: {mark.name}` must stand before the block that it marks"
            faults.append(Fault("mark", message, mark.line))
            continue
        stop = _find_end(blocks, mark.first) if mark.stands_alone else mark.first + 1
        for index in range(mark.first, stop):
            blocks[index] = blocks[index]._replace(mark=mark.name)
        covered.append((mark, stop))
    comments = []
    for mark, stop in covered:  # only now, since a later mark may overrule an earlier one
        comments.append(MarkComment(mark.name, mark.line, tuple(blocks[mark.first : stop])))
    return blocks, tuple(comments), faults


def _take_out_marks(all_blocks: Sequence[Block]) -> tuple[list[Block], list[_FoundMark], list[Fault]]:
    blocks: list[Block] = []
    marks = []
    faults = []
    for block in all_blocks:
        name = _mark_name_in(block)
        is_comment = block.label == "comment"
        if name in (LOCAL, KEEP):
            marks.append(_FoundMark(name, block.line, first=len(blocks), stands_alone=is_comment))
            if is_comment:
                continue
        elif is_comment and name not in (None, _BANNER):
            message = f"`twinpage: {name}` is no mark; write `{LOCAL}` or `{KEEP}`"
            faults.append(Fault("mark", message, block.line))
        blocks.append(block)
    return blocks, marks, faults


def _mark_name_in(block: Block) -> str | None:
    if block.kind in (Kind.CODE, Kind.META) or "twinpage" not in block.source.lower():
        return None
    match = _MARK.search(_CODE_SPAN.sub("", block.source))
    return match[1].lower() if match else None


def _find_end(blocks: Sequence[Block], first: int) -> int:
    """Return the index after the section, list, table or box that the block at `first` opens."""
    opener = blocks[first]
    # A mark between two items is about the next item alone.
    is_amid_list = opener.kind is Kind.ITEM and first > 0 and _list_depth(blocks[first - 1]) >= opener.level
    stop = first + 1
    while stop < len(blocks) and _belongs_to(opener, blocks[stop], is_amid_list):
        stop += 1
    has_body = stop > first + 1
    if opener.label == "tags" and has_body and stop < len(blocks) and blocks[stop].label == "tags":
        stop += 1  # the closing tag
    return stop


def _list_depth(block: Block) -> int:
    return block.level if block.kind is Kind.ITEM else block.items


def _belongs_to(opener: Block, block: Block, is_amid_list: bool) -> bool:
    if opener.kind is Kind.HEADING:
        opens_next_section = block.kind is Kind.HEADING and block.level <= opener.level
        return block.boxes >= opener.boxes and not opens_next_section
    if opener.kind is Kind.ITEM:
        if block.kind is Kind.ITEM and block.level == opener.level:
            return block.container == opener.container and not is_amid_list
        return _list_depth(block) >= opener.level
    if opener.kind is Kind.ROW:
        return block.container == opener.container
    opens_box = opener.kind is Kind.TITLE or opener.label == "tags"
    return opens_box and block.boxes > opener.boxes
