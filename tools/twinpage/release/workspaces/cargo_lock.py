"""Rewrite Cargo.lock for a crate's new version, as Cargo itself would.

The lock has one entry for each crate. Only one that is downloaded has a `source`:

    [[package]]
    name = "cli"
    version = "1.2.0"
    dependencies = ["core 1.2.0", "serde"]

So a release changes the crate's own `version`, and each reference to it that spells the version out.
"""

import shlex
from typing import Any

from twinpage.changelog.versions import Version
from twinpage.release.documents import list_at, text_at, texts_at
from twinpage.release.workspaces.folders import path_beside
from twinpage.release.workspaces.ranges import CARGO, admits
from twinpage.release.workspaces.rewrites import Rewrites


def follow_in_lock(rewrites: Rewrites, lock: str, name: str, old: Version) -> None:
    """Rewrite a crate's own entry in a lock, and the references to it in the other entries."""
    packages = list_at(rewrites.documents.load(lock), "package")
    own_index = _find_local_entry(packages, name, old)
    if own_index is None:
        return
    locked_version = text_at(packages[own_index], "version")
    new = rewrites.version.semver
    rewrites.put(lock, ("package", own_index, "version"), new)

    new_references = _map_references(packages, name, locked_version, new)
    for index, package in enumerate(packages):
        for position, reference in enumerate(texts_at(package, "dependencies")):
            keys = ("package", index, "dependencies", position)
            rewrites.put(lock, keys, new_references.get(reference, reference))

    # A `[patch]` can make a downloaded crate use ours. The lock does not say which versions that crate
    # requires, so after an incompatible release only Cargo can tell what it resolves to.
    is_compatible = admits(old.semver, rewrites.version, CARGO)
    if not is_compatible and _is_used_by_download(packages, name, locked_version):
        command = ["cargo", "update", "--workspace", "--manifest-path", path_beside(lock, "Cargo.toml")]
        rewrites.stale_locks[lock] = shlex.join(command)


def _is_used_by_download(packages: list[Any], name: str, version: str | None) -> bool:
    references = {name, f"{name} {version}"}
    for package in packages:
        if references.intersection(texts_at(package, "dependencies")) and "source" in package:
            return True
    return False


def _find_local_entry(packages: list[Any], name: str, old: Version) -> int | None:
    """Return the index of the lock's entry for a crate of this repository, which has no `source`.

    If several have this name, it is the one at the old version.
    """
    versions = {}
    for index, package in enumerate(packages):
        if text_at(package, "name") == name and "source" not in package:
            versions[index] = text_at(package, "version") or ""
    for index, version in versions.items():
        if len(versions) == 1 or Version.parse(version) == old:
            return index
    return None


def _map_references(packages: list[Any], name: str, old: str | None, new: str) -> dict[str, str]:
    """Map each reference that the release changes to its new text.

    A lock refers to a crate as "name", "name 1.2.0" or "name 1.2.0 (source)": the shortest that is not
    ambiguous. So the reference to a published crate of the same name may gain or lose its source.
    """
    references = {f"{name} {old}": f"{name} {new}"}
    if old == new:
        return references
    for package in packages:
        if text_at(package, "name") == name and "source" in package:
            source = str(package["source"]).partition("#")[0]
            short = f"{name} {package.get('version')}"
            full = f"{short} ({source})"
            if package.get("version") == old:  # Ours leaves this version, so it is no longer ambiguous.
                references[full] = short
            elif package.get("version") == new:  # Ours arrives at this version.
                references[short] = full
    return references
