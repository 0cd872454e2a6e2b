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
from twinpage.translate.plan.draft import FreshSlot, KnownTranslation, PageDraft


def revise_draft(
    draft: PageDraft,
    earlier: Mapping[str, Block],
    recorded: Mapping[str, KnownTranslation] | None,
    conventions: PairConventions,
) -> PageDraft:
    """Return the draft with each fresh block's old source, edit and heading id.

    `earlier` holds the source's earlier blocks, and `recorded` the recorded translations of today's, both
    by fingerprint. If `recorded` is None, the page is translated afresh, and nothing is reused.
    """
    heading_ids = _HeadingIds(draft, conventions)
    slots = []
    for slot in draft.slots:
        if isinstance(slot, FreshSlot):
            slot = _add_old_source(slot, earlier)
            slot = _decide_text(slot, recorded, conventions)
            if slot.block.kind is Kind.HEADING:
                slot = heading_ids.assign(slot)
        slots.append(slot)
    return replace(draft, slots=tuple(slots))


def _add_old_source(slot: FreshSlot, earlier: Mapping[str, Block]) -> FreshSlot:
    is_found = all(fingerprint in earlier for fingerprint in slot.recorded_source)
    if not slot.old_target or slot.undoes_hand_edit or not is_found:
        return slot
    return replace(slot, old_source=tuple(earlier[fingerprint] for fingerprint in slot.recorded_source))


def _decide_text(
    slot: FreshSlot, recorded: Mapping[str, KnownTranslation] | None, conventions: PairConventions
) -> FreshSlot:
    """Give the slot its text where that needs no answer, and note what may be reused for it."""
    if any(block.mark == KEEP for block in (slot.block, *slot.old_target)):
        return replace(slot, unreviewed=False)
    if recorded is None:
        return _copy_or_ask(slot, conventions)

    if _can_be_edited(slot):
        edit = edit_block(Versions(slot.old_source[0], slot.block, slot.old_target[0]), conventions)
        slot = replace(slot, text=edit.text, merge=edit.merge)
    else:
        slot = _copy_or_ask(slot, conventions)
    may_reuse = slot.text is None or not slot.old_target
    return replace(slot, recorded_translation=recorded.get(slot.block.fingerprint), may_reuse=may_reuse)


def _can_be_edited(slot: FreshSlot) -> bool:
    """Return whether one known source block has changed, and had one block as its real translation."""
    has_changed = slot.recorded_source != (slot.block.fingerprint,)
    is_one_to_one = len(slot.old_source) == len(slot.old_target) == 1
    return has_changed and is_one_to_one and not is_placeholder(slot.old_source, slot.old_target)


def _copy_or_ask(slot: FreshSlot, conventions: PairConventions) -> FreshSlot:
    if slot.text is None or _would_lose_words(slot, conventions):
        return replace(slot, text=None)
    return replace(slot, text=conventions.localise_imports(slot.block, slot.text), unreviewed=False)


def _would_lose_words(slot: FreshSlot, conventions: PairConventions) -> bool:
    """Return whether a copy of the source would replace words of the target's own language."""
    was_copy = fingerprints(slot.old_target) in (slot.recorded_source, (slot.block.fingerprint,))
    if slot.undoes_hand_edit or was_copy:
        return False
    same_kind = [block for block in slot.old_target if block.kind is slot.block.kind]
    return any(needs_translation(block, conventions.pair.target_language) for block in same_kind)


class _HeadingIds:
    """Decides which explicit id each fresh heading of a draft gets, where that is not the source's own."""

    def __init__(self, draft: PageDraft, conventions: PairConventions) -> None:
        self._conventions = conventions
        self._in_source = written_ids(draft.source)
        self._in_target = written_ids(draft.target) if draft.target else {}
        self._taken = _find_taken_anchors(draft, self._in_target)

    def assign(self, slot: FreshSlot) -> FreshSlot:
        """Return a heading's slot with the id that it keeps, or with the one that a new heading gets."""
        heading = slot.block
        is_new = not slot.old_target or slot.old_target[0].kind is not Kind.HEADING
        if is_new:
            if heading in self._in_source or heading.anchor in self._taken:
                return slot
            return replace(slot, new_heading_id=self._conventions.build_heading_id(heading))
        old_heading = slot.old_target[0]
        if old_heading in self._in_target and not slot.undoes_hand_edit and self._keeps_id(slot, old_heading):
            return replace(slot, kept_heading_id=self._in_target[old_heading])
        return slot

    def _keeps_id(self, slot: FreshSlot, old_heading: Block) -> bool:
        """Return whether the target's explicit id stays. It goes if the source changed or dropped its own."""
        old_source = slot.old_source[0] if slot.old_source else None
        if slot.block in self._in_source:
            return old_source is not None and old_source.anchor == slot.block.anchor
        if old_source is None or old_source.anchor != old_heading.anchor:
            return True
        return not _had_explicit_id(old_source)


def _find_taken_anchors(draft: PageDraft, explicit_ids: Mapping[Block, str]) -> set[str]:
    """Return the anchors that the old target's headings hold as explicit ids."""
    anchors: set[str] = set()
    for slot in draft.slots:
        anchors.update(block.anchor for block in slot.old_target if block in explicit_ids)
    return anchors


def _had_explicit_id(heading: Block) -> bool:
    """Return whether a heading from history had its id written out. Only its fingerprint still shows that."""
    with_id = parse_text(as_block(heading, f"{heading.source} {{#{heading.anchor}}}"))
    return fingerprints(with_id.blocks) == (heading.fingerprint,)
