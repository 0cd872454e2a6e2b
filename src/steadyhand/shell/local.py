"""Commands on this machine: each in a process group of its own, writing to log files."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from steadyhand.shell import process
from steadyhand.shell.base import Command, Job, Shell
from steadyhand.shell.log import Log
from steadyhand.shell.watcher import WATCHER


class LocalShell(Shell):
    """Runs `program -c COMMAND`: bash where there is one, or else /bin/sh."""

    can_unset = True

    def __init__(self, program: str | None = None) -> None:
        self._program = program
        self._guard = threading.Lock()
        self._folder: str | None = None

    @property
    def program(self) -> str:
        if self._program is None:
            from shutil import which

            self._program = which("bash") or "/bin/sh"
        return self._program

    def start(self, command: Command) -> Job:
        with self._guard:
            if self._folder is None or not _is_ours(self._folder):  # A cleaner of /tmp may have taken it.
                from tempfile import mkdtemp

                self._folder = os.path.realpath(mkdtemp(prefix="steadyhand-"))
            return _LocalJob(self.program, command, os.path.join(self._folder, os.urandom(6).hex()))

    def release(self) -> None:
        with self._guard, suppress(OSError):
            if self._folder:
                os.rmdir(self._folder)  # Fails, rightly, while another Toolbox has logs in it.
                self._folder = None


class _LocalJob(Job):
    def __init__(self, program: str, command: Command, stem: str) -> None:
        import subprocess

        self.stdout = f"{stem}.log"
        self.stderr = None if command.merge_stderr else f"{stem}.stderr.log"
        self._logs = [Log(path, command.log_bytes) for path in (self.stdout, self.stderr) if path]
        self._guard = threading.RLock()
        self._sending = threading.Lock()
        self._group_is_gone = False
        with ExitStack() as opened, ExitStack() as undo:
            undo.callback(self._remove_logs)
            descriptors = []
            for log in self._logs:
                descriptors.append(log.create())
                opened.callback(os.close, descriptors[-1])
            self._process = subprocess.Popen(
                [program, "-c", "--", command.text],
                cwd=command.cwd,
                env=_variables(command),
                bufsize=0,
                stdin=subprocess.PIPE if command.stdin else subprocess.DEVNULL,
                stdout=descriptors[0],
                stderr=descriptors[-1],
                start_new_session=True,
                preexec_fn=process.signal_restorer(),
            )
            undo.pop_all()
        WATCHER.add(self)

    def wait(self, timeout: float | None) -> int | None:
        code = process.wait(self._process, timeout)
        if code is None:
            return None
        self.trim()
        return code if code >= 0 else 128 - code

    def signal(self, name: str) -> None:
        # Stopped first, the shell cannot see its child die and run the next command before its own turn.
        with self._stopped() as send:
            send(signal.Signals[name])

    def is_alive(self) -> bool:
        return self._has_writers() or (self._send(0) and process.live_groups(self._process) != set())

    def close(self) -> None:
        self.signal("SIGKILL")
        process.wait(self._process, 5)  # A process stuck in the kernel must not hold its caller for ever.
        with self._guard:
            self._group_is_gone = True
            self._remove_logs()
        self._close_input()
        WATCHER.discard(self)

    def send(self, data: bytes) -> None:
        pipe = self._process.stdin
        with self._sending:
            if pipe is None or pipe.closed:
                raise BrokenPipeError
            process.feed(pipe.fileno(), data)
        if not data:
            self._close_input()

    def dropped(self, log: str) -> int:
        return sum(each.shortfall for each in self._logs if each.path == log)

    def trim(self) -> None:
        with self._guard:
            for log in self._logs:
                if log.is_over_cap():
                    with self._stopped(), suppress(OSError):
                        log.trim()

    def is_finished(self) -> bool:
        return self._process.poll() is not None and not self._may_be_alive()

    def _close_input(self) -> None:
        with self._sending:
            if self._process.stdin:
                self._process.stdin.close()

    def _has_writers(self) -> bool:
        return any(log.has_writers() for log in self._logs)

    def _may_be_alive(self) -> bool:
        """Cheaper than `is_alive`, as it takes a zombie for a process."""
        return self._send(0) or self._has_writers()

    @contextmanager
    def _stopped(self) -> Iterator[Callable[[int], None]]:
        """Hold the job's processes still. Gives a function that signals them all."""
        strays: set[int] = set()

        def send(number: int) -> None:
            self._send(number)
            for group in strays:
                with suppress(OSError):
                    os.killpg(group, number)

        with self._guard:
            try:
                send(signal.SIGSTOP)
                if self._may_be_alive():
                    strays = (process.live_groups(self._process) or set()) - {self._process.pid}
                    send(signal.SIGSTOP)
                yield send
            finally:
                send(signal.SIGCONT)

    def _send(self, number: int) -> bool:
        """Once the group has been found empty, its number may be someone else's: never use it again."""
        if not self._group_is_gone:
            try:
                os.killpg(self._process.pid, number)
            except (ProcessLookupError, PermissionError):
                self._group_is_gone = self._process.returncode is not None
        return not self._group_is_gone

    def _remove_logs(self) -> None:
        for log in self._logs:
            with suppress(OSError):
                os.unlink(log.path)


def _variables(command: Command) -> dict[bytes, bytes]:
    # Python holds back what it prints to a file, so a server would seem silent.
    given = {"PYTHONUNBUFFERED": "1", **command.env}
    variables = {**os.environb, **{os.fsencode(name): os.fsencode(value) for name, value in given.items()}}
    for name in command.unset:
        variables.pop(os.fsencode(name), None)
    return variables


def _is_ours(folder: str) -> bool:
    try:
        return os.lstat(folder).st_uid == os.geteuid()
    except OSError:
        return False
