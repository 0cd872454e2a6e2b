"""What a translator is told about a block."""

from collections.abc import Iterator, Sequence

from twinpage.markdown.blocks import Block, Kind, markdown_of
from twinpage.project.config import Glossary
from twinpage.project.glossary import terms_in
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.segment import WorkSegment

_NEIGHBOUR = 160
"""How many characters of a neighbouring block are shown."""


def build_segments(draft: PageDraft, slots: Sequence[FreshSlot], glossary: Glossary) -> list[WorkSegment]:
    """Return the segments for these blocks of a draft."""
    if not slots:
        return []
    languages = draft.pair.languages
    contexts = dict(_contexts(draft.source.blocks, {slot.block.start for slot in slots}))

    def segment(slot: FreshSlot) -> WorkSegment:
        terms = terms_in(slot.block.text, glossary, languages)
        return WorkSegment(
            slot.id,
            draft.pair.source,
            slot.block.source,
            contexts[slot.block.start],
            markdown_of(slot.before) or None,
            None if slot.edited else markdown_of(slot.old) or None,
            tuple((term.listed, term.translations[0]) for term in terms),
            str(slot.block.kind),
            languages,
            glossary_also=tuple(
                (term.listed, term.translations[1:]) for term in terms if term.translations[1:]
            ),
            words=slot.block.words,
        )

    return list(map(segment, slots))


def _contexts(blocks: tuple[Block, ...], wanted: set[int]) -> Iterator[tuple[int, str]]:
    headings: list[Block] = []
    headers: dict[int, Block] = {}
    for number, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            headings = [heading for heading in headings if heading.level < block.level]
        header = headers.setdefault(block.container, block) if block.kind is Kind.ROW else block
        if block.start in wanted:
            lines = {
                "Section": " > ".join(_flat(heading)[:_NEIGHBOUR] for heading in headings),
                "Front-matter key": block.label if block.kind is Kind.META else "",
                "Table header": _flat(header)[:_NEIGHBOUR] if header is not block else "",
                "Before": _flat(blocks[number - 1])[-_NEIGHBOUR:] if number else "",
                "After": _flat(blocks[number + 1])[:_NEIGHBOUR] if number + 1 < len(blocks) else "",
            }
            yield block.start, "\n".join(f"{name}: {text}" for name, text in lines.items() if text)
        if block.kind is Kind.HEADING:
            headings.append(block)


def _flat(block: Block) -> str:
    return " ".join(block.source.split())
