"""The forge's checks on a commit: judging them, and waiting for them."""

import time
from collections.abc import Callable, Iterator, Sequence

from twinpage.forge.model import Check, Forge
from twinpage.landing.steps import GateStep, Status, not_applicable
from twinpage.messages.wording import count, listing

Notify = Callable[[str], None]
"""Tells whoever is watching what a long wait is for."""

_HOW_TO_APPROVE = (
    'review the change, then select "Approve workflows to run" on the forge; '
    "another app's check says on its own page what it needs"
)
_LATE_START = 10
"""Seconds that a new check may take to be listed beside those that had passed already."""
_FIRST_PAUSE = 0.2  # seconds
_LONGEST_PAUSE = 10
_PAUSE_GROWTH = 1.5


def judge_checks(checks: Sequence[Check], *, blocking: bool, name: str = "ci") -> GateStep:
    """Return the step for a commit's checks. Unless `blocking`, those that have not passed only warn.

    That suits the time before a confirmation, since the checks are read again after it.
    """
    if not checks:
        return not_applicable(name, "no checks are reported")
    not_passed = []
    for state in ("failed", "awaiting approval", "pending"):
        if names := [check.name for check in checks if check.state == state]:
            not_passed.append(f"{state}: {listing(names)}")
    if not not_passed:
        return GateStep(name, "passed", f"{count(len(checks), 'check')} passed")
    helps = []
    if any(check.state == "awaiting approval" for check in checks):
        helps.append(_HOW_TO_APPROVE)
    if blocking:
        helps.append("once they pass, run the same command again")
    else:
        helps.append("they must pass before a confirmation acts")
    status: Status = "blocked" if blocking else "warning"
    return GateStep(name, status, "; ".join(not_passed), tuple(helps))


def needs_a_person(checks: Sequence[Check]) -> bool:
    """Return whether some check will not pass however long one waits."""
    return any(check.state in ("failed", "awaiting approval") for check in checks)


def await_checks(forge: Forge, commit: str, timeout: float, grace: float) -> list[Check]:
    """Wait until every check has passed or one needs a person. For `grace` seconds, more may yet start.

    A commit may have passed on its branch before it was tagged. So while no check has been seen to start
    or finish, "all passed" may only mean that those of the tag are not listed yet.
    """
    first_seen = None
    for waited in poll(timeout):
        checks = forge.checks(commit)
        if first_seen is None:
            first_seen = checks
        if not checks:
            is_over = waited >= grace
        elif all(check.state == "passed" for check in checks):
            is_over = checks != first_seen or waited >= min(grace, _LATE_START)
        else:
            is_over = needs_a_person(checks)
        if is_over:
            break
    return checks


def poll(seconds: float) -> Iterator[float]:
    """Yield the time waited: at once, then after growing pauses, and a last time when `seconds` are up."""
    start = time.monotonic()
    pause = _FIRST_PAUSE
    yield 0
    while (left := start + seconds - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * _PAUSE_GROWTH, _LONGEST_PAUSE)
        yield time.monotonic() - start
