"""Commands on this machine: each in a process group of its own, with its output in log files."""

import os
import select
import signal
import threading
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from steadyhand.shell import process
from steadyhand.shell.base import Command, Job, Shell
from steadyhand.shell.log import Log
from steadyhand.shell.variables import build_variables

if TYPE_CHECKING:
    from subprocess import Popen

_INTERVAL = 0.05  # Seconds between two looks at whether a job's processes have ended.


class LocalShell(Shell):
    """Runs `program -c COMMAND`: bash where there is one, or else /bin/sh."""

    def __init__(self, program: str | None = None) -> None:
        self._program = program
        self._lock = threading.Lock()
        self._folder: str | None = None

    @property
    def program(self) -> str:
        if self._program is None:
            from shutil import which

            self._program = which("bash") or "/bin/sh"
        return self._program

    def start(self, command: Command) -> Job:
        with self._lock:
            if self._folder is None or not _is_ours(self._folder):  # A cleaner of /tmp may have taken it.
                from tempfile import mkdtemp

                self._folder = os.path.realpath(mkdtemp(prefix="steadyhand-"))
            return _start_job(self.program, command, os.path.join(self._folder, os.urandom(6).hex()))

    def release(self) -> None:
        with self._lock, suppress(OSError):
            if self._folder:
                os.rmdir(self._folder)  # Fails, rightly, while another Toolbox has logs in it.
                self._folder = None


def _start_job(program: str, command: Command, log_stem: str) -> Job:
    """Open the logs, start the shell, and start the thread that fills the logs. A failure undoes all."""
    import subprocess

    log_paths = [f"{log_stem}.log"]
    if not command.merge_stderr:
        log_paths.append(f"{log_stem}.stderr.log")
    logs = []
    with ExitStack() as opened, ExitStack() as undo:
        for path in log_paths:
            log = Log(path, command.log_bytes)
            logs.append(log)
            opened.callback(os.close, log.inlet)
            undo.callback(log.close_pipe)
            undo.callback(log.remove)
        shell = subprocess.Popen(
            [program, "-c", "--", command.text],
            cwd=command.cwd,
            env=build_variables(command),
            bufsize=0,
            stdin=subprocess.PIPE if command.stdin else subprocess.DEVNULL,
            stdout=logs[0].inlet,
            stderr=logs[-1].inlet,
            start_new_session=True,
            preexec_fn=process.make_signal_restorer(),
        )
        job = _LocalJob(shell, logs)
        undo.callback(job.signal, "SIGKILL")
        job.follower.start()
        undo.pop_all()
    return job


class _LocalJob(Job):
    def __init__(self, shell: "Popen[bytes]", logs: list[Log]) -> None:
        """`logs` has that of standard output, and then that of standard error unless the two are merged."""
        self.stdout = logs[0].path
        self.stderr = logs[1].path if len(logs) > 1 else None
        self._process = shell
        self._logs = logs
        self._lock = threading.RLock()
        self._sending = threading.Lock()
        self._group_is_gone = False
        self._closed = threading.Event()
        self.follower = threading.Thread(target=self._follow, name="steadyhand-job", daemon=True)

    def wait(self, timeout: float | None) -> int | None:
        code = process.wait(self._process, timeout)
        if code is None:
            return None
        self._collect()
        return code if code >= 0 else 128 - code

    def signal(self, name: str) -> None:
        strays: set[int] = set()  # The other process groups in the shell's session.

        def send(number: int) -> None:
            self._signal_group(number)
            for group in strays:
                with suppress(OSError):
                    os.killpg(group, number)

        # Stopped first, the shell cannot see its child die and run the next command before its own turn.
        with self._lock:
            try:
                send(signal.SIGSTOP)
                if self._signal_group(0) or self._has_writers():  # Cheaper than the look for other groups.
                    strays = (process.find_live_groups(self._process) or set()) - {self._process.pid}
                    send(signal.SIGSTOP)
                send(signal.Signals[name])
            finally:
                send(signal.SIGCONT)

    def is_alive(self) -> bool:
        if self._has_writers():
            return True
        # Where the groups cannot be listed, one that holds only zombies counts as alive.
        return self._signal_group(0) and process.find_live_groups(self._process) != set()

    def close(self) -> None:
        self.signal("SIGKILL")
        process.wait(self._process, 5)  # A process stuck in the kernel must not hold its caller for ever.
        with self._lock:
            self._group_is_gone = True
        for log in self._logs:
            log.remove()
        self._close_input()
        self._closed.set()
        self.follower.join(_INTERVAL)  # It stays on only for a daemon that still holds a pipe.

    def send(self, data: bytes) -> None:
        pipe = self._process.stdin
        with self._sending:
            if pipe is None or pipe.closed:
                raise BrokenPipeError
            process.feed(pipe.fileno(), data)
        if not data:
            self._close_input()

    def dropped(self, log: str) -> int:
        return sum(own_log.shortfall for own_log in self._logs if own_log.path == log)

    def _follow(self) -> None:
        """Fill the logs while any process can write to them, then wait for the group to end."""
        poller = select.poll()
        reading = {log.outlet: log for log in self._logs}
        for descriptor in reading:
            poller.register(descriptor, select.POLLIN)
        while reading:
            ready = poller.poll(_INTERVAL * 1000)
            if not ready:
                self._check_group()
            for descriptor, _ in ready:
                reading[descriptor].collect()
                if reading[descriptor].ended:
                    poller.unregister(descriptor)
                    reading.pop(descriptor).close_pipe()
        while not self._group_is_gone and not self._closed.wait(_INTERVAL):
            self._check_group()

    def _check_group(self) -> None:
        """Notice an empty group before its number can be given to someone else."""
        if self._process.poll() is not None:
            self._signal_group(0)

    def _collect(self) -> None:
        for log in self._logs:
            log.collect()

    def _close_input(self) -> None:
        with self._sending:
            if self._process.stdin:
                self._process.stdin.close()

    def _has_writers(self) -> bool:
        self._collect()
        return not all(log.ended for log in self._logs)

    def _signal_group(self, number: int) -> bool:
        """Send a signal to the shell's process group, and return whether that is still there.

        Once the group has been found empty, its number may be someone else's, so it is never used again.
        """
        if not self._group_is_gone:
            try:
                os.killpg(self._process.pid, number)
            except (ProcessLookupError, PermissionError):
                self._group_is_gone = self._process.returncode is not None
        return not self._group_is_gone


def _is_ours(folder: str) -> bool:
    try:
        return os.lstat(folder).st_uid == os.geteuid()
    except OSError:
        return False
