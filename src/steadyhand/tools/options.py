"""What a host can set: limits and hooks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from inspect import iscoroutinefunction

from steadyhand.text.diff import unified_diff
from steadyhand.tools.result import Result


@dataclass(frozen=True, kw_only=True)
class Limits:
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

    def __post_init__(self) -> None:
        for field in fields(self):
            if not getattr(self, field.name) > 0:
                raise ValueError(f"the limit {field.name} must be above 0")
        if self.log_bytes < 1024:
            raise ValueError("the limit log_bytes must be at least 1024")


@dataclass(frozen=True)
class Mutation:
    """A change to one file, as the hooks see it."""

    path: str  # The real path.
    before: bytes | None  # None for a new file.
    after: bytes

    @cached_property
    def diff(self) -> str:
        return unified_diff(self.path.lstrip("/"), self.before, self.after)


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """Text from an `after_` hook is added to the result. Text from `before_mutate` refuses the change."""

    before_mutate: Callable[[Mutation], str | None] | None = None
    after_mutate: Callable[[Mutation], str | None] | None = None
    after_read: Callable[[str, Result], str | None] | None = None  # Gets the real path.
    after_exec: Callable[[str, Result], str | None] | None = None  # Gets the command; only on exit code 0.
    resolve_env: Callable[[str], Mapping[str, str] | None] | None = None  # Variables to add for a command.

    def __post_init__(self) -> None:
        for field in fields(self):
            require_function(field.name, getattr(self, field.name))


def require_function(name: str, given: object) -> None:
    """Nothing here awaits, so an async function would silently never run."""
    if given is not None and (not callable(given) or iscoroutinefunction(given)):
        raise TypeError(f"{name} must be a function, and not async; got {given!r}")
