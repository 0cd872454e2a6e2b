"""The files that state a project's version, and where in them it stands."""

import posixpath
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from twinpage.changelog.release import unreadable_version
from twinpage.changelog.versions import Version
from twinpage.messages.errors import Refused
from twinpage.project.project import Project
from twinpage.release.documents import Documents, Keys, at, text_at, texts_at
from twinpage.release.workspaces import ECOSYSTEMS, LOCKS, cargo, node, python
from twinpage.runtime.regex import lazy_regex

_PLACES: dict[str, tuple[Keys, ...]] = {
    python.MANIFEST: (("project", "version"), ("tool", "poetry", "version")),
    node.MANIFEST: (("version",),),
    cargo.MANIFEST: (cargo.OWN_VERSION, cargo.SHARED_VERSION),
}
_PLACEHOLDER = Version(0, 0, 0)
_TOKEN = r"\d+\.\d+(?:[\w.+-]*\w)?"
_ASSIGNED = lazy_regex(
    rf"""(?im)(?:\A\s*v?(?={_TOKEN}\s*\Z)|(?<![\w-])_*version_*["']?\s*(?::\s*&?\w+\s*)?[:=]\s*["']?v?)({_TOKEN})"""
)
"""A file that is only a version, or a line such as `__version__ = "1.2.0"`."""


@dataclass(frozen=True)
class VersionFile:
    """A file, and the version that it states."""

    path: str
    version: Version
    keys: Sequence[Keys] = ()
    """Where it stands in a manifest. Any other file is searched as text."""


def version_files(project: Project, documents: Documents, latest: Version | None) -> list[VersionFile]:
    """Find the manifests at the root, `release.files`, and the workspace members that share the version."""
    named = list(dict.fromkeys(map(posixpath.normpath, project.config.release.files)))
    found = _at_the_root(documents, named, latest)
    known = {file.version for file in found} | ({latest} if latest else set())
    for path in named:
        if path not in documents.tree.paths:
            raise Refused(
                f"`release.files` names {path}, which does not exist", "correct the path, or remove it"
            )
        name = posixpath.basename(path)
        if name in LOCKS:  # It follows the manifests. Searched as text, other packages' versions would match.
            continue
        if name in _PLACES:
            file = _in_manifest(documents, path, latest)
        else:
            file = _in_text(path, documents.text(path, project.encoding_of(path)), known)
        if file is None:
            raise Refused(
                f"found no version in {path}", "write the current one there, or take it off `release.files`"
            )
        found.append(file)
    current = known | {file.version for file in found}
    for root in ECOSYSTEMS:
        found += _members_at(documents, root, named, current)
    return found


def stated_in(documents: Documents, manifest: str) -> str | None:
    """Read the version that a manifest gives its own package, as it is written."""
    for keys in _PLACES[posixpath.basename(manifest)]:
        if text := text_at(documents.peek(manifest), *keys):
            return text
    return None


def is_dynamic(documents: Documents, manifest: str) -> bool:
    """Whether a Python manifest leaves the version to its build tool."""
    return "version" in texts_at(documents.peek(manifest), "project", "dynamic")


def _at_the_root(documents: Documents, named: Sequence[str], latest: Version | None) -> list[VersionFile]:
    found = []
    for path in _PLACES:
        if path not in named and (file := _in_manifest(documents, path, latest)):
            found.append(file)
    # A private package.json beside another manifest mostly serves the docs or the tooling.
    others = {file.version for file in found if file.path != node.MANIFEST}
    if others and at(documents.peek(node.MANIFEST), "private"):
        return [file for file in found if file.version in others]
    return found


def _members_at(
    documents: Documents, root: str, named: Sequence[str], current: Set[Version]
) -> list[VersionFile]:
    """Find the members that state the project's version, unless the project says which ones share it."""
    members = ECOSYSTEMS[root].members(documents, root)
    if {root, *members} & set(named) or at(documents.peek(root), *cargo.SHARED_VERSION):
        return []
    files = []
    for member in members:
        version = Version.parse(stated_in(documents, member) or "")
        if version not in (None, _PLACEHOLDER) and (file := _in_manifest(documents, member, None)):
            files.append(file)
    is_first_release = not current and len({file.version for file in files}) == 1
    return [file for file in files if is_first_release or file.version in current]


def _in_manifest(documents: Documents, path: str, latest: Version | None) -> VersionFile | None:
    """None where there is no such file, or it leaves the version to a build tool."""
    places = _PLACES[posixpath.basename(path)]
    if cargo.inherits_version(documents, path):
        path, places = cargo.workspace_of(documents, path), (cargo.SHARED_VERSION,)
    document = documents.load(path)
    texts = {keys: text for keys in places if (text := text_at(document, *keys)) is not None}
    if not texts or is_dynamic(documents, path):
        return None
    # A root package and its workspace may differ. Then the one at the last release is the project's.
    released = [text for text in texts.values() if latest and Version.parse(text) == latest]
    text = next(iter(released or texts.values()))
    if (version := Version.parse(text)) is None:
        raise unreadable_version(path, text)
    return VersionFile(path, version, [keys for keys in texts if texts[keys] == text])


def _in_text(path: str, text: str, known: Set[Version]) -> VersionFile | None:
    """The project's version wherever the file has it, or else whatever it assigns to `version`."""
    versions = map(Version.parse, re.findall(rf"(?<![\d.]){_TOKEN}", text))
    if version := next((each for each in versions if each in known and str(each).count(".") > 1), None):
        return VersionFile(path, version)
    if (assigned := _ASSIGNED.search(text)) is None:
        return None
    if (version := Version.parse(assigned[1])) is None:
        raise unreadable_version(path, assigned[1])
    return VersionFile(path, version)


def with_version(text: str, old: str, new: str) -> str:
    """Replace the version in a text. Where a line assigns it, other mentions may be pins, and stay."""
    token = re.compile(rf"(?<![\d.]){re.escape(old)}(?![\w+]|[.-]\d)")
    if any(match[1] == old for match in _ASSIGNED.finditer(text)):
        return _ASSIGNED.sub(lambda match: token.sub(new, match[0]), text)
    return token.sub(new, text)
