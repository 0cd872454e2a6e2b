"""Decide, from a pair's verdicts, what becomes of each block of the page to be written."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import replace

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

    `is_deferred` picks the groups that stay behind for now. `redo` holds fingerprints of source blocks to
    translate again although they are in sync, and `leaving` the target's blocks that go to another page.
    """
    ids = assign_ids(pair.target, source.blocks, afresh)
    recorded_targets = target_fingerprints(record)
    is_generated = pair.mode.owns_target
    slots: list[Slot] = []
    hand_edits: list[Verdict] = []
    removed = 0
    for verdict in verdicts:
        if not verdict.source and leaving >= set(verdict.target):
            removed += len(verdict.target)
            continue
        if is_deferred(verdict):
            slots.append(_defer(verdict))
            continue
        if local_slots := _keep_local_blocks(verdict):
            slots += local_slots
            verdict = verdict._replace(
                source=without_local(verdict.source), target=without_local(verdict.target)
            )
            if not verdict.blocks:
                continue

        by_hand = [block for block in verdict.target if block.fingerprint not in recorded_targets]
        if is_generated and not force and (by_hand or verdict.state in ("edited", "unrecorded")):
            hand_edits.append(verdict)
        is_redone = not redo.isdisjoint(fingerprints(verdict.source))
        if not is_redone and _target_stays(verdict, is_generated, afresh, force):
            slots.append(_keep(verdict))
            continue

        old_target = verdict.target
        if not is_generated and verdict.state in ("changed", "removed"):
            # What a person has written here is no translation of the old source, so it is not replaced.
            slots += [KeptSlot(source=(), old_target=(block,)) for block in by_hand]
            old_target = tuple(block for block in old_target if block not in by_hand)
        slots += _build_fresh_slots(pair, verdict, old_target, ids, redo)
        if not verdict.source:
            removed += len(old_target)
    return PageDraft(pair, source, target, tuple(slots), removed=removed, hand_edits=tuple(hand_edits))


def _target_stays(verdict: Verdict, is_generated: bool, afresh: bool, force: bool) -> bool:
    if verdict.state in ("added", "changed", "removed"):
        return False
    if verdict.state == "moved" and not verdict.target:
        return False
    if verdict.state == "unrecorded":
        return not (is_generated or force)
    if verdict.state == "edited" and is_generated and force:
        return False
    return not (afresh and verdict.source)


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
