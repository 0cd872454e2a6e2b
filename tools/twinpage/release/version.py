"""Choose the version of a release.

The changelog's entries propose a version, and the project's files may already state a higher one. The higher
of the two is used, unless the maintainer names another. With `--pre rc`, 1.3.0 then becomes 1.3.0rc1.
"""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.changelog.release import PendingRelease
from twinpage.changelog.versions import Version, next_pre_release
from twinpage.landing.step_log import StepLog
from twinpage.messages.errors import Refused
from twinpage.project.tree import Tree
from twinpage.release.manifests import VersionFile
from twinpage.release.request import ReleaseRequest
from twinpage.release.workspaces import python


def choose_version(
    log: StepLog, tree: Tree, pending: PendingRelease, files: Sequence[VersionFile], request: ReleaseRequest
) -> Version:
    """Return the version to release, and note it in the log.

    Refuse one that is not later than the last release, is lower than one of `files` states, or has a tag.
    """
    last_release = pending.latest
    highest_file = max(files, key=lambda file: file.version, default=None)
    version_in_files = highest_file.version if highest_file else None

    proposed = pending.proposed
    if version_in_files:
        proposed = max(proposed, version_in_files.final)
    version = request.version or proposed
    if request.pre:
        version = next_pre_release(version, request.pre, last_release, version_in_files)
        if _uses_python_spelling(tree, last_release):
            version = replace(version, text=version.pep440 or "")

    if last_release and version <= last_release:
        raise Refused(
            f"{version} is not later than the last release, {last_release}", f"{proposed} is proposed"
        )
    if highest_file and _is_below(version, highest_file.version):
        raise Refused(
            f"{version} is lower than the {highest_file.version} that {highest_file.path} states",
            f"release {proposed}, or correct that file first",
        )
    if tag := pending.tags.get(version):
        suggestion = replace(request, version=_find_untagged_patch(pending, version, request))
        raise Refused(f"the tag {tag} exists already", f"name another version: `{suggestion.command}`")

    _note_version(log, version, proposed, last_release)
    return version


def _uses_python_spelling(tree: Tree, last_release: Version | None) -> bool:
    """Tell whether a pre-release is to be spelt 1.3.0rc1, and not 1.3.0-rc.1."""
    if last_release and last_release.label:  # Follow the previous pre-release.
        return "-" not in str(last_release)
    return python.MANIFEST in tree.paths


def _is_below(version: Version, version_in_file: Version) -> bool:
    """Tell whether releasing `version` would take a file's version backwards."""
    floor = replace(version_in_file, suffix=())  # 1.2.3.post1 in a file does not rule out 1.2.3
    if version_in_file.label:
        return version < floor
    # A file may say 1.3.0 before the pre-releases are out, so that does not rule out 1.3.0rc1.
    return version.final < floor


def _find_untagged_patch(pending: PendingRelease, taken: Version, request: ReleaseRequest) -> Version:
    """Find the next patch version with no tag, to suggest in place of `taken`."""
    candidate = taken.final
    if request.base and pending.latest:  # A hotfix follows its own branch's last release.
        candidate = pending.latest.final
    while candidate in pending.tags or candidate in (pending.latest, taken.final):
        candidate = replace(candidate, patch=candidate.patch + 1)
    return candidate


def _note_version(log: StepLog, version: Version, proposed: Version, last_release: Version | None) -> None:
    position = f"after {last_release}" if last_release else "the first release"
    if version.final < proposed:
        log.note("version", "warning", f"{version}, {position}; the changes call for {proposed}")
    else:
        log.note("version", "passed", f"{version}, {position}")
