"""A page that has been put together, and the record that goes with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from twinpage.markdown.blocks import Block, Document
from twinpage.project.pages import PageIndex
from twinpage.sync.align import Group
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import record_groups
from twinpage.translate.assemble.twins import Twin
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


@dataclass(frozen=True)
class BuiltPage:
    """A draft, and the parsed page that was built from it."""

    draft: PageDraft
    document: Document
    positions: tuple[tuple[int, ...], ...]
    """For each slot, the positions of its blocks in `document.with_notices()`."""

    def slots_with_blocks(self) -> Iterator[tuple[Slot, tuple[Block, ...]]]:
        """Yield each slot of the draft, with the blocks of the page that came from it."""
        blocks = self.document.with_notices()
        for slot, positions in zip(self.draft.slots, self.positions, strict=True):
            yield slot, tuple(blocks[position] for position in positions)

    def as_twin(self, pages: PageIndex) -> Twin:
        """Return the page as links to it need to know it."""
        groups = ((slot.source, blocks) for slot, blocks in self.slots_with_blocks())
        return Twin.build(pages, self.draft.pair, self.draft.source, self.document, groups)

    def build_record(self) -> Record:
        """Return the record that says which blocks of this page translate which of its source."""
        notices = {block for _, block in self.document.notices}
        slots = []
        groups = []
        for slot, blocks in self.slots_with_blocks():
            if isinstance(slot, FreshSlot) or slot.is_recorded:
                slots.append(slot)
                groups.append(Group(slot.source, tuple(block for block in blocks if block not in notices)))
        kept_entries = [slot.entry for slot in slots if isinstance(slot, KeptSlot) and slot.entry]

        entries = []
        for slot, plain_entry in zip(slots, record_groups(groups, kept_entries), strict=True):
            entry = _complete_entry(slot, plain_entry)
            if entry.source or entry.target or entry.is_debt:
                entries.append(entry)
        return tuple(entries)


def _complete_entry(slot: Slot, entry: RecordEntry) -> RecordEntry:
    """Add to a new entry what only its slot knows: waivers, debt, and whether it is reviewed."""
    old = slot.entry
    if isinstance(slot, FreshSlot):
        # `--all` may bring back the very translation that a person has reviewed.
        was_reviewed = old and not old.unreviewed and (old.source, old.target) == (entry.source, entry.target)
        return entry._replace(waived=slot.waived, unreviewed=slot.unreviewed and not was_reviewed)
    if slot.is_deferred and old:
        return old._replace(reordered=entry.reordered)
    return entry._replace(unreviewed=slot.unreviewed)
