"""Decide, from a pair's verdicts, what becomes of each block of the page to be written.

Each verdict is about one group of blocks. A group that is in sync becomes a `KeptSlot`. In one that is not,
each source block becomes a `FreshSlot`, to be translated or copied whole; `revision.py` later narrows that
to an edit where it can. A group whose source is gone gets no slot, and so leaves the page.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

from twinpage.markdown.blocks import KEEP, LOCAL, Block, Document, Kind
from twinpage.project.pairs import Pair
from twinpage.sync.record import Record
from twinpage.sync.verdicts import Blocks, Verdict, fingerprints, without_local
from twinpage.translate.edit.prose import needs_translation
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot
from twinpage.translate.plan.records import target_fingerprints
from twinpage.translate.plan.segment_ids import assign_ids

_LANGUAGE_KEYS = ("lang", "language", "locale")


def plan_page(
    pair: Pair,
    source: Document,
    target: Document | None,
    verdicts: tuple[Verdict, ...],
    record: Record,
    *,
    afresh: bool = False,
    force: bool = False,
    is_deferred: Callable[[Verdict], bool] = lambda verdict: False,
    redo: Set[str] = frozenset(),
    leaving: Set[Block] = frozenset(),
) -> PageDraft:
    """Return the draft in which every changed block is translated or copied whole.

    `afresh` and `force` are the run's `--all` and `--force`. `is_deferred` picks the groups that stay behind
    for now. `redo` holds fingerprints of source blocks to translate again although they are in sync, and
    `leaving` the target's blocks that go to another page.
    """
    drafter = _GroupDrafter(
        pair=pair,
        ids=assign_ids(pair.target, source.blocks, afresh),
        recorded_targets=target_fingerprints(record),
        redo=redo,
        afresh=afresh,
        force=force,
    )
    slots: list[Slot] = []
    hand_edits: list[Verdict] = []
    removed = 0
    for verdict in verdicts:
        goes_to_another_page = not verdict.source and leaving >= set(verdict.target)
        if goes_to_another_page:
            removed += len(verdict.target)
        elif is_deferred(verdict):
            slots.append(_defer(verdict))
        else:
            group = drafter.draft(verdict)
            slots += group.slots
            removed += group.removed
            if group.hand_edit:
                hand_edits.append(group.hand_edit)
    return PageDraft(pair, source, target, tuple(slots), removed=removed, hand_edits=tuple(hand_edits))


class _GroupDraft(NamedTuple):
    """One group's share of a `PageDraft`."""

    slots: list[Slot]
    removed: int = 0
    hand_edit: Verdict | None = None


class _GroupDrafter(NamedTuple):
    """Decides what becomes of each group of one page."""

    pair: Pair
    ids: Mapping[Block, str]
    recorded_targets: Set[str]
    """The fingerprints of the target's blocks in the record. A block with any other was written by hand."""
    redo: Set[str]
    afresh: bool
    force: bool

    def draft(self, verdict: Verdict) -> _GroupDraft:
        """Keep a group's local blocks, and keep or replace the translation of its others."""
        slots: list[Slot] = [*_keep_local_blocks(verdict)]
        if slots:
            verdict = verdict._replace(
                source=without_local(verdict.source), target=without_local(verdict.target)
            )
            if not verdict.blocks:
                return _GroupDraft(slots)

        by_hand = [block for block in verdict.target if block.fingerprint not in self.recorded_targets]
        is_edited = bool(by_hand) or verdict.state in ("edited", "unrecorded")
        hand_edit = verdict if is_edited and self.pair.mode.owns_target and not self.force else None
        if self._keeps_translation(verdict):
            return _GroupDraft([*slots, _keep(verdict)], hand_edit=hand_edit)

        replaced = verdict.target
        if not self.pair.mode.owns_target and verdict.state in ("changed", "removed"):
            # What a person has written here is no translation of the old source, so it is not replaced.
            slots += [KeptSlot(source=(), old_target=(block,)) for block in by_hand]
            replaced = tuple(block for block in replaced if block not in by_hand)
        slots += _build_fresh_slots(self.pair, verdict, replaced, self.ids, self.redo)
        return _GroupDraft(slots, removed=0 if verdict.source else len(replaced), hand_edit=hand_edit)

    def _keeps_translation(self, verdict: Verdict) -> bool:
        """Return whether the target's side of a group stays as it is."""
        is_generated = self.pair.mode.owns_target
        is_faulty = not self.redo.isdisjoint(fingerprints(verdict.source))
        if is_faulty or verdict.state in ("added", "changed", "removed"):
            return False
        if verdict.state == "moved" and not verdict.target:  # There is no translation to move.
            return False
        if verdict.state == "unrecorded":  # Both sides changed, and people may have kept them in step.
            return not (is_generated or self.force)
        if verdict.state == "edited" and is_generated and self.force:
            return False
        return not (self.afresh and verdict.source)


def _keep(verdict: Verdict) -> KeptSlot:
    return KeptSlot(
        source=verdict.source,
        old_target=verdict.target,
        entry=verdict.entry,
        moved=verdict.state == "moved",
        is_recorded=verdict.state != "unrecorded",
        unreviewed=verdict.unreviewed,
    )


def _defer(verdict: Verdict) -> KeptSlot:
    """Return the slot of a group that stays out of sync, both in the page and in its record."""
    return replace(_keep(verdict), moved=False, is_recorded=verdict.entry is not None, is_deferred=True)


def _keep_local_blocks(verdict: Verdict) -> list[KeptSlot]:
    """Return a slot for each block of a group that is marked `local`, and so has no counterpart."""
    slots = [KeptSlot((block,), ()) for block in verdict.source if block.mark == LOCAL]
    slots += [KeptSlot((), (block,)) for block in verdict.target if block.mark == LOCAL]
    return slots


def _build_fresh_slots(
    pair: Pair, verdict: Verdict, old_target: Blocks, ids: Mapping[Block, str], redo: Set[str]
) -> Iterator[FreshSlot]:
    """Yield a slot for each source block of a group.

    If the old target has as many blocks, they pair up in order. Otherwise the first slot replaces them all.
    """
    pairs_up = len(old_target) == len(verdict.source)
    for number, block in enumerate(verdict.source):
        replaced = old_target if number == 0 else ()
        recorded_source = verdict.entry.source if verdict.entry else ()
        if pairs_up:
            replaced = (old_target[number],)
            if len(recorded_source) == len(old_target):
                recorded_source = (recorded_source[number],)
        is_sent = needs_translation(block, pair.source_language) and not _is_marked_keep(replaced)
        yield FreshSlot(
            id=ids[block],
            block=block,
            old_target=replaced,
            entry=verdict.entry,
            text=None if is_sent else _copy_text(block, pair),
            undoes_hand_edit=verdict.state == "edited",
            is_faulty=block.fingerprint in redo,
            recorded_source=recorded_source,
            unreviewed=verdict.unreviewed,
        )


def _is_marked_keep(old_target: Blocks) -> bool:
    """Return whether the target has a mark of its own that keeps this place in the source's language."""
    return bool(old_target) and all(block.mark == KEEP for block in old_target)


def _copy_text(block: Block, pair: Pair) -> str:
    """Return the text of a block that is copied. A setting such as `lang: en` gets the target's tag."""
    is_language_setting = block.kind is Kind.META and block.label in _LANGUAGE_KEYS
    if is_language_setting and block.source.lower().replace("_", "-") in pair.source_language.tags:
        return pair.target_language.code
    return block.source
