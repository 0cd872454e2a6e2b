"""The lock files of npm, pnpm, Yarn and Bun: the versions and requirements that they repeat."""

import posixpath
import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, at, table_at, text_at
from twinpage.release.workspaces.folders import beside, folder_from, upwards
from twinpage.release.workspaces.ranges import NPM, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

_PNPM = "pnpm-lock.yaml"
_PACKAGES = {"package-lock.json": "packages", "npm-shrinkwrap.json": "packages", "bun.lock": "workspaces"}
"""The table that repeats each local package's manifest, under its folder."""
_INSTALLED = ("dependencies", "devDependencies", "optionalDependencies")

LOCKS = (*_PACKAGES, _PNPM, "yarn.lock", "bun.lockb")


class MovedRequirement(NamedTuple):
    root: str
    """The manifest of the workspace."""
    manifest: str
    table: str
    name: str
    old: str
    new: str


def has_lock(documents: Documents, root: str) -> bool:
    return any(beside(root, lock) in documents.tree.paths for lock in LOCKS)


def pnpm_downloads(documents: Documents, root: str, manifest: str, name: str) -> bool:
    """Whether pnpm takes this dependency from the registry, as it does unless told to link siblings."""
    importer = table_at(documents.load(beside(root, _PNPM)), "importers", folder_from(root, manifest))
    for table in _INSTALLED:
        if version := text_at(importer, table, name, "version") or text_at(importer, table, name):
            return not version.startswith(("link:", "file:"))
    return False


def follow_in_locks(rewrites: Rewrites, released: Released, requirements: Sequence[MovedRequirement]) -> None:
    documents = rewrites.documents
    for name, table in _PACKAGES.items():
        own = {lock for manifest in released for lock in upwards(manifest, name)}
        for lock in documents.named(name):
            # Another project may link to ours, or be a broken fixture.
            if lock in own or documents.peek(lock):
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
        for lock in upwards(manifest, "yarn.lock"):
            text = documents.text(lock)
            is_modern = "\n__metadata:" in text  # The lock of Yarn 1 says nothing of a workspace.
            is_copied = f'"{name}@file:' in text
            if is_copied or (is_modern and beside(lock, "package.json") in roots):
                command = ["yarn", "--cwd", beside(lock), "install"]
                rewrites.stale_locks[lock] = shlex.join(command + ["--mode", "update-lockfile"] * is_modern)
    for root in sorted(roots):
        if (lock := beside(root, "bun.lockb")) in documents.tree.paths:
            rewrites.stale_locks[lock] = shlex.join(["bun", "install", "--cwd", beside(root)])


def _follow_versions(rewrites: Rewrites, lock: str, table: str, released: Released) -> None:
    packages, new = table_at(rewrites.documents.load(lock), table), rewrites.version.semver
    if beside(lock, "package.json") in released:
        rewrites.put(lock, ("version",), new)
    for key, package in packages.items():
        source = text_at(package, "resolved") or ""
        is_link = at(package, "link") is True
        # With `install-links`, npm copies a folder and notes where it came from.
        folder = source.removeprefix("file:") if is_link or source.startswith("file:") else key
        if old := released.get(beside(lock, folder, "package.json")):
            rewrites.put(lock, (table, key, "version"), new)
            if is_link and _shuts_out(packages, key, old, rewrites.version):
                prefix = shlex.quote(beside(lock))
                rewrites.stale_locks[lock] = f"npm install --package-lock-only --prefix {prefix}"


def _shuts_out(packages: dict[str, Any], link: str, old: Version, new: Version) -> bool:
    """Whether a downloaded package uses the linked one, and does not admit its new version."""
    name = link.rpartition("node_modules/")[2]
    for key, package in packages.items():
        for table in ("dependencies", "peerDependencies") if "node_modules/" in key else ():
            required = text_at(package, table, name)
            if required and admits(required, old, NPM) and not admits(required, new, NPM):
                nearest = next(
                    filter(packages.__contains__, upwards(f"{key}/", f"node_modules/{name}")), None
                )
                if nearest == link:
                    return True
    return False


def _follow_requirement(rewrites: Rewrites, lock: str, table: str, requirement: MovedRequirement) -> None:
    folder = folder_from(lock, requirement.manifest)
    places: list[Keys] = [(table, "" if folder == "." else folder, requirement.table, requirement.name)]
    # Version 2 of npm's lock says it all again, in the form of version 1.
    name = text_at(rewrites.documents.load(requirement.manifest), "name") or posixpath.basename(folder)
    if text_at(rewrites.documents.load(lock), "dependencies", name, "version") == f"file:{folder}":
        places.append(("dependencies", name, "requires", requirement.name))
    _put_where_old(rewrites, lock, places, requirement)


def _follow_in_pnpm(rewrites: Rewrites, requirement: MovedRequirement) -> None:
    """pnpm lists an installed peer as a dependency. Version 5 of its lock has one table of specifiers."""
    importer = "importers", folder_from(requirement.root, requirement.manifest)
    places: list[Keys] = [(*importer, table, requirement.name, "specifier") for table in _INSTALLED]
    places.append((*importer, "specifiers", requirement.name))
    _put_where_old(rewrites, beside(requirement.root, _PNPM), places, requirement)


def _put_where_old(rewrites: Rewrites, lock: str, places: list[Keys], requirement: MovedRequirement) -> None:
    for keys in places:
        if text_at(rewrites.documents.load(lock), *keys) == requirement.old:
            rewrites.put(lock, keys, requirement.new)
