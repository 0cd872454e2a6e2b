"""One call in progress: its file, its hooks, and the way to cancel it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from steadyhand.errors import Refusal
from steadyhand.fs.mutation import Plan, mutate
from steadyhand.tools.options import Mutation
from steadyhand.tools.result import Result, printable
from steadyhand.tools.workspace import Workspace

Given = TypeVar("Given")
Answer = TypeVar("Answer")


class Cancellation:
    """Lets the caller of `acall` reach work that runs in another thread."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._action: Callable[[], None] | None = None
        self.requested = False

    def request(self) -> None:
        with self._guard:
            self.requested = True
            action = self._action
        if action:
            action()

    def on_request(self, action: Callable[[], None]) -> None:
        with self._guard:
            self._action = action
            already = self.requested
        if already:
            action()


@dataclass
class Call:
    space: Workspace
    cancellation: Cancellation
    real: str = ""  # The file, for a tool that takes a path.
    # The `after_` hook to run once the file is free again, so that it may call the tools itself.
    guidance: Callable[[Result], str | None] | None = field(default=None, init=False)

    def mutate(self, plan: Plan, largest: int) -> None:
        hooks = self.space.hooks

        def approved(before: bytes | None) -> bytes:
            mutation = Mutation(self.real, before, plan(before))
            if hooks.before_mutate and (reason := ask(hooks.before_mutate, mutation)):
                raise Refusal("refused", f"the host refused the change: {reason}")
            if after_mutate := hooks.after_mutate:
                self.guidance = lambda _: after_mutate(mutation)
            return mutation.after

        mutate(self.space.fs, self.real, approved, largest, self.space.trash)


def ask(hook: Callable[[Given], Answer], given: Given) -> Answer:
    """Run a hook. If it raises, the call is refused."""
    try:
        return hook(given)
    except Exception as error:
        raise Refusal(
            "hook_failed", f"a hook failed with {printable(repr(error))}. Tell the user."
        ) from error
