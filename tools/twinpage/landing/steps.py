"""A step of the gate, of `land` or of `release`, and the verdict on them all."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Status = Literal["passed", "warning", "blocked", "skipped"]


class GateStep(NamedTuple):
    name: str
    status: Status
    detail: str
    """One line, which names the files concerned."""
    notes: tuple[str, ...] = ()
    """Lines that belong under it: a draft, the blocks to mirror, the next command."""
    applies: bool = True
    """False where there was nothing for it to judge or do. People are not shown such a step."""


def not_applicable(name: str, reason: str) -> GateStep:
    return GateStep(name, "skipped", reason, applies=False)


def is_ready(steps: Sequence[GateStep]) -> bool:
    return all(step.status != "blocked" for step in steps)


def describe_readiness(steps: Sequence[GateStep], action: str = "land") -> str:
    if blocked := [step.name for step in steps if step.status == "blocked"]:
        return f"Not ready to {action}: blocked by {', '.join(blocked)}."
    warned = [step.name for step in steps if step.status == "warning"]
    return f"Ready to {action}{', with warnings from ' + ', '.join(warned) if warned else ''}."
