"""The draft of a page to be written: a row of slots, each of which is kept as it is or written fresh."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document
from twinpage.project.pairs import Pair
from twinpage.sync.record import RecordEntry
from twinpage.sync.verdicts import Blocks, Fingerprints, Verdict


@dataclass(frozen=True, slots=True)
class KeptSlot:
    """Blocks of the target that stay, with the source blocks that they translate. Either may be empty."""

    source: Blocks
    old_target: Blocks
    entry: RecordEntry | None = None
    moved: bool = False
    is_recorded: bool = True
    """False where nobody has said that the two sides match, so that `translate` must not say it either."""
    is_deferred: bool = False
    """Whether the target is behind and left for later, so that `entry` stays in the record as it is."""
    unreviewed: bool = False


class KnownTranslation(NamedTuple):
    """A translation that the project has already."""

    text: str
    unreviewed: bool


@dataclass(frozen=True, slots=True)
class FreshSlot:
    """A source block that is translated or copied in this run."""

    id: str
    block: Block
    old_target: Blocks = ()
    """The translation that it replaces."""
    entry: RecordEntry | None = None
    text: str | None = None
    """What is written for it. None until there is a good answer."""
    moved: bool = False
    """Whether it has moved as well as changed, so that it does not take the place of `old_target`."""

    # Why it is written.
    undoes_hand_edit: bool = False
    """Whether only the target has changed, so that the recorded translation would do."""
    is_faulty: bool = False
    """Whether it is translated again because a rule found fault with `old_target`."""

    # What its past tells.
    recorded_source: Fingerprints = ()
    """The fingerprints of the source blocks that `old_target` translates."""
    old_source: Blocks = ()
    """Those blocks themselves, where git has them."""
    merge: Callable[[str], str] | None = None
    """Takes from an answer the lines or cells that were asked for. See `EditedText`."""
    recorded_translation: KnownTranslation | None = None
    """The translation that the page's record holds for this very block."""
    may_reuse: bool = False
    """Whether another page's translation of the block will do."""
    kept_heading_id: str = ""
    """The explicit id that the target's heading has and keeps, as it is written."""
    new_heading_id: str = ""
    """The explicit id that the project would give this heading, if it is a new one."""

    # What is known of `text`.
    is_answered: bool = False
    """Whether `text` is a translation, and not made from the source's text."""
    waived: frozenset[str] = frozenset()
    """The rules in spite of which `text` was taken."""
    unreviewed: bool = False
    """Whether `text` holds words of an answer that nobody has reviewed."""

    @property
    def source(self) -> Blocks:
        return (self.block,)


Slot = KeptSlot | FreshSlot


@dataclass(frozen=True, slots=True)
class PageDraft:
    """One page to be written. Where a mirrored pair's source is written, `pair` is reversed."""

    pair: Pair
    source: Document
    target: Document | None
    slots: tuple[Slot, ...]
    removed: int = 0
    """How many blocks of the target go."""
    hand_edits: tuple[Verdict, ...] = ()
    """What people have changed in a generated page. While there are any, the page is not written."""
    has_new_sections: bool = False
    """Whether `target` holds sections that have come from another page's translation."""

    @property
    def fresh(self) -> list[FreshSlot]:
        return [slot for slot in self.slots if isinstance(slot, FreshSlot)]

    @property
    def unanswered(self) -> list[FreshSlot]:
        return [slot for slot in self.fresh if slot.text is None]

    @property
    def moved(self) -> int:
        """How many kept slots move."""
        return sum(isinstance(slot, KeptSlot) and slot.moved for slot in self.slots)

    @property
    def has_work(self) -> bool:
        """Whether the page is new, or any block of it comes, goes, moves or changes."""
        return self.target is None or self.has_new_sections or bool(self.removed or self.moved or self.fresh)

    def with_answers(self, answered: Mapping[str, FreshSlot]) -> "PageDraft":
        """Return the draft with these slots in the place of those that have the same id."""
        slots = []
        for slot in self.slots:
            if isinstance(slot, FreshSlot):
                slot = answered.get(slot.id, slot)
            slots.append(slot)
        return replace(self, slots=tuple(slots))
