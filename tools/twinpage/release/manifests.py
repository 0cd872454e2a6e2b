"""The files that state a project's version, and where in them it stands."""

import posixpath
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from twinpage.changelog.release import unreadable_version
from twinpage.changelog.versions import Version
from twinpage.messages.errors import Refused
from twinpage.project.project import Project
from twinpage.release.documents import Documents, Keys, text_at, texts_at, value_at
from twinpage.release.workspaces import ECOSYSTEMS, LOCKS, cargo, node, python
from twinpage.runtime.regex import lazy_regex

_VERSION_KEYS: dict[str, tuple[Keys, ...]] = {
    python.MANIFEST: (("project", "version"), ("tool", "poetry", "version")),
    node.MANIFEST: (("version",),),
    cargo.MANIFEST: (cargo.OWN_VERSION, cargo.SHARED_VERSION),
}
"""Where each kind of manifest may state its version."""
_PLACEHOLDER = Version(0, 0, 0)
_VERSION = r"\d+\.\d+(?:[\w.+-]*\w)?"
_VERSION_ASSIGNMENT = lazy_regex(
    rf"""
    (?: \A\s* v? (?={_VERSION}\s*\Z)   # a file that is only a version
      | (?<![\w-]) _*version_* ["']?   # __version__ or "version"
        \s* (?::\s*&?\w+\s*)?          # a type, as in VERSION: &str
        [:=] \s* ["']? v?
    )
    (?P<version>{_VERSION})
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class VersionFile:
    """A file, and the version that it states."""

    path: str
    version: Version
    keys: Sequence[Keys] = ()
    """Where it stands in a manifest. Any other file is searched as text."""


def find_version_files(project: Project, documents: Documents, latest: Version | None) -> list[VersionFile]:
    """Find the manifests at the root, `release.files`, and the workspace members that share the version."""
    configured = list(dict.fromkeys(map(posixpath.normpath, project.config.release.files)))
    files = _find_root_manifests(documents, configured, latest)
    known_versions = {file.version for file in files}
    if latest:
        known_versions.add(latest)
    for path in configured:
        if path not in documents.tree.paths:
            raise Refused(
                f"`release.files` names {path}, which does not exist", "correct the path, or remove it"
            )
        name = posixpath.basename(path)
        if name in LOCKS:  # It follows the manifests. Searched as text, other packages' versions would match.
            continue
        if name in _VERSION_KEYS:
            file = _read_manifest(documents, path, latest)
        else:
            file = _search_text(path, documents.read_text(path, project.encoding_of(path)), known_versions)
        if file is None:
            raise Refused(
                f"found no version in {path}", "write the current one there, or take it off `release.files`"
            )
        files.append(file)
    current_versions = known_versions | {file.version for file in files}
    for root in ECOSYSTEMS:
        files += _find_members_in_step(documents, root, configured, current_versions)
    return files


def read_own_version(documents: Documents, manifest: str) -> str | None:
    """Read the version that a manifest gives its own package, as it is written."""
    for keys in _VERSION_KEYS[posixpath.basename(manifest)]:
        if text := text_at(documents.peek(manifest), *keys):
            return text
    return None


def is_dynamic(documents: Documents, manifest: str) -> bool:
    """Tell whether a Python manifest leaves the version to its build tool."""
    return "version" in texts_at(documents.peek(manifest), "project", "dynamic")


def replace_version(text: str, old: str, new: str) -> str:
    """Replace the version in a text. Where a line assigns it, other mentions may be pins, and stay."""
    mention = re.compile(rf"(?<![\d.]){re.escape(old)}(?![\w+]|[.-]\d)")
    if any(match["version"] == old for match in _VERSION_ASSIGNMENT.finditer(text)):
        return _VERSION_ASSIGNMENT.sub(lambda match: mention.sub(new, match[0]), text)
    return mention.sub(new, text)


def _find_root_manifests(
    documents: Documents, configured: Sequence[str], latest: Version | None
) -> list[VersionFile]:
    """Find the manifests at the root that state a version, apart from those in `release.files`."""
    files = []
    for path in _VERSION_KEYS:
        if path not in configured and (file := _read_manifest(documents, path, latest)):
            files.append(file)
    # A private package.json beside another manifest mostly serves the docs or the tooling.
    other_versions = {file.version for file in files if file.path != node.MANIFEST}
    if other_versions and value_at(documents.peek(node.MANIFEST), "private"):
        return [file for file in files if file.version in other_versions]
    return files


def _find_members_in_step(
    documents: Documents, root: str, configured: Sequence[str], current_versions: Set[Version]
) -> list[VersionFile]:
    """Find the members that state the project's version, unless the project says which ones share it."""
    members = ECOSYSTEMS[root].list_members(documents, root)
    if {root, *members} & set(configured) or value_at(documents.peek(root), *cargo.SHARED_VERSION):
        return []
    files = []
    for member in members:
        version = Version.parse(read_own_version(documents, member) or "")
        if version not in (None, _PLACEHOLDER) and (file := _read_manifest(documents, member, latest=None)):
            files.append(file)
    members_agree = len({file.version for file in files}) == 1
    if not current_versions and members_agree:  # The first release has only the members to go by.
        return files
    return [file for file in files if file.version in current_versions]


def _read_manifest(documents: Documents, path: str, latest: Version | None) -> VersionFile | None:
    """Read a manifest's version. Return None if there is no such file, or a build tool sets the version."""
    places = _VERSION_KEYS[posixpath.basename(path)]
    if cargo.inherits_version(documents, path):
        path = cargo.find_workspace(documents, path)
        places = (cargo.SHARED_VERSION,)
    document = documents.load(path)
    texts = {}
    for keys in places:
        text = text_at(document, *keys)
        if text is not None:
            texts[keys] = text
    if not texts or is_dynamic(documents, path):
        return None
    # A root package and its workspace may differ. Then the one at the last release is the project's.
    at_last_release = [text for text in texts.values() if latest and Version.parse(text) == latest]
    text = at_last_release[0] if at_last_release else next(iter(texts.values()))
    return VersionFile(path, _require_version(path, text), [keys for keys in texts if texts[keys] == text])


def _search_text(path: str, text: str, known_versions: Set[Version]) -> VersionFile | None:
    """Find the project's version anywhere in a file, or else whatever the file assigns to `version`."""
    for word in re.findall(rf"(?<![\d.]){_VERSION}", text):
        version = Version.parse(word)
        if version and version in known_versions and word.count(".") > 1:  # 1.2 could be any number
            return VersionFile(path, version)
    assignment = _VERSION_ASSIGNMENT.search(text)
    if assignment is None:
        return None
    return VersionFile(path, _require_version(path, assignment["version"]))


def _require_version(path: str, text: str) -> Version:
    version = Version.parse(text)
    if version is None:
        raise unreadable_version(path, text)
    return version
