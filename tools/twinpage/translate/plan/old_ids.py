"""Take answers that an earlier twinpage asked for, whose ids hold fingerprints of an older record version.

A block that holds no newer syntax has the same id today. The others are found by their place in the page.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.markdown.parse.parser import earlier_blocks, parse_text
from twinpage.markdown.write.splicing import as_block
from twinpage.messages.errors import Unreadable
from twinpage.sync.record import VERSION
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.plan.segment_ids import AFRESH_SUFFIX, assign_ids


class PacketAnswer(NamedTuple):
    """The answer for one of today's blocks, and where in the packet it came from."""

    text: str
    packet_ids: tuple[str, ...]
    """The ids under which it came: several, if an earlier version read the block as several."""


def list_old_ids(target: str, source_text: str) -> Iterator[dict[Block, str]]:
    """Yield, for each earlier version, the source's blocks as it read them, with the ids that they had."""
    for version in range(1, VERSION):
        with suppress(Unreadable):
            yield assign_ids(target, earlier_blocks(source_text, target, version))


def convert_old_answers(draft: PageDraft, answers: Mapping[str, str]) -> dict[str, PacketAnswer]:
    """Return what answers under old ids give for the draft's fresh blocks, by today's ids."""
    converted: dict[str, PacketAnswer] = {}
    for old_ids in list_old_ids(draft.pair.target, draft.source.text):
        converted.update(_convert_one_version(draft, answers, old_ids))
    return converted


def _convert_one_version(
    draft: PageDraft, answers: Mapping[str, str], old_ids: dict[Block, str]
) -> Iterator[tuple[str, PacketAnswer]]:
    old_blocks = list(old_ids)
    starts = [block.start for block in old_blocks]
    ends = [block.end for block in old_blocks]
    for slot in draft.fresh:
        suffix = AFRESH_SUFFIX if slot.id.endswith(AFRESH_SUFFIX) else ""
        overlapping = old_blocks[bisect_right(ends, slot.block.start) : bisect_left(starts, slot.block.end)]
        packet_ids = []
        answered = []
        for old_block in overlapping:
            packet_id = old_ids[old_block] + suffix
            if packet_id in answers:
                packet_ids.append(packet_id)
                answered.append((old_block, answers[packet_id]))
        if answered:
            text = _derive_answer(slot.block, answered, draft.pair.source)
            if text is not None:
                yield slot.id, PacketAnswer(text, tuple(packet_ids))


def _derive_answer(block: Block, answered: Sequence[tuple[Block, str]], path: str) -> str | None:
    """Return the answer for a block, made from those for the old blocks that stood in its place."""
    first_block, first_answer = answered[0]
    if first_block.source.split() == block.source.split():
        return first_answer
    if all(old_block.source in block.source for old_block, _ in answered):
        # Today's block joins what were blocks of their own.
        text = block.source
        for old_block, answer in answered:
            text = text.replace(old_block.source, answer.strip(), 1)
        return text
    return _extract_part(block, first_block, first_answer, path)


def _extract_part(block: Block, old_block: Block, answer: str, path: str) -> str | None:
    """Return the answer for a block that was part of an old one, such as prose between two shortcodes."""
    try:
        source_parts = parse_text(as_block(old_block, old_block.source), path).blocks
        answer_parts = parse_text(as_block(old_block, answer), path).blocks
    except Unreadable:
        return None
    if len(source_parts) != len(answer_parts):
        return None
    for source_part, answer_part in zip(source_parts, answer_parts, strict=True):
        if source_part.source.split() == block.source.split():
            return answer_part.source
    return None
