"""One call in progress: its file, its hooks, its notes, and the way to cancel it."""

import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from steadyhand.errors import Refusal
from steadyhand.fs.commit import Step
from steadyhand.fs.mutation import Plan, mutate
from steadyhand.fs.stage import Stage
from steadyhand.fs.transaction import transact
from steadyhand.tools.options import Approval, Mutation
from steadyhand.tools.result import Result, printable
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Given = TypeVar("Given")
Answer = TypeVar("Answer")


class Cancellation:
    """Lets the caller of `acall` reach work that runs in another thread."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._action: Callable[[], object] | None = None
        self.requested = False

    def request(self) -> None:
        with self._guard:
            self.requested = True
            action = self._action
        if action:
            action()

    def on_request(self, action: Callable[[], object]) -> None:
        with self._guard:
            self._action = action
            already = self.requested
        if already:
            action()

    def check(self) -> None:
        if self.requested:
            raise Refusal("cancelled", "the call was cancelled. Make it again if needed.")


@dataclass
class Call:
    space: Workspace
    guard_writes: bool
    loop: "AbstractEventLoop | None" = None  # The caller's, under `acall`.
    cancellation: Cancellation = field(default_factory=Cancellation)
    real: str = ""  # The file, for a tool that works on one.
    notes: list[str] = field(default_factory=list)  # Lines for the end of a successful result.
    # The `after_` hooks to run once the files are free again, so that they may call the tools themselves.
    guidance: list[Callable[[Result], str | None]] = field(default_factory=list)

    def mutate(self, plan: Plan, largest: int, mode: int | None = None) -> None:
        """Change the call's file."""
        space = self.space

        def approved(before: bytes | None) -> bytes:
            after = plan(before)
            self._approve_changes([Mutation(self.real, before, after, encoding=space.encoding_of(self.real))])
            return after

        self._record(mutate(space.fs, self.real, approved, largest, space.trash, mode))

    def transact(self, plan: Callable[[], list[Step]]) -> list[Step]:
        """Change several files, or none."""
        space = self.space
        steps = transact(
            space.fs, plan, lambda steps: self._approve_changes(space.mutations(steps)), space.trash
        )
        self._record(steps)
        return steps

    def stage(self, arrange: Callable[[Stage], None]) -> list[Step]:
        """Make, all at once, the changes that `arrange` makes to a copy of the file system."""

        def plan() -> list[Step]:
            stage = Stage(self.space.fs, self.space.limits.changed_entries, self.space.limits.write_bytes)
            arrange(stage)
            return stage.steps()

        return self.transact(plan)

    def guard(self, real: str, data: bytes) -> None:
        """Refuse, or else note, that a file is to be discarded whole although it holds an unseen change."""
        if self.space.seen.is_stale(real, data):
            name = printable(self.space.name_of(real))
            if self.guard_writes:
                raise Refusal(
                    "conflict",
                    f"{name} has changed since it was last read. Read it again, and keep that change.",
                )
            where = "is now only in the trash" if self.space.trash else "is now gone"
            self.notes.append(
                f"[warning: {name} had changed since it was last read, and that change {where}]"
            )

    def approve(self, hook: Approval[Given] | None, given: Given, what: str) -> None:
        if hook is None:
            return
        try:
            reason = ask(lambda given: self._awaited(hook(given)), given)
        finally:
            self.cancellation.check()
        if reason:
            raise Refusal("refused", f"the host refused {what}: {reason}")

    def _approve_changes(self, mutations: list[Mutation]) -> None:
        hooks = self.space.hooks
        for mutation in mutations if hooks.before_mutate else []:
            name = "" if self.real else f" to {printable(self.space.name_of(mutation.path))}"
            self.approve(hooks.before_mutate, mutation, f"the change{name}")
        if after_mutate := hooks.after_mutate:
            self.guidance = [_ignoring_result(after_mutate, mutation) for mutation in mutations]

    def _record(self, steps: list[Step]) -> None:
        self.space.seen.follow(steps)
        if expired := self.space.history.record(steps):
            self.notes.append(f"[too much has changed to undo back to {', '.join(expired[-3:])} or earlier]")

    def _awaited(self, answer: Awaitable[str | None] | str | None) -> str | None:
        """An async hook runs on the caller's loop, or on one of its own when the call was not async."""
        if not isinstance(answer, Awaitable):
            return answer
        import asyncio
        from concurrent.futures import ThreadPoolExecutor
        from contextvars import copy_context

        async def wait() -> str | None:
            return await answer

        if self.loop:
            future = asyncio.run_coroutine_threadsafe(wait(), self.loop)
            self.cancellation.on_request(future.cancel)
            return future.result()
        with ThreadPoolExecutor(1) as pool:  # This thread may be inside a loop that it is blocking.
            return pool.submit(copy_context().run, lambda: asyncio.run(wait())).result()


def _ignoring_result(hook: Callable[[Given], Answer], given: Given) -> Callable[[Result], Answer]:
    return lambda _: hook(given)


def ask(hook: Callable[[Given], Answer], given: Given) -> Answer:
    """Run a hook. If it raises, the call is refused."""
    try:
        return hook(given)
    except Exception as error:
        raise Refusal(
            "hook_failed", f"a hook failed with {printable(repr(error))}. Tell the user."
        ) from error
