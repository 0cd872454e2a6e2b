"""The lock files of npm, pnpm, Yarn and Bun: the versions and requirements that they repeat."""

import posixpath
import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, table_at, text_at, value_at
from twinpage.release.workspaces.folders import find_nearest, path_beside, relative_folder, search_paths
from twinpage.release.workspaces.ranges import NPM, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

_PNPM_LOCK = "pnpm-lock.yaml"
_PACKAGE_TABLES = {
    "package-lock.json": "packages",
    "npm-shrinkwrap.json": "packages",
    "bun.lock": "workspaces",
}
"""For each JSON lock, the table that repeats each local package's manifest, under its folder."""
_INSTALLED_TABLES = ("dependencies", "devDependencies", "optionalDependencies")

LOCKS = (*_PACKAGE_TABLES, _PNPM_LOCK, "yarn.lock", "bun.lockb")


class MovedRequirement(NamedTuple):
    """A requirement that the release rewrote in a manifest, and that a lock may repeat."""

    root: str
    """The manifest of the workspace."""
    manifest: str
    table: str
    name: str
    old: str
    new: str


def has_lock(documents: Documents, root: str) -> bool:
    """Tell whether a workspace has a lock file of any package manager."""
    return any(path_beside(root, lock) in documents.tree.paths for lock in LOCKS)


def is_downloaded_by_pnpm(documents: Documents, root: str, manifest: str, name: str) -> bool:
    """Tell whether pnpm takes this dependency from the registry, as it does unless told to link siblings."""
    importer = table_at(
        documents.load(path_beside(root, _PNPM_LOCK)), "importers", relative_folder(root, manifest)
    )
    for table in _INSTALLED_TABLES:
        if version := text_at(importer, table, name, "version") or text_at(importer, table, name):
            return not version.startswith(("link:", "file:"))
    return False


def follow_in_locks(rewrites: Rewrites, released: Released, requirements: Sequence[MovedRequirement]) -> None:
    """Rewrite the locks that can be edited as text, and note the others as stale."""
    documents = rewrites.documents
    for name, table in _PACKAGE_TABLES.items():
        own_locks: set[str] = set()
        for manifest in released:
            own_locks.update(search_paths(manifest, name))
        for lock in documents.find_by_name(name):
            # Another project may link to ours, or be a broken fixture.
            if lock in own_locks or documents.peek(lock):
                _follow_versions(rewrites, lock, table, released)
                for requirement in requirements:
                    _follow_requirement(rewrites, lock, table, requirement)
    for requirement in requirements:
        _follow_in_pnpm(rewrites, requirement)
    _note_stale_locks(rewrites, released, {requirement.root for requirement in requirements})


def _note_stale_locks(rewrites: Rewrites, released: Released, roots: set[str]) -> None:
    """Note the locks that cannot be edited as text. `roots` are the workspaces where a requirement moved."""
    documents = rewrites.documents
    for manifest in released:
        name = text_at(documents.load(manifest), "name")
        for lock in search_paths(manifest, "yarn.lock"):
            text = documents.read_text(lock)
            is_modern = "\n__metadata:" in text  # The lock of Yarn 1 says nothing of a workspace.
            is_copied = f'"{name}@file:' in text
            if is_copied or (is_modern and path_beside(lock, "package.json") in roots):
                command = ["yarn", "--cwd", path_beside(lock), "install"]
                if is_modern:
                    command += ["--mode", "update-lockfile"]
                rewrites.stale_locks[lock] = shlex.join(command)
    for root in sorted(roots):
        lock = path_beside(root, "bun.lockb")
        if lock in documents.tree.paths:
            rewrites.stale_locks[lock] = shlex.join(["bun", "install", "--cwd", path_beside(root)])


def _follow_versions(rewrites: Rewrites, lock: str, table: str, released: Released) -> None:
    """Rewrite the versions that a JSON lock gives the released packages."""
    packages = table_at(rewrites.documents.load(lock), table)
    new = rewrites.version.semver
    if path_beside(lock, "package.json") in released:
        rewrites.put(lock, ("version",), new)
    for key, package in packages.items():
        source = text_at(package, "resolved") or ""
        is_link = value_at(package, "link") is True
        # With `install-links`, npm copies a folder and notes where it came from.
        folder = source.removeprefix("file:") if is_link or source.startswith("file:") else key
        if old := released.get(path_beside(lock, folder, "package.json")):
            rewrites.put(lock, (table, key, "version"), new)
            if is_link and _is_rejected_by_download(packages, key, old, rewrites.version):
                prefix = shlex.quote(path_beside(lock))
                rewrites.stale_locks[lock] = f"npm install --package-lock-only --prefix {prefix}"


def _is_rejected_by_download(packages: dict[str, Any], link: str, old: Version, new: Version) -> bool:
    """Tell whether a downloaded package uses the linked one, and does not admit its new version."""
    name = link.rpartition("node_modules/")[2]
    for key, package in packages.items():
        if "node_modules/" not in key:
            continue
        for table in ("dependencies", "peerDependencies"):
            required = text_at(package, table, name)
            rejects_new = required and admits(required, old, NPM) and not admits(required, new, NPM)
            # Node takes the nearest copy, which may be another than the link.
            if rejects_new and find_nearest(f"{key}/", f"node_modules/{name}", packages) == link:
                return True
    return False


def _follow_requirement(rewrites: Rewrites, lock: str, table: str, requirement: MovedRequirement) -> None:
    """Rewrite a JSON lock's copy of a requirement."""
    folder = relative_folder(lock, requirement.manifest)
    places: list[Keys] = [(table, "" if folder == "." else folder, requirement.table, requirement.name)]
    # Version 2 of npm's lock says it all again, in the form of version 1.
    name = text_at(rewrites.documents.load(requirement.manifest), "name") or posixpath.basename(folder)
    if text_at(rewrites.documents.load(lock), "dependencies", name, "version") == f"file:{folder}":
        places.append(("dependencies", name, "requires", requirement.name))
    _replace_old_requirement(rewrites, lock, places, requirement)


def _follow_in_pnpm(rewrites: Rewrites, requirement: MovedRequirement) -> None:
    """Rewrite the copy of a requirement in pnpm's lock."""
    # pnpm lists an installed peer as a dependency. Version 5 of its lock has one table of specifiers.
    importer = "importers", relative_folder(requirement.root, requirement.manifest)
    places: list[Keys] = [(*importer, table, requirement.name, "specifier") for table in _INSTALLED_TABLES]
    places.append((*importer, "specifiers", requirement.name))
    _replace_old_requirement(rewrites, path_beside(requirement.root, _PNPM_LOCK), places, requirement)


def _replace_old_requirement(
    rewrites: Rewrites, lock: str, places: list[Keys], requirement: MovedRequirement
) -> None:
    for keys in places:
        if text_at(rewrites.documents.load(lock), *keys) == requirement.old:
            rewrites.put(lock, keys, requirement.new)
