"""The kinds of finding that a rule declares. How often a kind is right decides its severity."""

from enum import Enum
from typing import Literal

from twinpage.messages.findings import Severity

Level = Severity | Literal["off"]

CONVENTION_PAGES = 3
"""What this many pages do alike may be done on purpose."""


class Evidence(Enum):
    """What a kind of finding proves where people write the translation."""

    STRONG = "error"
    """It must be right nine times in ten. `benchmarks/draw.py` measures that."""
    WEAK = "warning"
    """It is often right, and often meant."""
    STYLE = "convention"
    """It is weak, and a project that does it on many pages means it. A report then says it once."""
    POOR = "not reported"
    """It is mostly wrong."""


class FindingKind(Enum):
    """One sort of finding, with its evidence and a sentence for the reference.

    A rule lists its kinds in a subclass. A machine has none of a person's liberties, so in a generated page
    and in an answer to `translate` a kind is an error, unless it names another severity as its third value.
    """

    def __init__(self, evidence: Evidence, about: str, by_machine: Severity = "error") -> None:
        self.evidence = evidence
        self.about = about
        self.by_machine = by_machine

    @property
    def label(self) -> str:
        """Its name in settings and reports."""
        return self.name.lower().replace("_", "-")

    def level(self, is_by_machine: bool) -> Level:
        """Return the severity that a finding of this kind has by default, or "off"."""
        if is_by_machine:
            return self.by_machine
        if self.evidence is Evidence.POOR:
            return "off"
        return "error" if self.evidence is Evidence.STRONG else "warning"


STRONG, WEAK, STYLE, POOR = Evidence
