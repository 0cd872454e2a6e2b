"""Renaming on the local disk: never over something else, and from one disk to another too."""

import errno
import os
import sys
from contextlib import suppress

from steadyhand.fs import atomic
from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import commit
from steadyhand.fs.errors import Conflict, NotRegularFile, os_error
from steadyhand.fs.journal import keep_journal
from steadyhand.fs.steps import FileNode, FileStep, has_same_content, load_node

_LARGEST_COPY = 1 << 30  # A file that moves to another disk is held in memory.
_AT_FDCWD = -100  # This and the next are Linux's values for renameat2.
_RENAME_NOREPLACE = 1


def rename(fs: FileSystem, source: str, destination: str) -> None:
    """Rename an entry, or copy and remove it if it goes to another disk. A taken name is refused."""
    try:
        _rename_exclusively(source, destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _move_across(fs, source, destination)


def _rename_exclusively(source: str, destination: str) -> None:
    """Rename, unless the destination exists.

    Only Linux can refuse a taken name in the rename itself. Elsewhere, and to learn why that call failed, the
    destination is looked at first.
    """
    if sys.platform == "linux":
        from ctypes import CDLL

        renameat2 = getattr(CDLL(None), "renameat2", None)
        old = os.fsencode(source)
        new = os.fsencode(destination)
        if renameat2 and renameat2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE) == 0:
            return
    if os.path.lexists(destination):
        raise os_error(errno.EEXIST, destination)
    os.rename(source, destination)


def _move_across(fs: FileSystem, source: str, destination: str) -> None:
    """Copy, then remove. A container's overlay file system needs this for a folder even within one disk."""
    before = os.lstat(source)
    if before.st_size > _LARGEST_COPY:
        raise os_error(errno.EFBIG, source)
    node = load_node(fs, source)
    if node is None or node.kind == "other":
        raise NotRegularFile(source)
    if node.kind == "directory":
        _move_folder(fs, source, destination, node)
    else:
        _move_file(fs, source, destination, node)
    with suppress(OSError, NotImplementedError):  # As far as this user and this disk allow.
        os.utime(destination, ns=(before.st_atime_ns, before.st_mtime_ns), follow_symlinks=False)
        if sys.platform != "win32":
            os.lchown(destination, before.st_uid, before.st_gid)


def _move_folder(fs: FileSystem, source: str, destination: str, node: FileNode) -> None:
    steps = [FileStep(destination, None, node)]
    for name, kind in fs._entries(source).items():
        steps.append(
            FileStep(os.path.join(destination, name), None, FileNode(kind), os.path.join(source, name))
        )
    steps.append(FileStep(source, node, None))
    with keep_journal(fs, steps) as progress:
        commit(fs, steps, locked=True, progress=progress)


def _move_file(fs: FileSystem, source: str, destination: str, node: FileNode) -> None:
    """Move a file or link to another disk. Unlike a removal, this accepts a read-only file."""
    with keep_journal(fs, [FileStep(destination, None, node), FileStep(source, node, None)]):
        if node.kind == "link":
            os.symlink(node.target, destination)
        else:
            atomic.create(destination, node.data, node.mode)
        try:
            if not has_same_content(load_node(fs, source), node):
                raise Conflict(source)
            os.unlink(source)
        except OSError:
            os.unlink(destination)
            raise
