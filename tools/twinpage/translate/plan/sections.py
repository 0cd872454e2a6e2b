"""Carry a section's translation along when the section moves to another page.

The lines are added to the end of the other page's target before it is planned. From there on it is a move
within one page, which keeps the ids, listings and paragraphs that only the translation has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.definitions import complete_definitions
from twinpage.markdown.write.frames import frames_of
from twinpage.messages.errors import Unreadable
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.comparison import Comparison
from twinpage.sync.likeness import Languages
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.verdicts import Verdict, fingerprints
from twinpage.translate.plan.relocation import Relocation

_PairsByNewBlock = dict[tuple[str, Languages], list[Comparison]]
"""The pairs that have gained a source block, by its fingerprint and their languages."""


class _OrphanedSection(NamedTuple):
    """A heading of a target whose source is gone from the page, and what stands under it."""

    blocks: list[Block]
    verdicts: list[Verdict]


class Arrival(NamedTuple):
    """A pair's target and record, with the sections that have come to it."""

    target: Document | None
    record: Record
    origins: tuple[Pair, ...] = ()
    """The pair that each of those sections comes from."""


class MovedSections(NamedTuple):
    """The sections that move between the pages of a run, as seen from both ends."""

    arrivals: dict[Pair, Arrival]
    departures: dict[Pair, dict[Block, Pair]]
    """For each pair, the blocks of its target that leave, and where they go."""

    def destinations_of(self, pair: Pair) -> set[Pair]:
        """Return the pairs that this one gives a section to."""
        return set(self.departures.get(pair, {}).values())


def find_moved_sections(pages: PageIndex, comparisons: Sequence[Comparison]) -> MovedSections:
    """Find the sections that one of these pairs has lost and another has gained."""
    gainers: _PairsByNewBlock = defaultdict(list)
    for comparison in comparisons:
        for fingerprint in _find_new_blocks(comparison):
            gainers[fingerprint, comparison.pair.languages].append(comparison)

    moved = MovedSections(arrivals={}, departures={})
    if not gainers:
        return moved
    for origin in comparisons:
        for section in _find_orphaned_sections(origin):
            destination = _find_destination(section, origin.pair, gainers)
            if destination is None:
                continue
            pair = destination.pair
            untouched = Arrival(destination.target, destination.record if destination.target else ())
            if arrival := _append_section(pages, moved.arrivals.get(pair, untouched), pair, section, origin):
                moved.arrivals[pair] = arrival
                moved.departures.setdefault(origin.pair, {}).update(dict.fromkeys(section.blocks, pair))
    return moved


def _find_new_blocks(comparison: Comparison) -> set[str]:
    if comparison.problem or comparison.pair.mode.either_leads:
        return set()
    new_blocks: set[str] = set()
    for verdict in comparison.verdicts:
        if verdict.state in ("added", "changed"):
            new_blocks.update(fingerprints(verdict.source))
    return new_blocks


def _find_orphaned_sections(comparison: Comparison) -> Iterator[_OrphanedSection]:
    """Yield each heading of the target that has lost its source, with the lost and own blocks after it."""
    if not comparison.target or comparison.pair.mode.either_leads:
        return
    verdicts: dict[Block, Verdict] = {}
    for group in comparison.verdicts:
        verdicts.update(dict.fromkeys(group.target, group))

    section = None
    for block in comparison.target.blocks:
        verdict = verdicts.get(block)
        is_lost = verdict is not None and verdict.state in ("removed", "changed")
        is_own = verdict is not None and not is_lost and not verdict.source
        if section and not _continues_section(section, block, is_lost, is_own):
            yield section
            section = None
        if section is None and is_lost and _is_section_heading(block):
            section = _OrphanedSection(blocks=[], verdicts=[])
        if section and verdict:
            section.blocks.append(block)
            if verdict.target[0] is block:
                section.verdicts.append(verdict)
    if section:
        yield section


def _continues_section(section: _OrphanedSection, block: Block, is_lost: bool, is_own: bool) -> bool:
    if _is_section_heading(block):
        # Each translated heading starts a section of its own. The target's own subsections go with theirs.
        return is_own and block.level > section.blocks[0].level
    return is_lost or is_own


def _is_section_heading(block: Block) -> bool:
    return block.kind is Kind.HEADING and not (block.boxes or block.items)


def _find_destination(
    section: _OrphanedSection, origin: Pair, gainers: _PairsByNewBlock
) -> Comparison | None:
    """Return the other pair that has gained most of the section's text.

    Characters are counted and not blocks, since short blocks are alike by chance.
    """
    candidates: dict[Pair, Comparison] = {}
    gained_sizes: Counter[Pair] = Counter()
    section_size = 0
    for verdict in section.verdicts:
        if not (verdict.entry and verdict.entry.source) or verdict.kind is Kind.HEADING:
            continue
        size = sum(len(block.source) for block in verdict.target)
        section_size += size
        for candidate in gainers.get((verdict.entry.source[0], origin.languages), ()):
            candidates[candidate.pair] = candidate
            gained_sizes[candidate.pair] += size
    if not gained_sizes:
        return None
    [(pair, gained_size)] = gained_sizes.most_common(1)
    if pair != origin and 2 * gained_size >= section_size:
        return candidates[pair]
    return None


def _append_section(
    pages: PageIndex, arrival: Arrival, pair: Pair, section: _OrphanedSection, origin: Comparison
) -> Arrival | None:
    """Return the arrival with the section at its end, or None if the section reads differently there."""
    assert origin.target is not None
    text_before = arrival.target.text.rstrip("\n") + "\n\n" if arrival.target else ""
    blocks_before = arrival.target.blocks if arrival.target else ()
    try:
        text = _extract_lines(origin.target, section.blocks)
        alone = parse_text(text, origin.pair.target, mdx=origin.target.is_mdx)
        relocated = Relocation(pages, origin.pair.target, pair.target, moves={}).rewrite_page(alone)
        target = parse_text(text_before + relocated.page.text, pair.target)
    except Unreadable:
        return None
    if fingerprints(alone.blocks) != fingerprints(section.blocks):
        return None
    if fingerprints(target.blocks) != fingerprints(blocks_before + relocated.page.blocks):
        return None
    entries = relocated.rewrite_record(tuple(map(_build_entry, section.verdicts)))
    return Arrival(target, arrival.record + entries, (*arrival.origins, origin.pair))


def _build_entry(verdict: Verdict) -> RecordEntry:
    old_entry = verdict.entry or RecordEntry((), ())
    return RecordEntry(
        old_entry.source, fingerprints(verdict.target), waived=old_entry.waived, unreviewed=verdict.unreviewed
    )


def _extract_lines(page: Document, blocks: Sequence[Block]) -> str:
    """Return the lines of these blocks, with those that close their boxes and define their links."""
    _, frames = frames_of(page)
    parts: list[str] = []
    for block in blocks:
        frame = frames[block.start]
        if parts:
            parts.append(frame.before)
        parts += [frame.head, frame.body, frame.tail]
    last = blocks[-1]
    if last.boxes or last.kind is Kind.TITLE:
        following = next(frame for frame in frames.values() if frame.previous == last.start)
        parts.append(following.before)
    text = "".join(parts).rstrip("\n") + "\n"
    return complete_definitions(text, "", page.text, "", str.__eq__)
