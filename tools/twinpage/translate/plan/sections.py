"""Carry a section's translation along when the section moves to another page.

The lines are added to the end of the other page's target before it is planned. From there on it is a move
within one page, which keeps the ids, listings and paragraphs that only the translation has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write import definitions
from twinpage.markdown.write.frames import frames_of
from twinpage.messages.errors import Unreadable
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.comparison import Comparison
from twinpage.sync.likeness import Languages
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.verdicts import Verdict, fingerprints
from twinpage.translate.plan.relocation import Relocation

_Gained = dict[tuple[str, Languages], list[Comparison]]
"""The pairs that have a new source block, by its fingerprint and their languages."""


@dataclass
class _OrphanedSection:
    """A heading of a target whose source is gone from the page, and what stands under it."""

    blocks: list[Block] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)


@dataclass
class Arrival:
    """A pair's target and record, with the sections that have come to it."""

    target: Document | None
    record: Record
    origins: list[Pair] = field(default_factory=list)


@dataclass
class MovedSections:
    arrivals: dict[Pair, Arrival] = field(default_factory=dict)
    departures: dict[Pair, dict[Block, Pair]] = field(default_factory=lambda: defaultdict(dict))
    """For each pair, the blocks of its target that leave, and where they go."""


def moved_sections(pages: PageIndex, comparisons: Sequence[Comparison]) -> MovedSections:
    """Find the sections that one of these pairs has lost and another has gained."""
    gained: _Gained = defaultdict(list)
    for comparison in comparisons:
        for name in _new_blocks(comparison):
            gained[name, comparison.pair.languages].append(comparison)
    moved = MovedSections()
    for origin in comparisons if gained else ():
        for section in _lost_sections(origin):
            home = _new_home(section, origin.pair, gained)
            if home is None:
                continue
            arrival = moved.arrivals.get(home.pair) or Arrival(
                home.target, home.record if home.target else ()
            )
            if _add_section(pages, arrival, home.pair, section, origin):
                moved.arrivals[home.pair] = arrival
                moved.departures[origin.pair] |= dict.fromkeys(section.blocks, home.pair)
    return moved


def _new_blocks(comparison: Comparison) -> set[str]:
    if comparison.problem or comparison.pair.mode.either_leads:
        return set()
    new = (verdict for verdict in comparison.verdicts if verdict.state in ("added", "changed"))
    return {block.fingerprint for verdict in new for block in verdict.source}


def _lost_sections(comparison: Comparison) -> Iterator[_OrphanedSection]:
    if not comparison.target or comparison.pair.mode.either_leads:
        return
    verdicts = {block: verdict for verdict in comparison.verdicts for block in verdict.target}
    section = None
    for block in comparison.target.blocks:
        verdict = verdicts.get(block)
        is_lost = verdict is not None and verdict.state in ("removed", "changed")
        is_own = verdict is not None and not is_lost and not verdict.source
        is_heading = block.kind is Kind.HEADING and not (block.boxes or block.items)
        if section and (not (is_lost or is_own) or (is_heading and _ends(section, block, is_own))):
            yield section
            section = None
        if section is None and is_lost and is_heading:
            section = _OrphanedSection()
        if section and verdict:
            section.blocks.append(block)
            section.verdicts += [verdict] if verdict.target[0] is block else []
    if section:
        yield section


def _ends(section: _OrphanedSection, heading: Block, is_own: bool) -> bool:
    """Each translated heading starts a section of its own. The target's own subsections go with theirs."""
    return not is_own or heading.level <= section.blocks[0].level


def _new_home(section: _OrphanedSection, origin: Pair, gained: _Gained) -> Comparison | None:
    """Return the other pair that has gained most of the section's text. Short blocks are alike by chance."""
    homes: dict[Pair, Comparison] = {}
    sizes: Counter[Pair] = Counter()
    whole = 0
    for verdict in section.verdicts:
        if not (verdict.entry and verdict.entry.source) or verdict.kind is Kind.HEADING:
            continue
        size = sum(len(block.source) for block in verdict.target)
        whole += size
        for home in gained.get((verdict.entry.source[0], origin.languages), ()):
            homes[home.pair] = home
            sizes[home.pair] += size
    for pair, size in sizes.most_common(1):
        if pair != origin and 2 * size >= whole:
            return homes[pair]
    return None


def _add_section(
    pages: PageIndex, arrival: Arrival, pair: Pair, section: _OrphanedSection, origin: Comparison
) -> bool:
    """Add the section to the end of the arrival's target. Return whether it reads there as it did."""
    assert origin.target is not None
    before = arrival.target.text.rstrip("\n") + "\n\n" if arrival.target else ""
    try:
        alone = parse_text(
            _lines_of(origin.target, section.blocks), origin.pair.target, mdx=origin.target.is_mdx
        )
        relocated = Relocation(pages, origin.pair.target, pair.target, {}).pad(alone)
        target = parse_text(before + relocated.page.text, pair.target)
    except Unreadable:
        return False
    kept = arrival.target.blocks if arrival.target else ()
    if fingerprints(alone.blocks) != fingerprints(section.blocks):
        return False
    if fingerprints(target.blocks) != fingerprints(kept + relocated.page.blocks):
        return False
    arrival.target = target
    arrival.record += relocated.record(tuple(map(_entry, section.verdicts)))
    arrival.origins.append(origin.pair)
    return True


def _entry(verdict: Verdict) -> RecordEntry:
    entry = verdict.entry or RecordEntry((), ())
    return RecordEntry(
        entry.source, fingerprints(verdict.target), waived=entry.waived, unreviewed=verdict.unreviewed
    )


def _lines_of(page: Document, blocks: Sequence[Block]) -> str:
    """Return the lines of these blocks, with those that close their boxes and define their links."""
    frames = frames_of(page)[1]
    following = next(frame for frame in frames.values() if frame.previous == blocks[-1].start)
    parts: list[str] = []
    for block in blocks:
        frame = frames[block.start]
        parts += [frame.before if parts else "", frame.head, frame.body, frame.tail]
    if blocks[-1].boxes or blocks[-1].kind is Kind.TITLE:
        parts.append(following.before)
    text = "".join(parts).rstrip("\n") + "\n"
    return definitions.complete_definitions(text, "", page.text, "", str.__eq__)
