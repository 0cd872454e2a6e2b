"""Matching lines in another process, because nothing can stop Python's `re` in a thread of this one."""

import marshal
import os
import re
import subprocess
import sys
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.search import worker
from steadyhand.search.walk import timeout_refusal

Hit = tuple[int, int, str]  # A line's index in its block, the column of the match, and the line.
MatchLines = Callable[[list[bytes], int], list[list[Hit]]]
Substitute = Callable[[bytes], tuple[bytes, int]]
OnCancel = Callable[[Callable[[], object]], None]


_POSIX_CLASS = r"\[:(alnum|alpha|blank|digit|lower|punct|space|upper|xdigit):\]"  # [:digit:]
_LONGEST_ALARM = 1 << 24  # Seconds.


def compile_pattern(source: str, ignore_case: bool = False) -> re.Pattern[str]:
    """Compile a caller's regular expression, or refuse it with advice."""
    try:
        if re.search(_POSIX_CLASS, source):
            raise re.error(r"it has no POSIX classes; write \w, \d, \s or a range")
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(source, re.IGNORECASE if ignore_case else 0)
    except (re.error, RecursionError, OverflowError) as error:
        raise Refusal(
            "invalid_pattern",
            f"the pattern is not a regular expression for Python ({error}). "
            "Put a backslash before punctuation that stands for itself.",
        ) from None


class Matcher:
    """Runs patterns in a worker process. It keeps one idle process between searches, until it is closed."""

    def __init__(self) -> None:
        self._idle: dict[int, subprocess.Popen[bytes]] = {}  # By the owner's process ID, in case of a fork.
        self._finalizer = weakref.finalize(self, _end_idle, self._idle)

    def close(self) -> None:
        """End the idle process."""
        self._finalizer()

    @contextmanager
    def matching(
        self, pattern: re.Pattern[str], deadline: float, on_cancel: OnCancel
    ) -> Iterator[MatchLines]:
        """Yield a function that takes blocks of whole lines and the most hits wanted, and returns hits."""
        with self._use_worker(pattern, deadline, on_cancel) as ask:
            yield lambda blocks, max_hits: ask("match", blocks, max_hits)

    @contextmanager
    def substituting(
        self, pattern: re.Pattern[str], template: str, deadline: float, on_cancel: OnCancel
    ) -> Iterator[Substitute]:
        """Yield a function that takes a text, and returns it with every match replaced and their number."""
        with self._use_worker(pattern, deadline, on_cancel) as ask:
            yield lambda text: ask("substitute", [text], template)[0]

    @contextmanager
    def _use_worker(
        self, pattern: re.Pattern[str], deadline: float, on_cancel: OnCancel
    ) -> Iterator[Callable[[str, list[bytes], int | str], Any]]:
        """Yield a function that gives the worker a job. The worker is killed at the deadline."""
        process = self._take_worker()

        def ask(job: str, blocks: list[bytes], argument: int | str) -> Any:
            # The worker's own alarm, a little after the deadline, is for a host that has died meanwhile.
            seconds = int(min(max(deadline - time.monotonic(), 0), _LONGEST_ALARM)) + 2
            try:
                request = marshal.dumps((job, pattern.pattern, pattern.flags, blocks, argument, seconds))
                return _exchange(process, request)
            except (OSError, EOFError, ValueError):
                if time.monotonic() >= deadline:
                    raise timeout_refusal() from None
                problem = f"the process that matches lines ({sys.executable}) ended early. Tell the user."
                raise Refusal("io_error", problem) from None

        timer = threading.Timer(min(deadline - time.monotonic(), threading.TIMEOUT_MAX), process.kill)
        timer.daemon = True
        timer.start()
        on_cancel(process.kill)
        try:
            yield ask
        except BaseException:
            _end(process)
            raise
        finally:
            timer.cancel()
            on_cancel(lambda: None)
        is_kept = self._finalizer.alive and self._idle.setdefault(os.getpid(), process) is process
        if not is_kept:
            _end(process)

    def _take_worker(self) -> "subprocess.Popen[bytes]":
        """Take the idle worker, or start one."""
        if process := self._idle.pop(os.getpid(), None):
            if process.poll() is None:
                return process
            _end(process)
        return subprocess.Popen(
            [sys.executable, "-I", "-S", worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _exchange(process: "subprocess.Popen[bytes]", request: bytes) -> Any:
    """Send a request and return the answer. Each goes as its length in eight bytes, and then its data."""
    assert process.stdin and process.stdout
    process.stdin.writelines([len(request).to_bytes(8), request])
    process.stdin.flush()
    length = int.from_bytes(process.stdout.read(8))
    return marshal.loads(process.stdout.read(length))


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving the block closes its pipes and waits for it.


def _end_idle(idle: dict[int, "subprocess.Popen[bytes]"]) -> None:
    if process := idle.pop(os.getpid(), None):
        _end(process)
