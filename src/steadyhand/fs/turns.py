"""First come, first served queues, one for each key."""

import os
import threading
from collections import deque
from collections.abc import Hashable
from weakref import WeakSet


class Turns:
    """A set of queues, one for each key.

    A place is taken at once and waited for later, so one thread can queue on behalf of another.
    """

    def __init__(self) -> None:
        self.reset()
        _ALL.add(self)

    def reset(self) -> None:
        """Empty every queue."""
        self._lock = threading.Lock()
        self._queues: dict[Hashable, deque[Turn]] = {}

    def take(self, key: Hashable) -> "Turn":
        """Take the next place in a key's queue, without waiting for it."""
        turn = Turn(self, key)
        with self._lock:
            queue = self._queues.setdefault(key, deque())
            # A hook that calls back in must not wait for the very call that runs it.
            if queue and queue[0].holder == threading.get_ident():
                queue.appendleft(turn)
            else:
                queue.append(turn)
            if queue[0] is turn:
                turn.ready.set()
        return turn

    def leave(self, turn: "Turn") -> None:
        """Give up a place, and wake whoever is then first."""
        with self._lock:
            queue = self._queues.get(turn.key)
            if not queue or turn not in queue:  # It was taken before a fork.
                return
            queue.remove(turn)
            if queue:
                queue[0].ready.set()
            else:
                del self._queues[turn.key]


class Turn:
    """A place in a queue. `with` waits for it, and gives it up afterwards."""

    def __init__(self, turns: Turns, key: Hashable) -> None:
        self._turns = turns
        self.key = key
        self.ready = threading.Event()
        self.holder: int | None = None

    def __enter__(self) -> None:
        try:
            self.ready.wait()
        except BaseException:
            self._turns.leave(self)
            raise
        self.holder = threading.get_ident()

    def __exit__(self, *_: object) -> None:
        self._turns.leave(self)


def _reset_all() -> None:
    """Empty the queues in a forked child, which lacks the threads that would give their places up."""
    for turns in _ALL:
        turns.reset()


_ALL: WeakSet[Turns] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
