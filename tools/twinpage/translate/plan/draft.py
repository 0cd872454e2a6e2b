"""Decide, from a pair's verdicts, what becomes of each block of the page to be written."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinpage.markdown.blocks import KEEP, LOCAL, Block, Document, Kind
from twinpage.project.pairs import Pair
from twinpage.store.state import page_tag
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.verdicts import Blocks, Fingerprints, Verdict, without_local
from twinpage.translate.edit.prose import needs_translation

AFRESH = "-all"
"""Ends the id of a block that `--all` sent out, so that importing it needs no flag."""


@dataclass(frozen=True, slots=True)
class KeptSlot:
    """Blocks of the target that stay. Either side may be empty."""

    source: Blocks
    old: Blocks
    entry: RecordEntry | None = None
    moved: bool = False
    recorded: bool = True
    """False where nobody has said that the two sides match, and `translate` must not say it either."""
    owed: bool = False
    """Whether they are behind and left for later, so that `entry` stays in the record as it is."""
    unreviewed: bool = False


class Recalled(NamedTuple):
    """A translation that the project has already."""

    text: str
    unreviewed: bool


@dataclass(frozen=True, slots=True)
class FreshSlot:
    """A source block that is translated or copied."""

    id: str
    block: Block
    old: Blocks = ()
    """The translation that it replaces."""
    entry: RecordEntry | None = None
    text: str | None = None
    """None until there is a good answer."""
    edited: bool = False
    """Whether it undoes a hand edit, so that the recorded translation would do."""
    faulty: bool = False
    """Whether it is translated again because a rule found fault with `old`."""
    waived: frozenset[str] = frozenset()
    moved: bool = False
    """Whether it has moved as well, so that it does not take the place of `old`."""
    recorded_source: Fingerprints = ()
    """The source blocks that `old` translates."""
    before: Blocks = ()
    """Those blocks themselves, where git has them."""
    merge: Callable[[str], str] | None = None
    """Takes from an answer the lines or cells that were asked for. See `Edit`."""
    recalled: Recalled | None = None
    """The translation that the page's record holds for this very block."""
    may_reuse: bool = False
    """Whether another page's translation of the block will do."""
    own_id: str = ""
    """The explicit id that the target's heading has and keeps, as it is written."""
    usual_id: str = ""
    """The one that the project would give a new heading."""
    is_answered: bool = False
    """Whether `text` is a translation, and not made from the source's text."""
    unreviewed: bool = False
    """Whether `text` holds words of an answer that nobody has reviewed."""

    @property
    def source(self) -> Blocks:
        return (self.block,)


Slot = KeptSlot | FreshSlot


@dataclass(frozen=True, slots=True)
class PageDraft:
    """One page to be written. For the Chinese side of a mirrored pair, `pair` is turned around."""

    pair: Pair
    source: Document
    target: Document | None
    slots: tuple[Slot, ...]
    removed: int = 0
    hand_edits: tuple[Verdict, ...] = ()
    """While there are any, the page is not written."""
    has_new_sections: bool = False
    """Whether `target` holds sections that another page's translation had."""

    @property
    def fresh(self) -> list[FreshSlot]:
        return [slot for slot in self.slots if isinstance(slot, FreshSlot)]

    @property
    def unanswered(self) -> list[FreshSlot]:
        return [slot for slot in self.fresh if slot.text is None]

    @property
    def moved(self) -> int:
        return sum(isinstance(slot, KeptSlot) and slot.moved for slot in self.slots)

    @property
    def has_work(self) -> bool:
        return self.target is None or self.has_new_sections or bool(self.removed or self.moved or self.fresh)

    def answered(self, answers: Mapping[str, FreshSlot]) -> "PageDraft":
        slots = (answers.get(slot.id, slot) if isinstance(slot, FreshSlot) else slot for slot in self.slots)
        return replace(self, slots=tuple(slots))


def segment_ids(target: str, source: Document, afresh: bool = False) -> dict[Block, str]:
    """An id holds its block's fingerprint, so an answer cannot land on a block that has changed since."""
    return block_ids(target, source.blocks, afresh)


def block_ids(target: str, blocks: Blocks, afresh: bool = False) -> dict[Block, str]:
    seen: Counter[str] = Counter()
    ids = {}
    tag = page_tag(target)
    for block in blocks:
        name = block.fingerprint[:12]
        seen[name] += 1
        ids[block] = f"{tag}-{name}{f'-{seen[name]}' if seen[name] > 1 else ''}{AFRESH * afresh}"
    return ids


