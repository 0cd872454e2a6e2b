"""Turn the changed blocks of a draft into edits of the translations that they have."""

from collections.abc import Mapping
from dataclasses import replace

from twinpage.markdown.blocks import KEEP, Block, Kind
from twinpage.markdown.elements.anchors import written_ids
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.splicing import as_block
from twinpage.sync.placeholders import is_placeholder
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.edit.block import edit_block
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.prose import needs_translation
from twinpage.translate.edit.texts import Versions
from twinpage.translate.plan.draft import FreshSlot, PageDraft, Recalled


def revise_draft(
    draft: PageDraft,
    earlier: Mapping[str, Block],
    recalled: Mapping[str, Recalled] | None,
    habits: PairConventions,
) -> PageDraft:
    """Return the draft with each fresh block's earlier source, edit and heading id.

    `earlier` holds the source's earlier blocks by fingerprint, and `recalled` their recorded translations.
    With None, the page is translated afresh, and nothing is reused.
    """
    ids = _HeadingIds(draft, habits)
    slots = []
    for slot in draft.slots:
        if isinstance(slot, FreshSlot):
            if slot.old and not slot.edited and all(name in earlier for name in slot.recorded_source):
                slot = replace(slot, before=tuple(earlier[name] for name in slot.recorded_source))
            if _keeps_original(slot):
                slot = replace(slot, unreviewed=False)
            elif recalled is not None:
                slot = _with_edit(slot, draft, habits)
                may_reuse = slot.text is None or not slot.old
                slot = replace(slot, recalled=recalled.get(slot.block.fingerprint), may_reuse=may_reuse)
            else:
                slot = _as_copy(slot, draft, habits)
            slot = ids.given_to(slot) if slot.block.kind is Kind.HEADING else slot
        slots.append(slot)
    return replace(draft, slots=tuple(slots))


def _with_edit(slot: FreshSlot, draft: PageDraft, habits: PairConventions) -> FreshSlot:
    block, old = slot.block, slot.old
    has_changed = slot.recorded_source != (block.fingerprint,)
    if has_changed and len(slot.before) == len(old) == 1 and not is_placeholder(slot.before, old):
        versions = Versions(slot.before[0], block, old[0])
        edit = edit_block(versions, habits)
        return replace(slot, text=edit.text, merge=edit.merge)
    return _as_copy(slot, draft, habits)


def _as_copy(slot: FreshSlot, draft: PageDraft, habits: PairConventions) -> FreshSlot:
    if slot.text is None or _would_lose_words(slot, draft):
        return replace(slot, text=None)
    return replace(slot, text=habits.localised(slot.block, slot.text), unreviewed=False)


def _keeps_original(slot: FreshSlot) -> bool:
    return any(block.mark == KEEP for block in (slot.block, *slot.old))


def _would_lose_words(slot: FreshSlot, draft: PageDraft) -> bool:
    """Whether a copy of the source would replace words of the target's own language."""
    if slot.edited or fingerprints(slot.old) in (slot.recorded_source, (slot.block.fingerprint,)):
        return False
    alike = [old for old in slot.old if old.kind is slot.block.kind]
    return any(needs_translation(old, draft.pair.target_language) for old in alike)


class _HeadingIds:
    """Decides which explicit id each fresh heading of a draft gets, where that is not the source's own."""

    def __init__(self, draft: PageDraft, habits: PairConventions) -> None:
        self._habits = habits
        self._in_source = written_ids(draft.source)
        self._in_target = written_ids(draft.target) if draft.target else {}
        self._taken = {old.anchor for slot in draft.slots for old in slot.old if old in self._in_target}

    def given_to(self, slot: FreshSlot) -> FreshSlot:
        heading, old = slot.block, slot.old[0] if slot.old else None
        if old is None or old.kind is not Kind.HEADING:
            if heading in self._in_source or heading.anchor in self._taken:
                return slot
            return replace(slot, usual_id=self._habits.heading_id(heading))
        if old not in self._in_target or slot.edited:
            return slot
        before = slot.before[0] if slot.before else None
        if heading in self._in_source:
            stays = before is not None and before.anchor == heading.anchor
        else:
            stays = before is None or before.anchor != old.anchor or not _had_explicit_id(before)
        return replace(slot, own_id=self._in_target[old]) if stays else slot


def _had_explicit_id(heading: Block) -> bool:
    """An earlier block does not hold its id as it was written, but its fingerprint does."""
    named = parse_text(as_block(heading, f"{heading.source} {{#{heading.anchor}}}")).blocks
    return fingerprints(named) == (heading.fingerprint,)
