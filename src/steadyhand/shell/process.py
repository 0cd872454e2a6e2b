"""What `subprocess` does not tell about a shell and the processes around it."""

import errno
import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen


@contextmanager
def defer_interrupt() -> Iterator[None]:
    """Deliver a Ctrl-C only after the block, so that a process started in it always has an owner."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []
    signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def wait(process: "Popen[bytes]", timeout: float | None) -> int | None:
    """Wait for a process, and return its exit code, or None if it still runs after `timeout`.

    This wakes the moment the process ends where the kernel can tell. `Popen.wait` alone would poll.
    """
    from subprocess import TimeoutExpired

    if sys.platform == "linux" and timeout != 0 and process.returncode is None:
        with suppress(OSError, AttributeError), open(os.pidfd_open(process.pid), "rb", buffering=0) as handle:
            poller = select.poll()
            poller.register(handle, select.POLLIN)
            if not poller.poll(None if timeout is None else timeout * 1000):
                return None
            timeout = None
    try:
        return process.wait(timeout)
    except TimeoutExpired:
        return None


def feed(pipe: int, data: bytes, patience: float = 5.0) -> None:
    """Write to a pipe, but give up when its reader has taken nothing for `patience` seconds."""
    os.set_blocking(pipe, False)
    poller = select.poll()
    poller.register(pipe, select.POLLOUT)
    sent = 0
    while sent < len(data):
        if not poller.poll(patience * 1000):
            raise TimeoutError(errno.ETIMEDOUT, f"It stopped reading its input after {sent} bytes")
        with suppress(BlockingIOError):
            sent += os.write(pipe, memoryview(data)[sent:])


def find_live_groups(shell: "Popen[bytes]") -> set[int] | None:
    """Return the process groups in the shell's session that hold more than zombies.

    `timeout` and `set -m` make groups beside the shell's own. Only Linux lists them; elsewhere the answer is
    None.
    """
    if sys.platform != "linux" or not os.path.exists("/proc/self/stat"):
        return None
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    if shell.returncode is not None and shell.pid in pids:  # The number has been reused.
        return set()
    groups = set()
    for pid in pids:
        with suppress(OSError):
            if os.getsid(pid) == shell.pid:
                with open(f"/proc/{pid}/stat", "rb") as file:
                    _, _, fields = file.read().rpartition(b") ")  # The state follows the name.
                    if not fields.startswith(b"Z"):
                        groups.add(os.getpgid(pid))
    return groups


def make_signal_restorer() -> Callable[[], None] | None:
    """Return a function that gives a child the default SIGINT and SIGTERM, or None if it has them anyway.

    A host started with `&` ignores SIGINT, and its children would inherit that.
    """
    numbers = (signal.SIGINT, signal.SIGTERM)

    def restore() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    return restore if signal.SIG_IGN in map(signal.getsignal, numbers) else None
