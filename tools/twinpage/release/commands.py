"""The commands that a repository names for a release. They get no forge token."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from twinpage.forge.choice import without_tokens
from twinpage.landing.commit import journal_edits, undo_edits
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.messages.redaction import redact
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.runtime.processes import kill_group
from twinpage.store.changes import FileChange, apply
from twinpage.store.journal import ChangeSet

# How much of a failed command's output is shown.
_TAIL_BYTES = 4000
_TAIL_LINES = 20


def run_prepare(
    log: StepLog, project: Project, edits: ChangeSet, command: Sequence[str], stale_locks: Sequence[str]
) -> ChangeSet:
    """Write the edits, run the command, and return the edits together with what it changed.

    If it fails, or leaves one of `stale_locks` as it was, undo everything and stop the release.
    """
    originals = {change.path: change.before for change in journal_edits(project, edits)}
    apply(project.root, edits.changes)
    failure, output = run_command(command, project.root, project.config.release.timeout)
    edits = replace(edits, changes=_collect_changes(project, edits.parent, originals))
    journal_edits(project, edits)

    changed = {change.path for change in edits.changes}
    untouched_locks = [lock for lock in stale_locks if lock not in changed]
    if untouched_locks and not failure:
        failure = f"did not update {listing(untouched_locks)}"
    line = shlex.join(command)
    if failure:
        undo_edits(project, edits)
        help = "nothing was kept; mend that, then run the same command again"
        log.note("prepare", "blocked", f"{line} {failure}", *output, help)
        raise Stopped
    log.note("prepare", "passed", f"{line} succeeded")
    return edits


def run_command(command: Sequence[str], folder: Path, timeout: float) -> tuple[str, list[str]]:
    """Run a command. Return how it failed, or "" if it did not, and the last lines of its output."""
    with tempfile.TemporaryFile() as output:  # A pipe would wait for a child that outlives the command.
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=without_tokens(os.environ),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return f"could not start: {error}", []
        try:
            status = process.wait(timeout)
            failure = f"exited with {status}" if status else ""
        except subprocess.TimeoutExpired:
            failure = f"timed out after {timeout:g} s"
        finally:
            if process.poll() is None:
                kill_group(process.pid)
                process.wait()
        return failure, _read_tail(output)


def _collect_changes(
    project: Project, parent: str, originals: Mapping[str, bytes | None]
) -> list[FileChange]:
    """List what now differs on disk. `originals` has the old bytes of the files that the release edited."""
    committed = project.at(parent).tree
    on_disk = project.reopened().tree
    changes = []
    for path in dict.fromkeys([*originals, *project.repository.dirty_files()]):
        before = originals[path] if path in originals else committed.read(path)
        after = on_disk.read(path)
        if before != after:
            changes.append(FileChange(path, before, after))
    return changes


def _read_tail(output: IO[bytes]) -> list[str]:
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - _TAIL_BYTES))
    return redact(output.read().decode(errors="replace")).splitlines()[-_TAIL_LINES:]