def tag_of(segment_id: str) -> str:
    """The tag of the page that a segment is for."""
    return segment_id.partition("-")[0]


def plan_page(
    pair: Pair,
    source: Document,
    target: Document | None,
    verdicts: tuple[Verdict, ...],
    record: Record,
    *,
    afresh: bool = False,
    force: bool = False,
    is_left: Callable[[Verdict], bool] = lambda verdict: False,
    redo: Set[str] = frozenset(),
    leaving: Set[Block] = frozenset(),
) -> PageDraft:
    """Return the draft in which every changed block is translated or copied whole.

    `is_left` picks the groups that stay as they are for now. `redo` holds fingerprints of source blocks to
    translate again although they are in sync, and `leaving` the target's blocks that go to another page.
    """
    ids = segment_ids(pair.target, source, afresh)
    recorded = {value for entry in record for value in entry.target}
    generated = pair.mode.owns_target
    slots: list[Slot] = []
    hand_edits: list[Verdict] = []
    removed = 0

    def fresh(verdict: Verdict, old: Blocks) -> Iterator[FreshSlot]:
        paired = len(old) == len(verdict.source)
        for number, block in enumerate(verdict.source):
            own = old[number : number + 1] if paired else () if number else old
            is_sent = needs_translation(block, pair.source_language) and not _stays_original(own)
            text = None if is_sent else _copy(block, pair)
            edited, faulty = verdict.state == "edited", block.fingerprint in redo
            was = verdict.entry.source if verdict.entry else ()
            was = was[number : number + 1] if paired and len(was) == len(old) else was
            slot = FreshSlot(ids[block], block, own, verdict.entry, text, edited, faulty, recorded_source=was)
            yield replace(slot, unreviewed=verdict.unreviewed)

    for verdict in verdicts:
        if not verdict.source and leaving >= set(verdict.target):
            removed += len(verdict.target)
            continue
        if is_left(verdict):
            slots.append(replace(_kept(verdict), moved=False, recorded=verdict.entry is not None, owed=True))
            continue
        if any(block.mark == LOCAL for block in verdict.blocks):
            slots += (KeptSlot((block,), ()) for block in verdict.source if block.mark == LOCAL)
            slots += (KeptSlot((), (block,)) for block in verdict.target if block.mark == LOCAL)
            verdict = verdict._replace(
                source=without_local(verdict.source), target=without_local(verdict.target)
            )
            if not verdict.blocks:
                continue
        state, here, there = verdict[:3]
        by_hand = tuple(block for block in there if block.fingerprint not in recorded)
        if generated and not force and (by_hand or state in ("edited", "unrecorded")):
            hand_edits.append(verdict)
        if _stays(verdict, generated, afresh, force) and redo.isdisjoint(b.fingerprint for b in here):
            slots.append(_kept(verdict))
            continue
        if not generated and state in ("changed", "removed"):
            slots += (KeptSlot((), (block,)) for block in by_hand)
            there = tuple(block for block in there if block not in by_hand)
        slots += fresh(verdict, there)
        removed += 0 if here else len(there)
    return PageDraft(pair, source, target, tuple(slots), removed, tuple(hand_edits))


def _kept(verdict: Verdict) -> KeptSlot:
    state, source, target, entry = verdict[:4]
    return KeptSlot(
        source, target, entry, state == "moved", state != "unrecorded", unreviewed=verdict.unreviewed
    )


def _stays_original(old: Blocks) -> bool:
    """Whether the target has a mark of its own that keeps this place in the source's language."""
    return bool(old) and all(block.mark == KEEP for block in old)


def _stays(verdict: Verdict, generated: bool, afresh: bool, force: bool) -> bool:
    if verdict.state in ("added", "changed", "removed") or (verdict.state == "moved" and not verdict.target):
        return False
    if verdict.state == "unrecorded":
        return not (generated or force)
    if verdict.state == "edited" and generated and force:
        return False
    return not (afresh and verdict.source)


def _copy(block: Block, pair: Pair) -> str:
    names_language = block.source.lower().replace("_", "-") in pair.source_language.tags
    if block.kind is Kind.META and block.label in ("lang", "language", "locale") and names_language:
        return pair.target_language.code
    return block.source


def turned(pair: Pair, record: Record) -> tuple[Pair, Record]:
    """The pair and its record as seen from the target, which may lead in a mirrored pair."""
    other = Pair(pair.target, pair.source, pair.mode, pair.kind, pair.target_language, pair.source_language)
    return other, tuple(
        entry._replace(source=entry.target, target=entry.source, debt=entry.ahead, ahead=entry.debt)
        for entry in record
    )
