"""The jobs of one Toolbox: which are terminals, how many are kept, and ending them all."""

import atexit
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from steadyhand.errors import Refusal
from steadyhand.shell.base import Command, Job, Shell
from steadyhand.shell.process import defer_interrupt
from steadyhand.shell.transcript import Transcript

MAX_FINISHED = 32  # Ended jobs whose logs are kept: commands with long output, and terminals.
MAX_JOBS = 512  # Of every kind. Only processes left behind with `&` can add up to this many.


@dataclass(frozen=True)
class TerminalStatus:
    """A background terminal at one moment, as a host sees it."""

    id: str
    name: str
    command: str
    exit_code: int | None  # None while its shell runs.
    output: str  # Only the end of it.
    alive: bool  # Whether any of its processes remains. A child can outlast the shell.


@dataclass(frozen=True)
class Terminal:
    """A job that runs in the background, under an ID."""

    id: str
    name: str
    command: str
    job: Job
    transcript: Transcript = field(default_factory=Transcript, compare=False)


class Terminals:
    """The jobs that one Toolbox has started, and the terminals among them."""

    def __init__(self, shell: Shell, max_running: int) -> None:
        self.shell = shell
        self._max_running = max_running
        self._lock = threading.RLock()
        self._jobs: dict[Job, bool] = {}  # Oldest first; true once no call is waiting on the job.
        self._terminals: dict[str, Terminal] = {}
        self._started = False
        self._closed = False
        self._owner_pid = os.getpid()

    def start(self, command: Command) -> Job:
        """Start a job, for the caller to `keep`, `adopt` or `discard`."""
        with self._lock:
            if self._closed:
                raise Refusal("closed", "the Toolbox is closed. Open a new one.")
            if len(self._jobs) >= MAX_JOBS:
                self._drop_oldest()
            if not self._started:
                self._started = True
                atexit.register(self.close)
            job = self.shell.start(command)
            self._jobs[job] = False
            return job

    def open(self, command: Command, name: str, on_exit: Callable[[Terminal], None] | None) -> Terminal:
        """Start a command as a background terminal."""
        with self._lock, defer_interrupt():
            self._require_room()
            return self.adopt(self.start(command), command.text, name, on_exit)

    def adopt(
        self, job: Job, command: str, name: str, on_exit: Callable[[Terminal], None] | None
    ) -> Terminal:
        """Make a running job a terminal. `on_exit` runs once, unless the terminal is destroyed first."""
        with self._lock:
            self._require_room()
            terminal = Terminal(f"term-{os.urandom(4).hex()}", name, command, job)
            self._terminals[terminal.id] = terminal
        threading.Thread(target=self._follow, args=(terminal, on_exit), daemon=True).start()
        return terminal

    def get(self, id: str) -> Terminal:
        """Find a terminal by ID or name. Of several with one name, prefer the running, then the newest."""
        if terminal := self._terminals.get(id):
            return terminal
        named = [terminal for terminal in self.list() if terminal.name == id]
        running = [terminal for terminal in named if terminal.job.wait(0) is None]
        if len(running) > 1:
            ids = ", ".join(terminal.id for terminal in running)
            raise Refusal("ambiguous", f"several running terminals have that name. Use one of: {ids}.")
        if running:
            return running[0]
        if named:
            return named[-1]
        raise Refusal(
            "unknown_terminal", f"there is no terminal {id[:60]!r}. Find its ID with terminal_list."
        )

    def list(self) -> list[Terminal]:
        """Return the terminals, oldest first."""
        with self._lock:
            return list(self._terminals.values())

    def owns(self, job: Job) -> bool:
        """Return whether a job is still here, and has not been discarded."""
        return job in self._jobs

    def owns_log(self, real_path: str) -> bool:
        """Return whether a real path is the log of one of the jobs."""
        with self._lock:
            return any(real_path in (job.stdout, job.stderr) for job in self._jobs)

    def keep(self, job: Job) -> None:
        """Keep the logs and processes of a job that no call waits on any more, while there is room."""
        with self._lock:
            if self._jobs.pop(job, None) is not None:
                self._jobs[job] = True  # Now the newest, however long ago it started.
            kept = [job for job, released in self._jobs.items() if released]
        if len(kept) > MAX_FINISHED:
            ended = [job for job in kept if job.wait(0) is not None and not job.is_alive()]
            for old in ended[:-MAX_FINISHED]:
                self.discard(old)

    def discard(self, job: Job) -> None:
        """Kill a job's processes, remove its logs, and forget it."""
        with self._lock:  # Held throughout, so that `close` never returns while a job is half gone.
            self._jobs.pop(job, None)
            self._terminals = {id: kept for id, kept in self._terminals.items() if kept.job is not job}
            job.close()

    def close(self) -> None:
        """Discard every job, and refuse to start more."""
        if os.getpid() != self._owner_pid:  # A forked child must leave its parent's jobs alone.
            return
        with self._lock:
            self._closed = True
            jobs = [*self._jobs]
        for job in jobs:
            self.discard(job)
        self.shell.release()
        atexit.unregister(self.close)

    def _drop_oldest(self) -> None:
        if oldest := next((job for job, released in self._jobs.items() if released), None):
            self.discard(oldest)

    def _require_room(self) -> None:
        running = sum(terminal.job.wait(0) is None for terminal in self._terminals.values())
        if running >= self._max_running:
            raise Refusal(
                "too_many_terminals",
                f"{self._max_running} terminals are running, which is the limit. "
                "End one with terminal_destroy, then run the command again.",
            )

    def _follow(self, terminal: Terminal, on_exit: Callable[[Terminal], None] | None) -> None:
        terminal.job.wait(None)
        try:
            if on_exit and terminal.id in self._terminals and not self._closed:
                on_exit(terminal)
        finally:
            self.keep(terminal.job)
