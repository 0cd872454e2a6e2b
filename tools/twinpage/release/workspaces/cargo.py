"""Cargo: the crates that share a version, their requirements on each other, and Cargo.lock."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, list_at, table_at, text_at, texts_at, value_at
from twinpage.release.workspaces.folders import is_listed, path_beside, search_paths
from twinpage.release.workspaces.ranges import CARGO, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

MANIFEST = "Cargo.toml"
OWN_VERSION = ("package", "version")
SHARED_VERSION = ("workspace", "package", "version")

_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)


class _Dependency(NamedTuple):
    """One entry of a table of dependencies or patches."""

    keys: Keys
    name: str
    """The crate's real name, where the entry's key renames it."""
    entry: Any
    """A range, or a table that may have `version` and `path`."""


def find_workspace(documents: Documents, manifest: str) -> str:
    """Find the manifest of a crate's workspace. A crate in none is its own."""
    if named := text_at(documents.peek(manifest), "package", "workspace"):
        return path_beside(manifest, named, MANIFEST)
    for root in search_paths(manifest, MANIFEST):
        if "workspace" in documents.peek(root) and not _is_excluded(documents, manifest, root):
            return root
    return manifest


def inherits_version(documents: Documents, manifest: str) -> bool:
    """Tell whether a crate says `version.workspace = true`."""
    return value_at(documents.peek(manifest), *OWN_VERSION, "workspace") is True


def find_heirs(documents: Documents, root: str) -> list[str]:
    """List the crates that take their version from this workspace."""
    return [crate for crate in _list_crates(documents, root) if inherits_version(documents, crate)]


def list_members(documents: Documents, root: str) -> list[str]:
    """List the crates that a workspace names, and those inside it that they depend on."""
    if "workspace" not in documents.load(root):
        return []
    crates = _list_crates(documents, root)
    patterns = texts_at(documents.load(root), "workspace", "members")
    listed = [crate for crate in crates if is_listed(crate, root, patterns)]
    reached = _add_path_dependencies(documents, [root, *listed])
    return [crate for crate in crates if crate in reached and crate != root]


def follow_release(rewrites: Rewrites, released: Released) -> None:
    """Rewrite every manifest and lock, also of crates outside the workspace, such as fuzz targets."""
    documents = rewrites.documents
    crates_by_root: dict[str, list[str]] = {}
    for manifest in documents.find_by_name(MANIFEST):
        root = find_workspace(documents, manifest)
        crates_by_root.setdefault(root, []).append(manifest)
        _follow_requirements(rewrites, manifest, root, released)
    for lock in documents.find_by_name("Cargo.lock"):
        locked_crates = _add_path_dependencies(documents, crates_by_root.get(path_beside(lock, MANIFEST), []))
        for crate in sorted(locked_crates & released.keys()):
            if name := text_at(documents.load(crate), "package", "name"):
                _follow_in_lock(rewrites, lock, name, released[crate])


def _follow_requirements(rewrites: Rewrites, manifest: str, root: str, released: Released) -> None:
    document = rewrites.documents.peek(manifest)
    patches = _find_patches(rewrites.documents, root)
    for keys, name, entry in _find_dependencies(document):
        path = text_at(entry, "path")
        crate = patches.get(name) if path is None else path_beside(manifest, path, MANIFEST)
        range_keys = keys if isinstance(entry, str) else (*keys, "version")
        required = text_at(document, *range_keys)
        if crate is None or crate not in released or required is None:
            continue
        # A patch stands in only for the requirements that it meets. Others ask for a published version.
        if path is not None or admits(required, released[crate], CARGO):
            moved = rewrites.move_range(manifest, name, required, released[crate], CARGO)
            rewrites.put(manifest, range_keys, moved)


