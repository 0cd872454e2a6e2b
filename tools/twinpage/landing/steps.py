"""A step of the gate, of `land` or of `release`, and the verdict on them all."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Status = Literal["passed", "warning", "blocked", "skipped"]


class GateStep(NamedTuple):
    """One thing that was judged or done, as a line of the report."""

    name: str
    status: Status
    detail: str
    """One line, which names the files concerned."""
    notes: tuple[str, ...] = ()
    """Lines that belong under it: a draft, the blocks to mirror, the next command."""
    applies: bool = True
    """False where there was nothing for it to judge or do. People are not shown such a step."""


def not_applicable(name: str, reason: str) -> GateStep:
    """Return a step that had nothing to judge or do."""
    return GateStep(name, "skipped", reason, applies=False)


def is_ready(steps: Sequence[GateStep]) -> bool:
    """Return whether no step blocks."""
    return all(step.status != "blocked" for step in steps)


def describe_readiness(steps: Sequence[GateStep], action: str = "land") -> str:
    """Return a report's last sentence, which names the steps that block or warn."""
    blocked = [step.name for step in steps if step.status == "blocked"]
    if blocked:
        return f"Not ready to {action}: blocked by {', '.join(blocked)}."
    warning = [step.name for step in steps if step.status == "warning"]
    if warning:
        return f"Ready to {action}, with warnings from {', '.join(warning)}."
    return f"Ready to {action}."
