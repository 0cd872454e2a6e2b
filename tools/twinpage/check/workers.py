"""Spread numbered jobs over forked processes, which inherit all that the parent has already read."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_CHUNK = 8
_CHUNKS_PER_WORKER = 8  # at least, so that no worker is left with much to do at the end
_JOBS_PER_WORKER = 24  # fewer pairs are done sooner than a process starts
_work: Callable[[int], Any]


def in_parallel(work: Callable[[int], T], jobs: int) -> Iterator[T]:
    """`work(0)`, `work(1)`, … in that order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, jobs // _JOBS_PER_WORKER)
    if workers < 2 or not hasattr(os, "fork"):
        yield from map(work, range(jobs))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_adopt, initargs=(work,))
    try:
        yield from pool.map(_do, range(jobs), chunksize=min(_CHUNK, jobs // (workers * _CHUNKS_PER_WORKER)))
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for its next job for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(job: int) -> Any:
    return _work(job)