def _follow_in_lock(rewrites: Rewrites, lock: str, name: str, old: Version) -> None:
    """Rewrite a crate's own entry in a lock, and the references to it in the other entries."""
    packages = list_at(rewrites.documents.load(lock), "package")
    own_index = _find_local_entry(packages, name, old)
    if own_index is None:
        return
    locked = text_at(packages[own_index], "version")
    new = rewrites.version.semver
    rewrites.put(lock, ("package", own_index, "version"), new)

    new_references = _map_references(packages, name, locked, new)
    for index, package in enumerate(packages):
        for position, reference in enumerate(texts_at(package, "dependencies")):
            keys = ("package", index, "dependencies", position)
            rewrites.put(lock, keys, new_references.get(reference, reference))
            # A published crate uses ours through a patch, and the lock does not say what it requires.
            is_ours = reference in (name, f"{name} {locked}")
            if is_ours and "source" in package and not admits(old.semver, rewrites.version, CARGO):
                command = ["cargo", "update", "--workspace", "--manifest-path", path_beside(lock, MANIFEST)]
                rewrites.stale_locks[lock] = shlex.join(command)


def _find_local_entry(packages: list[Any], name: str, old: Version) -> int | None:
    """Return the index of the lock's entry for a crate of this repository, which has no `source`."""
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
            if package.get("version") == old:
                references[full] = short
            elif package.get("version") == new:
                references[short] = full
    return references


def _list_crates(documents: Documents, root: str) -> list[str]:
    """List the crates whose workspace is `root`, whether or not it names them."""
    manifests = documents.find_by_name(MANIFEST)
    return [crate for crate in manifests if find_workspace(documents, crate) == root]


def _is_excluded(documents: Documents, manifest: str, root: str) -> bool:
    """Tell whether a workspace excludes a crate. Cargo reads no wildcards here, and `members` wins."""
    folder = f"{path_beside(manifest)}/"

    def is_under(key: str) -> bool:
        listed = texts_at(documents.peek(root), "workspace", key)
        return any(folder.startswith(f"{path_beside(root, path)}/") for path in listed)

    return manifest != root and is_under("exclude") and not is_under("members")


def _add_path_dependencies(documents: Documents, crates: Iterable[str]) -> set[str]:
    """Return these crates and all that they depend on by path, directly or not."""
    reached = set()
    waiting = list(crates)
    while waiting:
        crate = waiting.pop()
        if crate not in reached:
            reached.add(crate)
            waiting += _find_path_dependencies(documents, crate)
    return reached


def _find_path_dependencies(documents: Documents, crate: str) -> Iterator[str]:
    root = find_workspace(documents, crate)
    shared = table_at(documents.peek(root), "workspace", "dependencies")
    for keys, _, entry in _find_dependencies(documents.peek(crate)):
        declared_in = crate
        if value_at(entry, "workspace"):  # `core.workspace = true` takes the root's entry
            declared_in = root
            entry = shared.get(str(keys[-1]))
        path = text_at(entry, "path")
        if path is not None:
            yield path_beside(declared_in, path, MANIFEST)


def _find_patches(documents: Documents, root: str) -> Mapping[str, str]:
    """Map each name that the workspace patches with a local crate to that crate's manifest."""
    patches = {}
    for keys, name, entry in _find_dependencies(documents.peek(root)):
        path = text_at(entry, "path")
        if keys[0] == "patch" and path is not None:
            patches[name] = path_beside(root, path, MANIFEST)
    return patches


def _find_dependencies(document: Any) -> Iterator[_Dependency]:
    """Yield the dependencies of the package, its workspace and each target, and then the patches."""
    sections: list[Keys] = [(), ("workspace",)]
    sections += [("target", target) for target in table_at(document, "target")]
    tables: list[Keys] = []
    for section in sections:
        tables += [(*section, table) for table in _DEPENDENCY_TABLES]
    tables += [("patch", registry) for registry in table_at(document, "patch")]
    for table in tables:
        for key, entry in table_at(document, *table).items():
            yield _Dependency((*table, key), text_at(entry, "package") or key, entry)
