"""Writing the new version wherever the project states it or refers to it."""

import json
import posixpath
import shlex
from collections.abc import Mapping, Sequence

from twinpage.changelog.versions import Version
from twinpage.landing.step_log import StepLog
from twinpage.markdown.encoding import UTF8, FileFormat, decode, encode
from twinpage.messages.errors import Refused
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.release.documents import Documents, with_values
from twinpage.release.manifests import VersionFile, is_dynamic, stated_in, with_version
from twinpage.release.workspaces import cargo, keep_in_step, python
from twinpage.release.workspaces.folders import upwards
from twinpage.release.workspaces.rewrites import Released, Rewrites
from twinpage.store.changes import FileChange


def bump(
    log: StepLog, project: Project, documents: Documents, files: Sequence[VersionFile], version: Version
) -> tuple[list[FileChange], tuple[str, ...]]:
    """Return the changes, and the lock files that are left to the `prepare` command."""
    rewrites, changes = Rewrites(documents, version), []
    for file in files:
        new = _spelling_for(file, version)
        for keys in file.keys:
            rewrites.put(file.path, keys, new)
        if not file.keys:
            before, text, form = _read(project, file.path, project.encoding_of(file.path))
            changes.append(
                FileChange(file.path, before, encode(with_version(text, str(file.version), new), form))
            )
    others = keep_in_step(rewrites, _released(documents, files, version))
    for path, values in rewrites.values.items():
        if path not in rewrites.stale_locks:
            before, text, form = _read(project, path, UTF8)
            changes.append(FileChange(path, before, encode(with_values(path, text, values), form)))
    changes = [change for change in changes if change.before != change.after]
    _note_files(log, files, [change.path for change in changes], version)
    _note_members(log, documents, others)
    _leave_to_prepare(log, project, rewrites.stale_locks)
    return changes, tuple(rewrites.stale_locks)


def _read(project: Project, path: str, encoding: str) -> tuple[bytes, str, FileFormat]:
    data = project.tree.read(path) or b""
    return data, *decode(data, encoding)


def _spelling_for(file: VersionFile, version: Version) -> str:
    """Spell the version as the file's tools read it."""
    if posixpath.basename(file.path) != python.MANIFEST and not file.path.endswith(".py"):
        return version.semver if file.keys else str(version)
    if version.pep440 is None:
        raise Refused(f"{file.path} cannot have the label `{version.label}`", "use alpha, beta, rc or dev")
    return version.pep440


def _released(documents: Documents, files: Sequence[VersionFile], version: Version) -> Released:
    """Find the packages whose version these files decide."""
    released = {}
    for file in files:
        if any(keys != cargo.SHARED_VERSION for keys in file.keys):
            released[file.path] = file.version
        if cargo.SHARED_VERSION in file.keys:
            released |= dict.fromkeys(cargo.heirs(documents, file.path), file.version)
        # A Python package with a dynamic version reads it from a file in its folder.
        nearest = next(filter(documents.tree.paths.__contains__, upwards(file.path, python.MANIFEST)), None)
        if nearest and version.pep440 and is_dynamic(documents, nearest):
            released.setdefault(nearest, file.version)
    return released


def _note_files(log: StepLog, files: Sequence[VersionFile], changed: list[str], version: Version) -> None:
    pyproject = next((file for file in files if file.path == python.MANIFEST), None)
    if pyproject is None:
        log.note("pyproject", "skipped", "it states no version")
    elif pyproject.path in changed:
        log.note("pyproject", "passed", f"{pyproject.path} goes from {pyproject.version} to {version.pep440}")
        changed = [path for path in changed if path != pyproject.path]
    else:
        log.note("pyproject", "skipped", f"{pyproject.path} says {pyproject.version}")
    if changed:
        log.note("files", "passed", f"{version} goes in {listing(changed)}")
    if len({file.version for file in files}) > 1:
        each = (f"{file.path} says {file.version}" for file in files)
        log.note("files", "warning", f"these files disagree, and all will say {version}", *each)


def _note_members(log: StepLog, documents: Documents, members: Sequence[str]) -> None:
    kept = [f"{member} ({stated})" for member in members if (stated := stated_in(documents, member))]
    if kept:
        help = "to release one with the project, name it in `release.files`"
        log.note("workspace", "passed", f"these members keep their own version: {listing(kept)}", help)


def _leave_to_prepare(log: StepLog, project: Project, commands: Mapping[str, str]) -> None:
    """Stop the release unless there is a `prepare` command, which is later held to updating these locks."""
    if not commands:
        return
    locks = listing(list(commands))
    if project.config.release.prepare:
        log.note("locks", "passed", f"the prepare command must update {locks}")
        return
    first, *more = commands.values()
    command = shlex.join(["sh", "-c", " && ".join(commands.values())]) if more else first
    log.note(
        "locks",
        "blocked",
        f"the release would leave {locks} out of date, and only the tool that wrote it can mend that",
        f"under [release] in twinpage.toml, set prepare = {json.dumps(command, ensure_ascii=False)}",
    )
