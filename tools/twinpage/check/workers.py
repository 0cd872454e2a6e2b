"""Spread numbered jobs over forked processes, which inherit all that the parent has already read."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_LARGEST_CHUNK = 8  # jobs that are sent to a worker at once
_CHUNKS_PER_WORKER = 8  # at least, so that no worker is left with much to do at the end
_JOBS_PER_WORKER = 24  # fewer pairs are done sooner than a process starts
_work: Callable[[int], Any]
"""Set in each worker. A closure cannot be pickled, so it is inherited through the fork."""


def in_parallel(work: Callable[[int], T], jobs: int) -> Iterator[T]:
    """Yield `work(0)`, `work(1)`, … in that order. Few jobs are done in this process."""
    workers = min(_count_cores(), jobs // _JOBS_PER_WORKER)
    if workers < 2 or not hasattr(os, "fork"):
        yield from map(work, range(jobs))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_start_worker, initargs=(work,))
    chunk_size = min(_LARGEST_CHUNK, jobs // (workers * _CHUNKS_PER_WORKER))
    try:
        yield from pool.map(_do_job, range(jobs), chunksize=chunk_size)
    finally:
        pool.shutdown(cancel_futures=True)


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_worker(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit when the parent is killed, or this worker would wait for its next job for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do_job(job: int) -> Any:
    return _work(job)
