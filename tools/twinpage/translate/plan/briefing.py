"""Turn the blocks that need an answer into segments, with all that a translator is told about each."""

from collections.abc import Sequence, Set

from twinpage.markdown.blocks import Block, Kind, markdown_of
from twinpage.project.config import Glossary
from twinpage.project.glossary import terms_in
from twinpage.project.pairs import Pair
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.segment import WorkSegment

_EXCERPT_LENGTH = 160
"""How many characters of a neighbouring block are shown."""


def build_segments(draft: PageDraft, slots: Sequence[FreshSlot], glossary: Glossary) -> list[WorkSegment]:
    """Return the segments for these blocks of a draft."""
    if not slots:
        return []
    contexts = _describe_contexts(draft.source.blocks, {slot.block.start for slot in slots})
    return [_build_segment(draft.pair, slot, contexts[slot.block.start], glossary) for slot in slots]


def _build_segment(pair: Pair, slot: FreshSlot, context: str, glossary: Glossary) -> WorkSegment:
    preferred = []
    alternatives = []
    for term in terms_in(slot.block.text, glossary, pair.languages):
        first, *others = term.translations
        preferred.append((term.listed, first))
        if others:
            alternatives.append((term.listed, tuple(others)))
    previous_translation = "" if slot.undoes_hand_edit else markdown_of(slot.old_target)
    return WorkSegment(
        id=slot.id,
        path=pair.source,
        source=slot.block.source,
        context=context,
        previous_source=markdown_of(slot.old_source) or None,
        previous_translation=previous_translation or None,
        glossary=tuple(preferred),
        kind=str(slot.block.kind),
        languages=pair.languages,
        glossary_also=tuple(alternatives),
        words=slot.block.words,
    )


def _describe_contexts(blocks: tuple[Block, ...], wanted_starts: Set[int]) -> dict[int, str]:
    """Say where each wanted block stands in its page. Blocks are named by their `start`."""
    contexts = {}
    headings: list[Block] = []
    table_headers: dict[int, Block] = {}
    for number, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            headings = [heading for heading in headings if heading.level < block.level]
        if block.kind is Kind.ROW:
            table_headers.setdefault(block.container, block)

        if block.start in wanted_starts:
            lines = {"Section": " > ".join(map(_start_of, headings))}
            if block.kind is Kind.META:
                lines["Front-matter key"] = block.label
            if block.kind is Kind.ROW and table_headers[block.container] is not block:
                lines["Table header"] = _start_of(table_headers[block.container])
            if number > 0:
                lines["Before"] = _end_of(blocks[number - 1])
            if number + 1 < len(blocks):
                lines["After"] = _start_of(blocks[number + 1])
            contexts[block.start] = "\n".join(f"{label}: {text}" for label, text in lines.items() if text)

        if block.kind is Kind.HEADING:
            headings.append(block)
    return contexts


def _start_of(block: Block) -> str:
    return " ".join(block.source.split())[:_EXCERPT_LENGTH]


def _end_of(block: Block) -> str:
    return " ".join(block.source.split())[-_EXCERPT_LENGTH:]
