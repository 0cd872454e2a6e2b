"""One call in progress: its file, its hooks, its notes, and the way to cancel it."""

import threading
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from steadyhand.errors import Refusal
from steadyhand.fs.mutation import Plan, mutate
from steadyhand.fs.stage import Stage
from steadyhand.fs.steps import FileNode, FileStep, list_own_paths
from steadyhand.fs.transaction import transact
from steadyhand.tools.guards import refuse_git_folders
from steadyhand.tools.options import Approval
from steadyhand.tools.result import Result, join_names, printable
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Argument = TypeVar("Argument")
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
        """Cancel the call, and run the action that stops its current work."""
        with self._lock:
            self.requested = True
            action = self._action
        if action:
            action()

    def on_request(self, action: Callable[[], object]) -> None:
        """Set the action that stops the call's current work. It runs at once if the call is cancelled."""
        with self._lock:
            self._action = action
            already = self.requested
        if already:
            action()

    def check(self) -> None:
        """Refuse to go on if the call has been cancelled."""
        if self.requested:
            raise Refusal("cancelled", "the call was cancelled. Make it again if needed.")


@dataclass
class Call:
    """One call of a tool. Every change that the tool makes goes through `mutate`, `transact` or `stage`.

    Those ask the hooks, keep what is discarded in the trash, and record the change for checkpoints.
    """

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
        """Make, all at once, the changes that `arrange` makes to an overlay of the file system."""

        def plan() -> list[FileStep]:
            limits = self.workspace.limits
            stage = Stage(self.workspace.fs, limits.changed_entries, limits.write_bytes)
            arrange(stage)
            return stage.steps()

        return self.transact(plan, source)

    def guard(self, real_path: str, problem: str | None) -> None:
        """Refuse to discard a file of which part is unseen, or only warn when writes are not guarded."""
        if not problem:
            return
        if self.guard_writes:
            raise Refusal("conflict", problem)
        name = printable(self.workspace.name_of(real_path))
        where = "only in the trash" if self.workspace.trash else "gone"
        self.notes.append(f"[warning: {name} held text or a change that was not read, which is now {where}]")

    def approve(self, hook: Approval[Argument] | None, argument: Argument, what: str) -> None:
        """Ask a `before_` hook, and refuse the call if it gives a reason to. `what` is for the message."""
        if hook is None:
            return
        try:
            reason = run_hook(lambda argument: self._await_answer(hook(argument)), argument)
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
        discarded, unseen_names = self._choose_for_trash(steps)
        if not (workspace.trash and discarded):
            yield
            return
        with workspace.trash.keep_snapshots(discarded) as id:
            yield
        self.snapshot_id = id
        if unseen_names:
            how = workspace.describe_restore(id)
            self.notes.append(f"[the trash has the old {join_names(unseen_names)}; to restore: {how}]")

    def _choose_for_trash(self, steps: list[FileStep]) -> tuple[list[tuple[str, FileNode]], list[str]]:
        """Return the files to keep, and the names of those among them that the model has not seen in full."""
        workspace = self.workspace
        if not workspace.trash:
            return [], []
        discarded = []
        unseen_names = []
        for step in steps:
            if step.old is None or step.old.kind != "file":
                continue
            is_seen = step.path in self.quoted_paths or workspace.seen.is_all_shown(step.path, step.old.data)
            if (workspace.trash_keeps_all or not is_seen) and step.old != step.new:
                discarded.append((step.path, step.old))
                if not is_seen:
                    unseen_names.append(workspace.name_of(step.path))
        return discarded, unseen_names

    def _ask_hooks(self, steps: list[FileStep]) -> None:
        """Ask `before_mutate` about each file, and line up `after_mutate` for when the call is done."""
        hooks = self.workspace.hooks
        if not (hooks.before_mutate or hooks.after_mutate):
            return
        mutations = self.workspace.build_mutations(steps)
        if hooks.before_mutate:
            for mutation in mutations:
                name = "" if self.real_path else f" to {printable(self.workspace.name_of(mutation.path))}"
                self.approve(hooks.before_mutate, mutation, f"the change{name}")
        if hooks.after_mutate:
            self.after_hooks = [_bind_hook(hooks.after_mutate, mutation) for mutation in mutations]

    def _record(self, steps: list[FileStep], source: Source) -> None:
        for step in steps:
            encoding = self.workspace.encoding_of(step.path)
            self.workspace.seen.note_step(step, encoding, from_caller=source == "caller")
        if expired := self.workspace.history.record(steps):
            self.notes.append(f"[too much has changed to undo back to {', '.join(expired[-3:])} or earlier]")

    def _await_answer(self, answer: Awaitable[str | None] | str | None) -> str | None:
        """Return a hook's answer. An async one runs on the caller's loop, or else on a loop of its own."""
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


def _bind_hook(hook: Callable[[Argument], Answer], argument: Argument) -> Callable[[Result], Answer]:
    """Bind a hook to its argument, in the form of one that takes the call's result."""
    return lambda _: hook(argument)


def run_hook(hook: Callable[[Argument], Answer], argument: Argument) -> Answer:
    """Run a hook. If it raises, the call is refused."""
    try:
        return hook(argument)
    except Exception as error:
        raise Refusal(
            "hook_failed", f"a hook failed with {printable(repr(error))}. Tell the user."
        ) from error
