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
    copy = _copy_of(path)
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
    copy = _copy_of(path)
    try:
        with open(copy, "rb") as file:
            header = file.readline()
            if not header.startswith(_HEADER):
                return
            old, new = file.read(int(header.removeprefix(_HEADER))), file.read()
    except FileNotFoundError:
        return
    with open(path, "rb") as file:
        found = file.read()
    if found not in (old, new) and _is_torn(found, old, new):
        _overwrite(path, old)
    os.unlink(copy)


def _is_torn(found: bytes, old: bytes, new: bytes) -> bool:
    """Whether every byte comes from the old or the new content, as after a write that stopped part way."""
    if not min(len(old), len(new)) <= len(found) <= max(len(old), len(new)):
        return False
    for start in range(0, len(found), _SECTOR):
        sector, was, wanted = (data[start : start + _SECTOR] for data in (found, old, new))
        if sector not in (was, wanted):
            differing = (i for i, (a, b) in enumerate(zip(sector, wanted, strict=False)) if a != b)
            written = next(differing, len(wanted))
            if sector[written:] != was[written : len(sector)]:
                return False
    return True


def _overwrite(path: str, data: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | atomic.BINARY)
    try:
        atomic.write_all(descriptor, data)
        os.ftruncate(descriptor, len(data))
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _copy_of(path: str) -> str:
    found = os.stat(path)
    return os.path.join(ensure_state_folder("undo"), f"{found.st_dev}-{found.st_ino}")
