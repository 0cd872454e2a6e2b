"""Which earlier calls a call must wait for, so that concurrent calls act as if made one by one."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

# What a call reaches: one file; any file, to read it; any file, to change it; or whatever a command does.
Reach = Literal["file", "search", "tree", "command"]


@dataclass(eq=False)
class Claim:
    reach: Reach
    real_path: str
    earlier: list["Claim"]
    done: threading.Event = field(default_factory=threading.Event)
    process: int = field(default_factory=os.getpid)

    def must_follow(self, other: "Claim") -> bool:
        if self.reach == other.reach == "file":
            return self.real_path == other.real_path
        return not self.reach == other.reach == "search"


class CallOrder:
    """Nothing waits for a command, as it may run for long."""

    def __init__(self) -> None:
        self._claims: list[Claim] = []
        self._held: ContextVar[Claim | None] = ContextVar("held", default=None)

    def is_nested(self) -> bool:
        """Whether this call is made by a hook, which must not wait for the very call that runs it."""
        claim = self._held.get()
        return claim is not None and not claim.done.is_set()

    def paths_may_change(self) -> bool:
        return any(claim.reach == "tree" for claim in self._pending())

    def claim(self, reach: Reach, real_path: str) -> Claim:
        """Take the next place. The caller lets only one thread in at a time."""
        self._claims = self._pending()
        claim = Claim(reach, real_path, [])
        claim.earlier = [other for other in self._claims if claim.must_follow(other)]
        if reach == "command":
            claim.done.set()
        else:
            self._claims.append(claim)
        return claim

    @contextmanager
    def holding(self, claim: Claim) -> Iterator[None]:
        token = self._held.set(claim)
        try:
            while claim.earlier:
                claim.earlier.pop().done.wait()
            yield
        finally:
            claim.done.set()
            self._held.reset(token)

    def _pending(self) -> list[Claim]:
        """A forked child lacks the threads that would finish its parent's calls."""
        process = os.getpid()
        return [claim for claim in self._claims if not claim.done.is_set() and claim.process == process]
