"""What a host can set: limits and hooks."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from inspect import iscoroutinefunction
from typing import TypeVar

from steadyhand.text.diff import unified_diff
from steadyhand.text.encoding import to_displayed
from steadyhand.tools.result import Result

Argument = TypeVar("Argument")
Approval = Callable[[Argument], Awaitable[str | None] | str | None]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The bounds on what the tools read, change and keep. Each must be above 0."""

    read_lines: int = 2000
    read_bytes: int = 50 * 1024
    line_bytes: int = 16 * 1024  # Where `read` cuts a line.
    edit_bytes: int = 10_000_000  # The largest file to edit.
    write_bytes: int = 256 << 20  # The largest file to write or overwrite.
    remembered_lines: int = 100_000
    timeout: float = 30.0  # Seconds that `shell` waits when the call does not say.
    output_bytes: int = 24 * 1024  # Of each of a command's two streams, in the result.
    log_bytes: int = 32 << 20  # Of each of a command's two streams, on the disk.
    terminals: int = 16  # Running at once.
    search_timeout: float = 10.0  # Seconds for one glob or grep.
    changed_entries: int = 20_000  # The files and folders that one move or delete may hold.
    checkpoint_bytes: int = 512 << 20  # What checkpoints keep in memory.

    def __post_init__(self) -> None:
        for field in fields(self):
            if not getattr(self, field.name) > 0:
                raise ValueError(f"the limit {field.name} must be above 0")
        if self.log_bytes < 1024:
            raise ValueError("the limit log_bytes must be at least 1024")


@dataclass(frozen=True)
class Mutation:
    """A change to one file, as the hooks see it. The content of a link is its target; a folder has none."""

    path: str  # The real path.
    before: bytes | None  # None for a new file.
    after: bytes | None  # None for a file that is deleted or moved away.
    encoding: str | None = None  # The one that the host has named for it.

    @cached_property
    def diff(self) -> str:
        return self.diff_as(self.path)

    def diff_as(self, name: str) -> str:
        """Return the change as a unified diff that calls the file `name`."""
        before = to_displayed(self.before, self.encoding) if self.before else self.before
        after = to_displayed(self.after, self.encoding) if self.after else self.after
        return unified_diff(name.lstrip("/"), before, after)


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """The host's functions that run around calls.

    Text from a `before_` hook refuses the call. Text from an `after_` hook is added to the result.
    """

    before_mutate: Approval[Mutation] | None = None
    after_mutate: Callable[[Mutation], str | None] | None = None
    after_read: Callable[[str, Result], str | None] | None = None  # Gets the real path.
    before_exec: Approval[str] | None = None  # Gets the command, or the input for a terminal.
    after_exec: Callable[[str, Result], str | None] | None = None  # Gets the command; only on exit code 0.
    # Variables for a command. A value of None unsets one.
    resolve_env: Callable[[str], Mapping[str, str | None] | None] | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            require_function(field.name, getattr(self, field.name), awaited=field.name.startswith("before_"))


def require_function(name: str, given: object, awaited: bool = False) -> None:
    """Raise `TypeError` unless `given` is None or a function. It may be async only if it is `awaited`."""
    if given is None:
        return
    # Where nothing awaits, an async function would silently never run.
    if not callable(given) or (iscoroutinefunction(given) and not awaited):
        wanted = "a function" if awaited else "a function, and not async"
        raise TypeError(f"{name} must be {wanted}; got {given!r}")
