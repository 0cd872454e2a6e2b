"""Keep the lock files of npm, pnpm, Yarn and Bun in step with a release.

A lock repeats parts of each local `package.json`, and a clean install may fail if the two differ. When `core`
goes from 1.0.0 to 2.0.0, two strings change in the `packages` table of `package-lock.json`:

    "packages/core":     {"version": "1.0.0"}                          its version becomes 2.0.0
    "packages/app":      {"dependencies": {"core": "^1.0.0"}}          this requirement becomes ^2.0.0
    "node_modules/core": {"resolved": "packages/core", "link": true}   a *link* to the folder, which stays

Bun's text lock is much the same, and pnpm's repeats only the requirements. Where replacing strings is not
enough, as in Yarn's lock and Bun's binary one, the lock is noted as *stale*, with the command that renews it.
"""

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
            # A lock elsewhere counts too, as its project may link to ours. But it may be a broken fixture,
            # so it is skipped if it cannot be read.
            if lock in own_locks or documents.peek(lock):
                _follow_versions(rewrites, lock, table, released)
                for requirement in requirements:
                    _follow_requirement(rewrites, lock, table, requirement)
    for requirement in requirements:
        _follow_in_pnpm(rewrites, requirement)
    roots = {requirement.root for requirement in requirements}
    _note_stale_yarn_locks(rewrites, released, roots)
    _note_stale_bun_locks(rewrites, roots)


def _note_stale_yarn_locks(rewrites: Rewrites, released: Released, roots: set[str]) -> None:
    """Note each lock that repeats a changed value. `roots` are the workspaces where a requirement moved."""
    documents = rewrites.documents
    for manifest in released:
        name = text_at(documents.load(manifest), "name")
        for lock in search_paths(manifest, "yarn.lock"):
            text = documents.read_text(lock)
            is_modern = "\n__metadata:" in text  # The lock of Yarn 1 says nothing of a workspace.
            repeats_version = f'"{name}@file:' in text  # The package is installed as a copy of its folder.
            repeats_requirement = is_modern and path_beside(lock, "package.json") in roots
            if repeats_version or repeats_requirement:
                command = ["yarn", "--cwd", path_beside(lock), "install"]
                if is_modern:
                    command += ["--mode", "update-lockfile"]
                rewrites.stale_locks[lock] = shlex.join(command)


def _note_stale_bun_locks(rewrites: Rewrites, roots: set[str]) -> None:
    """Note the binary lock of each workspace where a requirement moved."""
    for root in sorted(roots):
        lock = path_beside(root, "bun.lockb")
        if lock in rewrites.documents.tree.paths:
            rewrites.stale_locks[lock] = shlex.join(["bun", "install", "--cwd", path_beside(root)])


def _follow_versions(rewrites: Rewrites, lock: str, table: str, released: Released) -> None:
    """Rewrite the versions that a JSON lock gives the released packages."""
    packages = table_at(rewrites.documents.load(lock), table)
    new = rewrites.version.semver
    if path_beside(lock, "package.json") in released:
        rewrites.put(lock, ("version",), new)
    for key, package in packages.items():
        old = released.get(path_beside(lock, _find_folder(key, package), "package.json"))
        if not old:
            continue
        rewrites.put(lock, (table, key, "version"), new)
        if _is_link(package) and _is_rejected_by_download(packages, key, old, rewrites.version):
            prefix = shlex.quote(path_beside(lock))
            rewrites.stale_locks[lock] = f"npm install --package-lock-only --prefix {prefix}"


def _find_folder(key: str, package: Any) -> str:
    """Return the folder that an entry of a JSON lock stands for, relative to the lock."""
    source = text_at(package, "resolved") or ""
    is_copy = source.startswith("file:")  # With `install-links`, npm copies a folder and does not link it.
    return source.removeprefix("file:") if is_copy or _is_link(package) else key


def _is_link(package: Any) -> bool:
    return value_at(package, "link") is True


def _is_rejected_by_download(packages: dict[str, Any], link: str, old: Version, new: Version) -> bool:
    """Tell whether a downloaded package uses the linked one, and does not admit its new version.

    A plugin from the registry that requires `core@^1` can share our `core` only until that becomes 2.0.0.
    Then npm has to download an older one for it, which no edit of the lock's text can do.
    """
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
