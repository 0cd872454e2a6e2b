"""Locks between processes that leave nothing in the user's tree."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

PATIENCE = 30.0  # Seconds. Some programs hold a lock on a file for as long as they run.
_FIRST_PAUSE = 0.0002  # Seconds between two attempts.
_LONGEST_PAUSE = 0.005


@contextmanager
def lock_files(paths: list[str]) -> Iterator[None]:
    """Lock the files in the order given.

    An absent file has nothing to lock. It is created exclusively, and the loser of that race plans again.
    """
    with ExitStack() as stack:
        held: set[tuple[int, int]] = set()
        for path in paths:
            deadline = time.monotonic() + PATIENCE
            pause = _FIRST_PAUSE
            while not _try_lock(path, stack, held):
                if time.monotonic() > deadline:
                    raise TimeoutError(errno.ETIMEDOUT, "Another process keeps the file locked", path)
                time.sleep(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
        yield


if sys.platform == "win32":

    def try_flock(descriptor: int) -> bool:
        """Lock an open file without waiting. Return False when someone else holds the lock."""
        import msvcrt

        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            return False
        return True

    def _try_lock(path: str, stack: ExitStack, held: set[tuple[int, int]]) -> bool:
        """Lock a stand-in for the file in the user's state folder, as Windows cannot replace an open file."""
        from hashlib import sha256

        from steadyhand.fs.state import ensure_state_folder

        name = sha256(os.fsencode(os.path.normcase(path))).hexdigest()
        descriptor = os.open(os.path.join(ensure_state_folder("locks"), name), os.O_RDWR | os.O_CREAT)
        if not try_flock(descriptor):
            os.close(descriptor)
            return False
        stack.callback(os.close, descriptor)
        return True

else:
    import fcntl

    def try_flock(descriptor: int) -> bool:
        """Lock an open file without waiting. Return False when someone else holds the lock."""
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            # Some network file systems have no locks. The comparison before each rename still stands.
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP, errno.ENOSYS, errno.EBADF):
                raise
        return True

    def _try_lock(path: str, stack: ExitStack, held: set[tuple[int, int]]) -> bool:
        """Lock a file until `stack` closes, and add its inode to `held`. Return False to be tried again."""
        with ExitStack() as attempt:
            try:
                if not stat.S_ISREG(os.lstat(path).st_mode):
                    return True
                descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
                attempt.callback(os.close, descriptor)
                opened = os.fstat(descriptor)
                inode = (opened.st_dev, opened.st_ino)
                if inode in held:  # Another name of a file that is ours already.
                    return True
                # The last holder may have renamed a new file into place: then this lock guards nothing.
                if not try_flock(descriptor) or not os.path.samestat(opened, os.lstat(path)):
                    return False
            except (FileNotFoundError, NotADirectoryError):
                return True
            held.add(inode)
            stack.push(attempt.pop_all())
            # Closing is not enough when a fork has copied the descriptor meanwhile.
            stack.callback(_unlock, descriptor)
            return True

    def _unlock(descriptor: int) -> None:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)
