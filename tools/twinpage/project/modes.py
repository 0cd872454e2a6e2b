"""Modes: who writes a pair's target, and what follows from that. Other code asks a mode, never its name."""

from dataclasses import dataclass
from typing import Literal

ModeName = Literal["generated", "translated", "mirrored"]


@dataclass(frozen=True, slots=True)
class Mode:
    """The policy of a pair: who writes its target, and which side the other must follow."""

    name: ModeName
    owns_target: bool = False
    """Whether twinpage writes the target, with a banner and in the source's layout.

    A hand edit is then a fault, and only the record can say that two blocks match. Where people write the
    target, their commits can say so too.
    """
    either_leads: bool = False
    """Whether an edit to the target leaves the source behind. `translate` then only proposes its changes."""


GENERATED = Mode("generated", owns_target=True)
TRANSLATED = Mode("translated")
MIRRORED = Mode("mirrored", either_leads=True)
MODES = {mode.name: mode for mode in (GENERATED, TRANSLATED, MIRRORED)}
