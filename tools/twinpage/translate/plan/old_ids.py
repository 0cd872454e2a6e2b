"""Answers that an earlier twinpage asked for: their ids hold fingerprints of an earlier record version.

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
from twinpage.translate.plan.draft import AFRESH, PageDraft, block_ids


class PacketAnswer(NamedTuple):
    text: str
    given_as: tuple[str, ...]
    """The ids under which it came: several, if its block was read as several then."""


def old_ids(target: str, text: str) -> Iterator[dict[Block, str]]:
    """For each earlier version, the blocks of a source's text as it read them, with the ids that they had."""
    for version in range(1, VERSION):
        with suppress(Unreadable):
            yield block_ids(target, earlier_blocks(text, target, version))


def converted(draft: PageDraft, answers: Mapping[str, str]) -> Iterator[tuple[str, PacketAnswer]]:
    """For the id of each fresh block, what these answers under old ids make of it."""
    found: dict[str, PacketAnswer] = {}
    for ids in old_ids(draft.pair.target, draft.source.text):
        found.update(_converted(draft, answers, ids))
    return iter(found.items())


def _converted(
    draft: PageDraft, answers: Mapping[str, str], ids: dict[Block, str]
) -> Iterator[tuple[str, PacketAnswer]]:
    blocks = list(ids)
    starts, ends = [block.start for block in blocks], [block.end for block in blocks]
    for slot in draft.fresh:
        under = blocks[bisect_right(ends, slot.block.start) : bisect_left(starts, slot.block.end)]
        names = {block: ids[block] + AFRESH * slot.id.endswith(AFRESH) for block in under}
        given = [(block, answers[name]) for block, name in names.items() if name in answers]
        if given and (text := _answer_for(slot.block, given, draft.pair.source)) is not None:
            yield slot.id, PacketAnswer(text, tuple(names[block] for block, _ in given))


def _answer_for(block: Block, given: Sequence[tuple[Block, str]], path: str) -> str | None:
    old, answer = given[0]
    if old.source.split() == block.source.split():
        return answer
    if all(old.source in block.source for old, _ in given):  # It joins what were blocks of their own.
        text = block.source
        for old, answer in given:
            text = text.replace(old.source, answer.strip(), 1)
        return text
    try:  # It is one part of a block, such as the prose between two shortcodes.
        parts, answered = (parse_text(as_block(old, text), path).blocks for text in (old.source, answer))
    except Unreadable:
        return None
    pairs = zip(parts, answered, strict=True) if len(parts) == len(answered) else ()
    return next((other.source for part, other in pairs if part.source.split() == block.source.split()), None)
