"""The commands that a repository names for a release. They get no forge token."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from twinpage.forge.choice import without_tokens
from twinpage.landing.commit import journal_edits, undo_edits
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.messages.redaction import redact
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.runtime.processes import kill_group
from twinpage.store.changes import FileChange, apply
from twinpage.store.journal import ChangeSet

_TAIL_BYTES, _TAIL_LINES = 4000, 20


def prepared(
    log: StepLog, project: Project, edits: ChangeSet, command: Sequence[str], stale_locks: Sequence[str]
) -> ChangeSet:
    """Write the edits, run the command, and return them with what it changed. A failure takes all back."""
    git, line = project.repository, shlex.join(command)
    planned = {change.path: change.before for change in journal_edits(project, edits)}
    apply(project.root, edits.changes)
    failure, output = run_command(command, project.root, project.config.release.timeout)
    before, now = project.at(edits.parent).tree, project.reopened().tree
    paths = dict.fromkeys([*planned, *git.dirty_files()])
    changes = [
        FileChange(path, planned[path] if path in planned else before.read(path), now.read(path))
        for path in paths
    ]
    edits = replace(edits, changes=[change for change in changes if change.before != change.after])
    journal_edits(project, edits)
    changed = {change.path for change in edits.changes}
    if not failure and (untouched := [lock for lock in stale_locks if lock not in changed]):
        failure = f"did not update {listing(untouched)}"
    if failure:
        undo_edits(project, edits)
        help = "nothing was kept; mend that, then run the same command again"
        log.note("prepare", "blocked", f"{line} {failure}", *output, help)
        raise Stopped
    log.note("prepare", "passed", f"{line} succeeded")
    return edits


def run_command(command: Sequence[str], folder: Path, timeout: float) -> tuple[str, list[str]]:
    """How the command failed, if it did, and its last lines."""
    with tempfile.TemporaryFile() as log:  # A pipe would wait for any child that outlives the command.
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=without_tokens(os.environ),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return f"could not start: {error}", []
        try:
            failure = f"exited with {status}" if (status := process.wait(timeout)) else ""
        except subprocess.TimeoutExpired:
            failure = f"timed out after {timeout:g} s"
        finally:
            if process.poll() is None:
                kill_group(process.pid)
                process.wait()
        log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return failure, redact(log.read().decode(errors="replace")).splitlines()[-_TAIL_LINES:]
