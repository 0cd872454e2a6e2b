"""One call in progress: its file, its hooks, its notes, and the way to cancel it."""

import threading
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from steadyhand.errors import Refusal
from steadyhand.fs.mutation import Plan, mutate
from steadyhand.fs.stage import Stage
from steadyhand.fs.steps import FileStep, list_own_paths
from steadyhand.fs.transaction import transact
from steadyhand.tools.guards import refuse_git_folders
from steadyhand.tools.options import Approval
from steadyhand.tools.result import Result, join_names, printable
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Given = TypeVar("Given")
Answer = TypeVar("Answer")
# Where a change's new text comes from: the caller, a checkpoint or the trash.
Source = Literal["caller", "undo", "restore"]


class Cancellation:
    """Lets the caller of `acall` reach work that runs in another thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._action: Callable[[], object] | None = None
        self.requested = False

    def request(self) -> None:
        with self._lock:
            self.requested = True
            action = self._action
        if action:
            action()

    def on_request(self, action: Callable[[], object]) -> None:
        with self._lock:
            self._action = action
            already = self.requested
        if already:
            action()

    def check(self) -> None:
        if self.requested:
            raise Refusal("cancelled", "the call was cancelled. Make it again if needed.")


@dataclass
class Call:
    workspace: Workspace
    guard_writes: bool
    loop: "AbstractEventLoop | None" = None  # The caller's, under `acall`.
    cancellation: Cancellation = field(default_factory=Cancellation)
    real_path: str = ""  # The file, for a tool that works on one.
    notes: list[str] = field(default_factory=list)  # Lines for the end of a successful result.
    # The `after_` hooks to run once the files are free again, so that they may call the tools themselves.
    after_hooks: list[Callable[[Result], str | None]] = field(default_factory=list)
    # The files in which the call quotes every byte that it removes, as an edit does. Nothing unseen is lost.
    quoted_paths: Collection[str] = ()
    snapshot_id: str | None = None

    def mutate(self, plan: Plan, max_bytes: int) -> None:
        """Change the call's file."""
        self._record(mutate(self.workspace.fs, self.real_path, plan, max_bytes, self._permit), "caller")

    def transact(self, plan: Callable[[], list[FileStep]], source: Source = "caller") -> list[FileStep]:
        """Change several files, or none."""
        steps = transact(self.workspace.fs, plan, lambda steps: self._permit(steps, source))
        self._record(steps, source)
        return steps

    def stage(self, arrange: Callable[[Stage], None], source: Source = "caller") -> list[FileStep]:
        """Make, all at once, the changes that `arrange` makes to a copy of the file system."""

        def plan() -> list[FileStep]:
            stage = Stage(
                self.workspace.fs, self.workspace.limits.changed_entries, self.workspace.limits.write_bytes
            )
            arrange(stage)
            return stage.steps()

        return self.transact(plan, source)

    def guard(self, real_path: str, problem: str | None) -> None:
        """Refuse, or else note, that a file is to be discarded although part of it is unseen."""
        if problem and self.guard_writes:
            raise Refusal("conflict", problem)
        if problem:
            name = printable(self.workspace.name_of(real_path))
            where = "only in the trash" if self.workspace.trash else "gone"
            self.notes.append(
                f"[warning: {name} held text or a change that was not read, which is now {where}]"
            )

    def approve(self, hook: Approval[Given] | None, given: Given, what: str) -> None:
        if hook is None:
            return
        try:
            reason = run_hook(lambda given: self._awaited(hook(given)), given)
        finally:
            self.cancellation.check()
        if reason:
            raise Refusal("refused", f"the host refused {what}: {reason}")

    @contextmanager
    def _permit(self, steps: list[FileStep], source: Source = "caller") -> Iterator[None]:
        """Check the steps and ask the hooks. While the block takes them, keep what they discard."""
        workspace = self.workspace
        if source != "restore":
            refuse_git_folders(workspace, list_own_paths(steps))
        self._ask_hooks(steps)
        discarded, unseen = [], []
        for step in steps if workspace.trash else []:
            if step.old is None or step.old.kind != "file":
                continue
            is_unseen = step.path not in self.quoted_paths and not workspace.seen.is_all_shown(
                step.path, step.old.data
            )
            if (is_unseen or workspace.trash_keeps_all) and step.old != step.new:
                discarded.append((step.path, step.old))
                if is_unseen:
                    unseen.append(workspace.name_of(step.path))
        if not (workspace.trash and discarded):
            yield
            return
        with workspace.trash.keep_snapshots(discarded) as id:
            yield
        self.snapshot_id = id
        if unseen:
            self.notes.append(
                f"[the trash has the old {join_names(unseen)}; to restore: {workspace.describe_restore(id)}]"
            )

    def _ask_hooks(self, steps: list[FileStep]) -> None:
        hooks = self.workspace.hooks
        mutations = self.workspace.mutations(steps) if hooks.before_mutate or hooks.after_mutate else []
        for mutation in mutations if hooks.before_mutate else []:
            name = "" if self.real_path else f" to {printable(self.workspace.name_of(mutation.path))}"
            self.approve(hooks.before_mutate, mutation, f"the change{name}")
        if after_mutate := hooks.after_mutate:
            self.after_hooks = [_ignoring_result(after_mutate, mutation) for mutation in mutations]

    def _record(self, steps: list[FileStep], source: Source) -> None:
        for step in steps:
            self.workspace.seen.follow(step, self.workspace.encoding_of(step.path), given=source == "caller")
        if expired := self.workspace.history.record(steps):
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


def run_hook(hook: Callable[[Given], Answer], given: Given) -> Answer:
    """Run a hook. If it raises, the call is refused."""
    try:
        return hook(given)
    except Exception as error:
        raise Refusal(
            "hook_failed", f"a hook failed with {printable(repr(error))}. Tell the user."
        ) from error
