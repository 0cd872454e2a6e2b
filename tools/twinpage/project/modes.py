"""Modes: who writes a pair's target, and what follows from that. Other code asks a mode, never its name."""

from dataclasses import dataclass
from typing import Literal

ModeName = Literal["generated", "translated", "mirrored"]


@dataclass(frozen=True, slots=True)
class Mode:
    name: ModeName
    owns_target: bool = False
    """twinpage writes the target, with a banner and in the source's layout. A hand edit is a fault."""
    either_leads: bool = False
    """An edit to the target leaves the source behind, and `translate` only proposes what it would write."""
    blocks: bool = True
    """Findings may be errors. If not, they only warn."""
    trusts_history: bool = True
    """A block that only history finds stale is as serious as one that the record does."""
    needs_accept: bool = True
    """Only the record can say that two blocks match. If not, changing both says so, or a commit's trailer."""

    @property
    def strictness(self) -> int:
        return self.blocks + self.owns_target


GENERATED = Mode("generated", owns_target=True)
TRANSLATED = Mode("translated", trusts_history=False, needs_accept=False)
MIRRORED = Mode("mirrored", either_leads=True, blocks=False)
MODES = {mode.name: mode for mode in (GENERATED, TRANSLATED, MIRRORED)}
