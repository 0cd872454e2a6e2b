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


def compile_pattern(source: str, ignore_case: bool = False) -> re.Pattern[str]:
    try:
        if re.search(r"\[:(alnum|alpha|blank|digit|lower|punct|space|upper|xdigit):\]", source):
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
    """Keeps one idle process between searches, until it is closed."""

    def __init__(self) -> None:
        self._idle: dict[int, subprocess.Popen[bytes]] = {}  # By the owner's process ID, in case of a fork.
        self._finalizer = weakref.finalize(self, _end_idle, self._idle)

    def close(self) -> None:
        self._finalizer()

    @contextmanager
    def matching(
        self, pattern: re.Pattern[str], deadline: float, on_cancel: OnCancel
    ) -> Iterator[MatchLines]:
        """Gives a function from blocks of whole lines, and the most hits wanted of each, to their hits."""
        with self._working(pattern, deadline, on_cancel) as ask:
            yield lambda blocks, most: ask("match", blocks, most)

    @contextmanager
    def substituting(
        self, pattern: re.Pattern[str], template: str, deadline: float, on_cancel: OnCancel
    ) -> Iterator[Substitute]:
        """Gives a function from a text to that text with every match replaced, and the number of them."""
        with self._working(pattern, deadline, on_cancel) as ask:
            yield lambda text: ask("substitute", [text], template)[0]

    @contextmanager
    def _working(
        self, pattern: re.Pattern[str], deadline: float, on_cancel: OnCancel
    ) -> Iterator[Callable[[str, list[bytes], int | str], Any]]:
        process = self._take()

        def ask(job: str, blocks: list[bytes], argument: int | str) -> Any:
            seconds = int(min(max(deadline - time.monotonic(), 0), 1 << 24)) + 2
            try:
                return _ask(
                    process, marshal.dumps((job, pattern.pattern, pattern.flags, blocks, argument, seconds))
                )
            except (OSError, EOFError, ValueError):
                problem = f"the process that matches lines ({sys.executable}) ended early. Tell the user."
                raise (
                    timeout_refusal() if time.monotonic() >= deadline else Refusal("io_error", problem)
                ) from None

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
        if not self._finalizer.alive or self._idle.setdefault(os.getpid(), process) is not process:
            _end(process)

    def _take(self) -> "subprocess.Popen[bytes]":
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


def _ask(process: "subprocess.Popen[bytes]", request: bytes) -> Any:
    assert process.stdin and process.stdout
    process.stdin.writelines([len(request).to_bytes(8), request])
    process.stdin.flush()
    return marshal.loads(process.stdout.read(int.from_bytes(process.stdout.read(8))))


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving the block closes its pipes and waits for it.


def _end_idle(idle: dict[int, "subprocess.Popen[bytes]"]) -> None:
    if process := idle.pop(os.getpid(), None):
        _end(process)
