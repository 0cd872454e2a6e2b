"""Writing the new version wherever the project states it or refers to it."""

import json
import posixpath
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from twinpage.changelog.versions import Version
from twinpage.landing.step_log import StepLog
from twinpage.markdown.encoding import UTF8, decode, encode
from twinpage.messages.errors import Refused
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.release.documents import Documents, replace_values
from twinpage.release.manifests import VersionFile, is_dynamic, read_own_version, replace_version
from twinpage.release.workspaces import cargo, keep_in_step, python
from twinpage.release.workspaces.folders import find_nearest
from twinpage.release.workspaces.rewrites import Released, Rewrites
from twinpage.store.changes import FileChange


def bump_version(
    log: StepLog, project: Project, documents: Documents, files: Sequence[VersionFile], version: Version
) -> tuple[list[FileChange], tuple[str, ...]]:
    """Return the changes that write the version, and the lock files that are left to `prepare`."""
    changes = []
    rewrites = Rewrites(documents, version)
    for file in files:
        spelling = _spell_for_file(file, version)
        if file.keys:
            for keys in file.keys:
                rewrites.put(file.path, keys, spelling)
        else:
            edit = partial(replace_version, old=str(file.version), new=spelling)
            changes.append(_edit_file(project, file.path, project.encoding_of(file.path), edit))
    other_members = keep_in_step(rewrites, _find_released_packages(documents, files, version))
    for path, values in rewrites.values.items():
        if path not in rewrites.stale_locks:
            changes.append(_edit_file(project, path, UTF8, partial(replace_values, path, values=values)))
    changes = [change for change in changes if change.before != change.after]

    _note_files(log, files, [change.path for change in changes], version)
    _note_other_members(log, documents, other_members)
    _leave_to_prepare(log, project, rewrites.stale_locks)
    return changes, tuple(rewrites.stale_locks)


def _edit_file(project: Project, path: str, encoding: str, edit: Callable[[str], str]) -> FileChange:
    before = project.tree.read(path) or b""
    text, file_format = decode(before, encoding)
    return FileChange(path, before, encode(edit(text), file_format))


def _spell_for_file(file: VersionFile, version: Version) -> str:
    """Spell the version as the file's tools read it."""
    is_python = posixpath.basename(file.path) == python.MANIFEST or file.path.endswith(".py")
    if not is_python:
        return version.semver if file.keys else str(version)
    if version.pep440 is None:
        raise Refused(f"{file.path} cannot have the label `{version.label}`", "use alpha, beta, rc or dev")
    return version.pep440


def _find_released_packages(documents: Documents, files: Sequence[VersionFile], version: Version) -> Released:
    """Find the packages whose version these files decide."""
    released = {}
    for file in files:
        if any(keys != cargo.SHARED_VERSION for keys in file.keys):
            released[file.path] = file.version
        if cargo.SHARED_VERSION in file.keys:
            released |= dict.fromkeys(cargo.list_inheriting_crates(documents, file.path), file.version)
        # A Python package with a dynamic version reads it from a file in its folder.
        manifest = find_nearest(file.path, python.MANIFEST, documents.tree.paths)
        if manifest and version.pep440 and is_dynamic(documents, manifest):
            released.setdefault(manifest, file.version)
    return released


def _note_files(log: StepLog, files: Sequence[VersionFile], changed: list[str], version: Version) -> None:
    pyproject = next((file for file in files if file.path == python.MANIFEST), None)
    if pyproject is None:
        log.note("pyproject", "skipped", "no pyproject.toml states a version")
    elif pyproject.path in changed:
        log.note("pyproject", "passed", f"{pyproject.path} goes from {pyproject.version} to {version.pep440}")
        changed = [path for path in changed if path != pyproject.path]
    else:
        log.note("pyproject", "skipped", f"{pyproject.path} says {pyproject.version}")
    if changed:
        log.note("files", "passed", f"{version} goes in {listing(changed)}")
    if len({file.version for file in files}) > 1:
        lines = [f"{file.path} says {file.version}" for file in files]
        log.note("files", "warning", f"these files disagree, and all will say {version}", *lines)


def _note_other_members(log: StepLog, documents: Documents, members: Sequence[str]) -> None:
    kept = []
    for member in members:
        if own_version := read_own_version(documents, member):
            kept.append(f"{member} ({own_version})")
    if kept:
        help = "to release one with the project, name it in `release.files`"
        log.note("workspace", "passed", f"these members keep their own version: {listing(kept)}", help)


def _leave_to_prepare(log: StepLog, project: Project, commands: Mapping[str, str]) -> None:
    """Block the release unless it has a `prepare` command. `commands` would each update one stale lock."""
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
