"""One thread that caps the logs of every job, for as long as any of them has a process."""

import os
import threading
import time
from typing import Protocol

INTERVAL = 0.02


class Watched(Protocol):
    def is_finished(self) -> bool: ...

    def trim(self) -> None: ...


class _Watcher:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._guard = threading.Lock()
        self._jobs: set[Watched] = set()
        self._running = False

    def add(self, job: Watched) -> None:
        with self._guard:
            self._jobs.add(job)
            if not self._running:
                threading.Thread(target=self._watch, name="steadyhand-watcher", daemon=True).start()
                self._running = True

    def discard(self, job: Watched) -> None:
        with self._guard:
            self._jobs.discard(job)

    def _watch(self) -> None:
        while True:
            time.sleep(INTERVAL)
            with self._guard:
                jobs = list(self._jobs)
                self._running = bool(jobs)
            if not jobs:
                return
            for job in jobs:
                if job.is_finished():
                    self.discard(job)
                job.trim()


WATCHER = _Watcher()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=WATCHER.reset)  # Threads do not survive a fork.
