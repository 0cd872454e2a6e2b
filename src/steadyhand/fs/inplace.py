"""Rewriting a file that has several hard links, which a rename would split, behind an undo copy.

The copy is named after the inode, so a mutation through any of the names finds it. It holds one line,
`steadyhand-undo 1 <length of the old bytes>`, then the old bytes, then the new.
"""

import os
from collections.abc import Callable
from contextlib import suppress

from steadyhand.fs import atomic
from steadyhand.fs.state import ensure_state_folder

_HEADER = b"steadyhand-undo 1 "
_SECTOR = 512


def rewrite(path: str, data: bytes, old: bytes, verify: Callable[[], None]) -> None:
    """Overwrite a file that holds `old` with `data`. `verify` runs first, and raises to prevent that."""
    copy = _undo_copy_path(path)
    with suppress(FileNotFoundError):
        os.unlink(copy)
    atomic.create(copy, b"%s%d\n%s%s" % (_HEADER, len(old), old, data), 0o600)
    try:
        verify()
    except BaseException:
        os.unlink(copy)
        raise
    try:
        _overwrite(path, data)
    except BaseException:
        _overwrite(path, old)  # Should this fail too, the copy stays for the next mutation.
        os.unlink(copy)
        raise
    os.unlink(copy)


def recover(path: str) -> None:
    """Undo a rewrite that a crash cut short, unless someone has changed the file since. Hold its lock."""
    copy = _undo_copy_path(path)
    try:
        with open(copy, "rb") as file:
            header = file.readline()
            if not header.startswith(_HEADER):
                return
            old = file.read(int(header.removeprefix(_HEADER)))
            new = file.read()
    except FileNotFoundError:
        return
    with open(path, "rb") as file:
        current = file.read()
    if current not in (old, new) and _is_torn(current, old, new):
        _overwrite(path, old)
    os.unlink(copy)


def _is_torn(current: bytes, old: bytes, new: bytes) -> bool:
    """Return whether every byte comes from the old or the new content, as after an interrupted write."""
    if not min(len(old), len(new)) <= len(current) <= max(len(old), len(new)):
        return False
    for start in range(0, len(current), _SECTOR):
        span = slice(start, start + _SECTOR)
        sector = current[span]
        if sector in (old[span], new[span]):
            continue
        # The write may have stopped within this sector: new bytes up to some point, and old ones after it.
        written = _count_shared_bytes(sector, new[span])
        if sector[written:] != old[span][written : len(sector)]:
            return False
    return True


def _count_shared_bytes(first: bytes, second: bytes) -> int:
    """Return the length of the start that the two have in common."""
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)


def _overwrite(path: str, data: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | atomic.BINARY)
    try:
        atomic.write_all(descriptor, data)
        os.ftruncate(descriptor, len(data))
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _undo_copy_path(path: str) -> str:
    status = os.stat(path)
    return os.path.join(ensure_state_folder("undo"), f"{status.st_dev}-{status.st_ino}")
