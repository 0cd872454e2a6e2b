"""The forge's checks on a commit: judging them, and waiting for them."""

import time
from collections.abc import Callable, Iterator, Sequence

from twinpage.forge.model import Check, Forge
from twinpage.landing.steps import Status, Step
from twinpage.wording import count, listing

Notify = Callable[[str], None]
"""Tells whoever is watching what a long wait is for."""


def checks_step(checks: Sequence[Check], *, blocking: bool, name: str = "ci") -> Step:
    """At the gate, checks that have not passed only warn: they are read again after the confirmation."""
    if not checks:
        return Step(name, "skipped", "no checks are reported")
    unpassed = [
        f"{state}: {listing(names)}"
        for state in ("failed", "pending")
        if (names := [check.name for check in checks if check.state == state])
    ]
    if not unpassed:
        return Step(name, "passed", f"{count(len(checks), 'check')} passed")
    status: Status = "blocked" if blocking else "warning"
    help = (
        "once they pass, run the same command again"
        if blocking
        else "they must pass before a confirmation acts"
    )
    return Step(name, status, "; ".join(unpassed), (help,))


def await_checks(forge: Forge, commit: str, timeout: float, grace: float) -> list[Check]:
    """Wait until every check has passed or one has failed. For `grace` seconds, "none" means "none yet"."""
    for waited in polling(timeout):
        checks = forge.checks(commit)
        states = {check.state for check in checks}
        if "failed" in states or states == {"passed"} or (not states and waited >= grace):
            break
    return checks


def polling(seconds: float) -> Iterator[float]:
    """Yield the time waited: at once, then after growing pauses, and a last time when `seconds` are up."""
    start, pause = time.monotonic(), 0.2
    yield 0
    while (left := start + seconds - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 1.5, 10)
        yield time.monotonic() - start
