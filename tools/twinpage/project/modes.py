"""Modes: who writes a pair's target, and what follows from that. Other code asks a mode, never its name."""

from dataclasses import dataclass
from typing import Literal

ModeName = Literal["generated", "translated", "mirrored"]


@dataclass(frozen=True, slots=True)
class Mode:
    name: ModeName
    owns_target: bool = False
    """twinpage writes the target, with a banner and in the source's layout. A hand edit is a fault, and only
    the record can say that two blocks match. Where people write it, their commits can say so too."""
    either_leads: bool = False
    """An edit to the target leaves the source behind, and `translate` only proposes what it would write."""


GENERATED = Mode("generated", owns_target=True)
TRANSLATED = Mode("translated")
MIRRORED = Mode("mirrored", either_leads=True)
MODES = {mode.name: mode for mode in (GENERATED, TRANSLATED, MIRRORED)}
