"""Cargo: the crates of a workspace, and their requirements on each other.

A crate is known by the path of its Cargo.toml. It can use another crate of the repository in three ways:

    core = { path = "../core", version = "1.2" }    directly
    core.workspace = true                           through the root's `[workspace.dependencies]`
    core = "1.2"                                    if the root's `[patch]` gives `core` a path

A release moves the range wherever it is written. `cargo_lock` then does the same for the locks.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from twinpage.release.documents import Documents, Keys, table_at, text_at, texts_at, value_at
from twinpage.release.workspaces.cargo_lock import follow_in_lock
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
    """Where it stands, such as `("dependencies", "core")`."""
    name: str
    """The crate's real name, where the entry's key renames it."""
    entry: Any
    """A range, or a table that may have `version` and `path`."""

    @property
    def path(self) -> str | None:
        """The folder of a local crate, relative to the manifest."""
        return text_at(self.entry, "path")

    @property
    def range_keys(self) -> Keys:
        """Where its range stands, if it has one."""
        return self.keys if isinstance(self.entry, str) else (*self.keys, "version")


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


def list_inheriting_crates(documents: Documents, root: str) -> list[str]:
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
        workspace_crates = crates_by_root.get(path_beside(lock, MANIFEST), [])
        locked_crates = _add_path_dependencies(documents, workspace_crates)
        for crate in sorted(locked_crates & released.keys()):
            if name := text_at(documents.load(crate), "package", "name"):
                follow_in_lock(rewrites, lock, name, released[crate])


def _follow_requirements(rewrites: Rewrites, manifest: str, root: str, released: Released) -> None:
    """Move the ranges that one manifest requires of the released crates."""
    document = rewrites.documents.peek(manifest)
    patches = _find_patches(rewrites.documents, root)
    for dependency in _find_dependencies(document):
        is_patched = dependency.path is None
        if dependency.path is None:
            crate = patches.get(dependency.name)
        else:
            crate = path_beside(manifest, dependency.path, MANIFEST)
        old_range = text_at(document, *dependency.range_keys)
        if crate is None or crate not in released or old_range is None:
            continue
        if is_patched and not admits(old_range, released[crate], CARGO):
            continue  # Cargo ignores a patch that does not meet the range, and takes a published version.
        new_range = rewrites.move_range(manifest, dependency.name, old_range, released[crate], CARGO)
        rewrites.put(manifest, dependency.range_keys, new_range)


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
    for dependency in _find_dependencies(documents.peek(root)):
        if dependency.keys[0] == "patch" and dependency.path is not None:
            patches[dependency.name] = path_beside(root, dependency.path, MANIFEST)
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
