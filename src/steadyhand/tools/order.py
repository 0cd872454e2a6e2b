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
    """One call's place in the order, with the earlier calls that it must wait for."""

    reach: Reach
    real_path: str
    earlier: list["Claim"]
    done: threading.Event = field(default_factory=threading.Event)
    process: int = field(default_factory=os.getpid)

    def must_follow(self, earlier_claim: "Claim") -> bool:
        """Return whether this call must wait for an earlier one."""
        if self.reach == earlier_claim.reach == "file":
            return self.real_path == earlier_claim.real_path
        both_only_read = self.reach == earlier_claim.reach == "search"
        return not both_only_read


class CallOrder:
    """The calls that are under way. Nothing waits for a command, as it may run for long."""

    def __init__(self) -> None:
        self._claims: list[Claim] = []
        self._held: ContextVar[Claim | None] = ContextVar("held", default=None)

    def is_nested(self) -> bool:
        """Return whether a hook makes this call, and so must not wait for the very call that runs it."""
        claim = self._held.get()
        return claim is not None and not claim.done.is_set()

    def paths_may_change(self) -> bool:
        """Return whether an unfinished call may move or remove files, and so change what a path means."""
        return any(claim.reach == "tree" for claim in self._list_pending())

    def claim(self, reach: Reach, real_path: str) -> Claim:
        """Take the next place. The caller lets only one thread in at a time."""
        self._claims = self._list_pending()
        claim = Claim(reach, real_path, [])
        claim.earlier = [pending for pending in self._claims if claim.must_follow(pending)]
        if reach == "command":
            claim.done.set()
        else:
            self._claims.append(claim)
        return claim

    @contextmanager
    def holding(self, claim: Claim) -> Iterator[None]:
        """Wait for the calls that a claim must follow, and mark it done after the block."""
        token = self._held.set(claim)
        try:
            while claim.earlier:
                claim.earlier.pop().done.wait()
            yield
        finally:
            claim.done.set()
            self._held.reset(token)

    def _list_pending(self) -> list[Claim]:
        """Return the unfinished calls of this process. A forked child would never finish its parent's."""
        process = os.getpid()
        return [claim for claim in self._claims if not claim.done.is_set() and claim.process == process]
