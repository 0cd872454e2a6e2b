"""The comments `twinpage: local` and `twinpage: keep`, and the blocks that each covers."""

import re
from collections.abc import Sequence

from twinpage.markdown.blocks import KEEP, LOCAL, Block, Fault, Kind, MarkComment
from twinpage.runtime.regex import lazy_regex

_MARK = lazy_regex(r"(?i)(?:<!--|\{\s*/\*)\s*twinpage\s*[:：]\s*(\w*)")
_CODE_SPAN = lazy_regex(r"(`+).+?\1", re.DOTALL)


def with_marks(blocks: Sequence[Block]) -> tuple[list[Block], tuple[MarkComment, ...], list[Fault]]:
    """The blocks without the comments that are marks. A mark inside a block covers that block."""
    kept: list[Block] = []
    found, faults = [], []
    for block in blocks:
        may_hold = block.kind not in (Kind.CODE, Kind.META) and "twinpage" in block.source.lower()
        match = _MARK.search(_CODE_SPAN.sub("", block.source)) if may_hold else None
        name = match[1].lower() if match else "generated"
        if name in (LOCAL, KEEP):
            found.append((name, block.line, len(kept), block.label == "comment"))
            if block.label == "comment":
                continue
        elif name != "generated" and block.label == "comment":
            faults.append(
                Fault("mark", f"`twinpage: {name}` is no mark; write `{LOCAL}` or `{KEEP}`", block.line)
            )
        kept.append(block)
    covered = []
    for name, line, first, stands_alone in found:
        if first == len(kept):
            faults.append(
                Fault("mark", f"`twinpage: {name}` must stand before the block that it marks", line)
            )
            continue
        stop = _reach(kept, first) if stands_alone else first + 1
        kept[first:stop] = [block._replace(mark=name) for block in kept[first:stop]]
        covered.append((name, line, first, stop))
    return (
        kept,
        tuple(MarkComment(name, line, tuple(kept[first:stop])) for name, line, first, stop in covered),
        faults,
    )


def _reach(blocks: Sequence[Block], first: int) -> int:
    """The end of the section, list, table or box that this block opens."""
    head, stop = blocks[first], first + 1
    above = blocks[first - 1] if first else None
    # A mark between two items is about the next item alone.
    amid_list = head.kind is Kind.ITEM and above is not None and _depth(above) >= head.level
    while stop < len(blocks) and _belongs(blocks[stop], head, amid_list):
        stop += 1
    if head.label == "tags" and first + 1 < stop < len(blocks) and blocks[stop].label == "tags":
        stop += 1  # the closing tag
    return stop


def _depth(block: Block) -> int:
    return block.level if block.kind is Kind.ITEM else block.items


def _belongs(block: Block, head: Block, amid_list: bool) -> bool:
    if head.kind is Kind.HEADING:
        return block.boxes >= head.boxes and not (block.kind is Kind.HEADING and block.level <= head.level)
    if head.kind is Kind.ITEM and block.kind is Kind.ITEM and block.level == head.level:
        return block.container == head.container and not amid_list
    if head.kind is Kind.ITEM:
        return _depth(block) >= head.level
    if head.kind is Kind.ROW:
        return block.container == head.container
    return (head.kind is Kind.TITLE or head.label == "tags") and block.boxes > head.boxes
