"""Node: the members of a workspace, and their requirements on each other."""

from collections.abc import Iterator
from typing import Any

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, table_at, text_at, texts_at
from twinpage.release.workspaces.folders import beside, is_listed, upwards
from twinpage.release.workspaces.node_locks import MovedRequirement, follow_in_locks, has_lock, pnpm_downloads
from twinpage.release.workspaces.ranges import NPM, YARN, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

MANIFEST = "package.json"

_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "overrides")
_PROTOCOL = "workspace:"


def members(documents: Documents, root: str) -> list[str]:
    manifests = documents.named(MANIFEST) if _patterns(documents, root) else []
    return [each for each in manifests if each != root and _is_member(documents, each, root)]


def follow(rewrites: Rewrites, released: Released) -> None:
    documents = rewrites.documents
    roots = {manifest: workspace_of(documents, manifest) for manifest in released}
    names = {manifest: text_at(documents.load(manifest), "name") or "" for manifest in released}
    requirements: list[MovedRequirement] = []
    for manifest in documents.named(MANIFEST):
        root = workspace_of(documents, manifest)
        # Without a lock that takes the published one, packages that are released together need each other.
        takes_all = manifest in released and not has_lock(documents, root)
        for sibling, old in released.items():
            is_in_workspace = roots[sibling] == root
            if sibling != manifest and (takes_all or is_in_workspace):
                # A plain range does not reach the root of a workspace, unless it lists itself as a member.
                is_linked = takes_all or sibling != root or _is_member(documents, root, root)
                requirements += _follow_requirements(rewrites, root, manifest, names[sibling], old, is_linked)
    follow_in_locks(rewrites, released, requirements)


def _follow_requirements(
    rewrites: Rewrites, root: str, manifest: str, name: str, old: Version, is_linked: bool
) -> Iterator[MovedRequirement]:
    """Move what one manifest requires of the sibling `name`."""
    documents = rewrites.documents
    for table, key, lead, required in _requirements_on(documents.peek(manifest), name):
        notation = YARN if not lead and beside(root, "yarn.lock") in documents.tree.paths else NPM
        is_local = bool(lead) or (is_linked and not pnpm_downloads(documents, root, manifest, key))
        # A range that the sibling does not meet asks for one of its published versions.
        if is_local and admits(required, old, notation):
            new = rewrites.moved_range(manifest, name, required, old, notation)
            if new != required:
                rewrites.put(manifest, (table, key), lead + new)
                yield MovedRequirement(root, manifest, table, key, lead + required, lead + new)


def _requirements_on(document: dict[str, Any], name: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield the table, the key, any `workspace:` before the range, and the range."""
    for table in _TABLES:
        for key, text in table_at(document, table).items():
            if not isinstance(text, str):
                continue
            if text.startswith(renamed := f"{_PROTOCOL}{name}@"):
                yield table, key, renamed, text.removeprefix(renamed)
            elif key == name:
                lead = _PROTOCOL if text.startswith(_PROTOCOL) else ""
                yield table, key, lead, text.removeprefix(lead)


def workspace_of(documents: Documents, manifest: str) -> str:
    """Find the manifest of a package's workspace. A package in none is its own."""
    return next(
        (root for root in upwards(manifest, MANIFEST) if _is_member(documents, manifest, root)), manifest
    )


def _is_member(documents: Documents, manifest: str, root: str) -> bool:
    patterns = _patterns(documents, root)
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    unwanted = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    is_installed = "node_modules" in manifest.split("/")
    return is_listed(manifest, root, wanted) and not (is_installed or is_listed(manifest, root, unwanted))


def _patterns(documents: Documents, root: str) -> list[str]:
    document = documents.peek(root)
    return (
        texts_at(documents.peek(beside(root, "pnpm-workspace.yaml")), "packages")
        or texts_at(document, "workspaces")
        or texts_at(document, "workspaces", "packages")
    )
