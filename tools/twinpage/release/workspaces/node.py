"""Node: the members of a workspace, and their requirements on each other."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, table_at, text_at, texts_at
from twinpage.release.workspaces.folders import is_listed, path_beside, search_paths
from twinpage.release.workspaces.node_locks import (
    MovedRequirement,
    follow_in_locks,
    has_lock,
    is_downloaded_by_pnpm,
)
from twinpage.release.workspaces.ranges import NPM, YARN, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

MANIFEST = "package.json"

_DEPENDENCY_TABLES = (
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
    "overrides",
)
_PROTOCOL = "workspace:"


class _NodeRequirement(NamedTuple):
    """One entry of a table of dependencies, such as `"core": "workspace:^1.2.0"`."""

    table: str
    key: str
    prefix: str
    """What stands before the range: "", `workspace:`, or `workspace:core@` if the key is an alias."""
    range: str


def find_workspace(documents: Documents, manifest: str) -> str:
    """Find the manifest of a package's workspace. A package in none is its own."""
    for root in search_paths(manifest, MANIFEST):
        if _is_member(documents, manifest, root):
            return root
    return manifest


def list_members(documents: Documents, root: str) -> list[str]:
    """List the packages that a workspace's patterns name, without its root."""
    if not _read_patterns(documents, root):
        return []
    manifests = documents.find_by_name(MANIFEST)
    return [path for path in manifests if path != root and _is_member(documents, path, root)]


def follow_release(rewrites: Rewrites, released: Released) -> None:
    """Move the requirements on the released packages, and then rewrite the locks that repeat them."""
    documents = rewrites.documents
    roots = {manifest: find_workspace(documents, manifest) for manifest in released}
    names = {manifest: text_at(documents.load(manifest), "name") or "" for manifest in released}
    moved: list[MovedRequirement] = []
    for manifest in documents.find_by_name(MANIFEST):
        root = find_workspace(documents, manifest)
        # Packages that are released together are taken to use each other's new versions, even outside a
        # workspace. But where there is a lock, a published version may be the one that is installed.
        uses_all_released = manifest in released and not has_lock(documents, root)
        for sibling, old in released.items():
            is_in_workspace = roots[sibling] == root
            if sibling == manifest or not (uses_all_released or is_in_workspace):
                continue
            # A plain range does not reach the root of a workspace, unless it lists itself as a member.
            is_linked = uses_all_released or sibling != root or _is_member(documents, root, root)
            moved += _follow_requirements(rewrites, root, manifest, names[sibling], old, is_linked=is_linked)
    follow_in_locks(rewrites, released, moved)


def _follow_requirements(
    rewrites: Rewrites, root: str, manifest: str, name: str, old: Version, *, is_linked: bool
) -> list[MovedRequirement]:
    """Move what one manifest requires of the sibling `name`, and return what moved.

    `is_linked` says whether a range without `workspace:` is met by the sibling's folder too.
    """
    documents = rewrites.documents
    moved = []
    for table, key, prefix, old_range in _find_requirements(documents.peek(manifest), name):
        notation = YARN if not prefix and path_beside(root, "yarn.lock") in documents.tree.paths else NPM
        is_local = bool(prefix) or (is_linked and not is_downloaded_by_pnpm(documents, root, manifest, key))
        # A range that the sibling does not meet asks for one of its published versions.
        if not (is_local and admits(old_range, old, notation)):
            continue
        new_range = rewrites.move_range(manifest, name, old_range, old, notation)
        if new_range != old_range:
            rewrites.put(manifest, (table, key), prefix + new_range)
            moved.append(
                MovedRequirement(root, manifest, table, key, old=prefix + old_range, new=prefix + new_range)
            )
    return moved


def _find_requirements(document: dict[str, Any], name: str) -> Iterator[_NodeRequirement]:
    """Yield a manifest's requirements on the package `name`."""
    alias_prefix = f"{_PROTOCOL}{name}@"
    for table in _DEPENDENCY_TABLES:
        for key, text in table_at(document, table).items():
            if not isinstance(text, str):
                continue
            if text.startswith(alias_prefix):
                yield _NodeRequirement(table, key, alias_prefix, text.removeprefix(alias_prefix))
            elif key == name:
                prefix = _PROTOCOL if text.startswith(_PROTOCOL) else ""
                yield _NodeRequirement(table, key, prefix, text.removeprefix(prefix))


def _is_member(documents: Documents, manifest: str, root: str) -> bool:
    patterns = _read_patterns(documents, root)
    included = [pattern for pattern in patterns if not pattern.startswith("!")]
    excluded = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    is_installed = "node_modules" in manifest.split("/")
    return is_listed(manifest, root, included) and not (is_installed or is_listed(manifest, root, excluded))


def _read_patterns(documents: Documents, root: str) -> list[str]:
    """Read the patterns of a workspace's members, from pnpm's file or from either form of `workspaces`."""
    document = documents.peek(root)
    return (
        texts_at(documents.peek(path_beside(root, "pnpm-workspace.yaml")), "packages")
        or texts_at(document, "workspaces")
        or texts_at(document, "workspaces", "packages")
    )
