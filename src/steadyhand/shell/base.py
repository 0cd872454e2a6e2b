"""What the shell tool needs from a machine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Command:
    """A shell command, and how to run it."""

    text: str
    cwd: str
    env: Mapping[str, str] = field(default_factory=dict)  # On top of the machine's own.
    merge_stderr: bool = False
    log_bytes: int = 32 << 20  # The size past which a log loses its middle.
    unset: frozenset[str] = frozenset()  # Variables of the machine's that the command must not get.
    stdin: bool = False  # Whether to keep its standard input open for `Job.send`.


class Job(ABC):
    """A command and everything it starts. Any thread may call these methods.

    `stdout` and `stderr` are real paths of log files in the Environment's file system.
    `stderr` is None when the command asked for the two to be merged.
    """

    stdout: str
    stderr: str | None

    @abstractmethod
    def wait(self, timeout: float | None) -> int | None:
        """Wait for the shell, and return its exit code (128 + N after signal N), or None if it still runs."""

    @abstractmethod
    def signal(self, name: str) -> None:
        """Send SIGINT, SIGTERM or SIGKILL to all of its processes."""

    @abstractmethod
    def is_alive(self) -> bool:
        """Return whether any of its processes remains, as `sleep 999 &` does after the shell has gone."""

    @abstractmethod
    def close(self) -> None:
        """Kill its processes and remove its logs. May be called again."""

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Write to its standard input; no data closes that. Raises `BrokenPipeError` if it is not open."""

    @abstractmethod
    def dropped(self, log: str) -> int:
        """Return by how many bytes one of its logs is shorter than what was written to it."""


class Shell(ABC):
    """Starts commands on a machine. Test an implementation with `steadyhand.contract.ShellContract`."""

    @abstractmethod
    def start(self, command: Command) -> Job:
        """Start the command, with no standard input unless it asks for one, and return at once."""

    def release(self) -> None:  # noqa: B027
        """Free whatever no job needs, as a Toolbox has closed. `start` may still be called."""
