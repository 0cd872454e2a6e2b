"""All that a verdict may depend on besides the record. It holds no date and no author."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages
from twinpage.sync.verdicts import Blocks, without_local


@dataclass(frozen=True)
class PairVersion:
    """The two files of a pair after one change."""

    source: Document
    target: Document
    on_branch: bool = False
    """Whether the base lacks this change."""
    alignments: dict[Languages, list[Group]] = field(default_factory=dict, repr=False, compare=False)
    """What `aligned` has returned so far."""

    @cached_property
    def blocks(self) -> tuple[Blocks, Blocks]:
        """The blocks of each file that the other should have too."""
        return without_local(self.source.blocks), without_local(self.target.blocks)

    def aligned(self, languages: Languages) -> list[Group]:
        """Return the alignment of the two files, made with no knowledge of their past."""
        if languages not in self.alignments:
            self.alignments[languages] = align(*self.blocks, languages)
        return self.alignments[languages]


class CopyEdit(NamedTuple):
    """A file before and after a commit that has the trailer `Translation: unchanged`."""

    before: Blocks
    after: Blocks
    is_sure: bool = True
    """False where the trailer may be meant for another commit."""


@dataclass(frozen=True)
class Past:
    """The versions of a pair that lead up to today's files.

    Two of its fields are functions because they are costly, and most pairs never need them.
    """

    versions: Sequence[PairVersion]
    """Oldest first. The last is the one to judge."""
    is_cut_off: bool = False
    """Whether the first version has a history that is hidden, as in a shallow clone."""
    is_shallow: bool = False
    """Whether the clone lacks commits, of which any may have a trailer."""
    copy_edits: Callable[[], Iterable[CopyEdit]] = tuple
    """Lists the edits that their commits declare harmless."""
    earlier_block: Callable[[int, str], Block | None] = lambda side, fingerprint: None
    """Finds a block of the `SOURCE` or the `TARGET` that is older than these versions, by its fingerprint."""
