"""The journal of a change to several files, from which the next process takes it back after a crash.

A journal is one file, `<id>.journal`: a line of JSON (`version`, `file_system`, `steps`), then the old and
the new bytes of each step, then one byte for each phase that is done. Its writer keeps it locked, so one that
can be locked has been abandoned. Version 1 has no renames, and so only one phase.
"""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import atomic
from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import Progress, apply_operation
from steadyhand.fs.errors import RollbackFailed
from steadyhand.fs.flock import try_flock
from steadyhand.fs.state import ensure_state_folder, list_state_files
from steadyhand.fs.steps import (
    FileNode,
    FileStep,
    changes_anything,
    find_kind,
    has_same_content,
    reload_node,
    split_into_operations,
    split_into_phases,
)

VERSION = 2
_FOLDER = "journal"


@contextmanager
def keep_journal(fs: FileSystem, steps: Sequence[FileStep]) -> Iterator[Progress]:
    """Keep a journal while the block commits these steps. It outlives a kill, Ctrl-C or a failed rollback."""
    if fs.journal_name is None or not steps:
        yield lambda _: None
        return
    path, file = _begin(fs.journal_name, steps)
    with file:
        try:
            yield _make_progress_recorder(file)
        except RollbackFailed:
            raise
        except Exception:
            _end(path, file)
            raise
        _end(path, file)


def recover(fs: FileSystem, concerns: Callable[[str], bool]) -> Iterator[tuple[list[str], list[str]]]:
    """Take back each abandoned change to a path that `concerns` the caller.

    Yields the paths of each change, and those among them that had to be left as they are.
    """
    if not fs.journal_name:
        return
    # The newest first, as a move between two disks keeps journals of its own within that of its change.
    for path in sorted(list_state_files(_FOLDER), reverse=True):
        with suppress(OSError), open(path, "r+b") as file:
            if not try_flock(file.fileno()):
                continue
            try:
                header = json.loads(file.readline())
                if header["version"] not in (1, VERSION) or header["file_system"] != fs.journal_name:
                    continue
                if not any(concerns(step_path) for step_path, *_ in header["steps"]):
                    continue
                steps = [_read_step(file, *row) for row in header["steps"]]
            except (ValueError, KeyError, TypeError):  # Cut short, so the change had not begun.
                _end(path, file)
                continue
            not_restored = _take_back(fs, steps, file)
            _end(path, file)
            yield [step.path for step in steps], not_restored


def _begin(name: str, steps: Sequence[FileStep]) -> tuple[str, BinaryIO]:
    """Write and flush a journal of these steps. Return its path and the open, locked file."""
    rows = []
    contents = []
    for step in steps:
        rows.append(
            [step.path, _describe_node(step.old), _describe_node(step.new), step.recreate, step.source]
        )
        contents += [node.data for node in (step.old, step.new) if node]
    header = json.dumps({"version": VERSION, "file_system": name, "steps": rows})
    try:
        path, file = _create()
        try:
            for data in [header.encode() + b"\n", *contents]:
                atomic.write_all(file.fileno(), data)
            os.fsync(file.fileno())
        except BaseException:
            _end(path, file)
            raise
    except OSError as error:
        raise Refusal(
            "journal_failed",
            f"no journal could be kept to undo a crash ({error.strerror}). "
            "Ask the user to point XDG_STATE_HOME at a writable folder with free space.",
        ) from error
    return path, file


def _create() -> tuple[str, BinaryIO]:
    while True:
        path = os.path.join(
            ensure_state_folder(_FOLDER), f"{time.time_ns():016x}{os.urandom(4).hex()}.journal"
        )
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL | atomic.BINARY, 0o600)
        if try_flock(descriptor) and os.path.exists(path):  # Until locked, it looks abandoned to others.
            return path, open(descriptor, "r+b", buffering=0)
        os.close(descriptor)


def _end(path: str, file: BinaryIO) -> None:
    """Remove a journal. It is emptied first, for whoever has it open and gets the lock next."""
    with suppress(OSError):
        file.truncate(0)
        if os.name == "nt":  # Windows cannot remove an open file.
            file.close()
        os.unlink(path)
    file.close()


def _make_progress_recorder(file: BinaryIO) -> Progress:
    """Return a function that stores the current phase in the length of the journal.

    The file must have been written or read up to the end of its steps.
    """
    end = file.tell()
    return lambda phase: file.truncate(end + phase)


def _describe_node(node: FileNode | None) -> list[Any] | None:
    return [node.kind, len(node.data), node.target, node.mode] if node else None


def _read_step(
    file: BinaryIO,
    path: str,
    old: list[Any] | None,
    new: list[Any] | None,
    recreate: bool,
    source: str | None = None,
) -> FileStep:
    return FileStep(path, _read_node(file, old), _read_node(file, new), source, recreate)


def _read_node(file: BinaryIO, described: list[Any] | None) -> FileNode | None:
    if described is None:
        return None
    kind, size, target, mode = described
    if len(data := file.read(size)) != size:
        raise ValueError("the journal ends early")
    return FileNode(kind, data, target, mode)


def _take_back(fs: FileSystem, steps: Sequence[FileStep], file: BinaryIO) -> list[str]:
    """Undo the phases that had begun. Return the paths that someone has changed since, or that failed."""
    progress = _make_progress_recorder(file)
    finished_phases = len(file.read())
    # In a phase that had not begun, a path may mean another file.
    begun = split_into_phases(steps)[: finished_phases + 1]
    not_restored = []
    while begun:
        progress(len(begun) - 1)
        phase = begun.pop()
        fs._remove_drafts(_list_file_contents(phase))
        for step in reversed(phase):
            try:
                with fs.lock(step.own_paths):
                    if not _restore(fs, step):
                        not_restored.append(step.path)
            except OSError:
                not_restored.append(step.path)
    return not_restored


def _list_file_contents(steps: Sequence[FileStep]) -> list[tuple[str, bytes]]:
    """Return each content that was being written, by the steps or by their rollback, with its path."""
    contents = []
    for step in steps:
        for node in (step.old, step.new):
            if node and node.kind == "file":
                contents.append((step.path, node.data))
    return contents


def _restore(fs: FileSystem, step: FileStep) -> bool:
    """Put one entry back, whether or not its step was carried out. Return False if it has changed since."""
    if step.source:
        if find_kind(fs, step.source):
            return find_kind(fs, step.path) is None
        if find_kind(fs, step.path) is None:
            return False
        fs.rename(step.path, step.source)
        return True
    current = reload_node(fs, step.path)
    # It was removed, and not yet made again.
    halfway = current is None and step.old is not None and step.new is not None
    if not (has_same_content(current, step.old) or has_same_content(current, step.new) or halfway):
        return False
    reverse_step = FileStep(step.path, current, step.old, recreate=step.recreate)
    if changes_anything(reverse_step):
        for operation in split_into_operations(reverse_step):
            apply_operation(fs, operation)
    return True
