"""Choosing the version of a release."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from twinpage.changelog.release import PendingRelease
from twinpage.changelog.versions import Version, label_of, next_pre_release
from twinpage.landing.step_log import StepLog
from twinpage.messages.errors import Refused
from twinpage.project.tree import Tree
from twinpage.release.manifests import VersionFile
from twinpage.release.workspaces import python


@dataclass(frozen=True)
class ReleaseRequest:
    """What the maintainer typed."""

    version: Version | None = None
    pre: str | None = None
    base: str | None = None

    @property
    def arguments(self) -> list[str]:
        words = ["release", str(self.version)] if self.version else ["release"]
        for option, value in (("--pre", self.pre), ("--base", self.base)):
            if value:
                words += [option, value]
        return words

    @property
    def command(self) -> str:
        """The command line that asks for this, for a help line."""
        return shlex.join(["twinpage", *self.arguments])

    def allows(self, version: Version) -> bool:
        matches = self.version in (None, version.final if self.pre else version)
        return matches and (self.pre is None or label_of(self.pre) == version.label)


def choose_version(
    log: StepLog, tree: Tree, waiting: PendingRelease, files: Sequence[VersionFile], request: ReleaseRequest
) -> Version:
    """Never one that is lower than a release, or than what a file of the project states."""
    highest = max(files, key=lambda file: file.version, default=None)
    stated, latest = highest.version if highest else None, waiting.latest
    proposed = max(waiting.proposed, stated.final if stated else waiting.proposed)
    version = request.version or proposed
    if request.pre:
        version = _in_project_spelling(next_pre_release(version, request.pre, latest, stated), tree, latest)
    if latest and version <= latest:
        raise Refused(f"{version} is not later than the last release, {latest}", f"{proposed} is proposed")
    # Files may state the coming release before its pre-releases are out.
    comparable = version if stated and stated.label else version.final
    if highest and comparable < replace(highest.version, later=()):
        raise Refused(
            f"{version} is lower than the {highest.version} that {highest.path} states",
            f"release {proposed}, or correct that file first",
        )
    if tag := waiting.tags.get(version):
        other = replace(request, version=_free_patch(waiting, version, request))
        raise Refused(f"the tag {tag} exists already", f"name another version: `{other.command}`")
    after = f"after {latest}" if latest else "the first release"
    if version.final < proposed:
        log.note("version", "warning", f"{version}, {after}; the changes call for {proposed}")
    else:
        log.note("version", "passed", f"{version}, {after}")
    return version


def _free_patch(waiting: PendingRelease, taken: Version, request: ReleaseRequest) -> Version:
    """Find a version with no tag. That of a hotfix follows the branch's last release, and not `taken`."""
    free = waiting.latest.final if request.base and waiting.latest else taken.final
    while free in waiting.tags or free in (waiting.latest, taken.final):
        free = replace(free, patch=free.patch + 1)
    return free


def _in_project_spelling(version: Version, tree: Tree, latest: Version | None) -> Version:
    """A pre-release is spelt like the last one, or else as the project's language would."""
    in_python = "-" not in str(latest) if latest and latest.label else python.MANIFEST in tree.paths
    return replace(version, text=version.pep440 or "") if in_python else version
