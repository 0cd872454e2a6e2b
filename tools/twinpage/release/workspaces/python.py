"""Python: the members of a uv workspace, requirements on local packages, and their lock entries."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, list_at, table_at, text_at, texts_at, value_at
from twinpage.release.workspaces.folders import is_listed, path_beside, search_paths
from twinpage.release.workspaces.ranges import PYTHON
from twinpage.release.workspaces.rewrites import Released, Rewrites
from twinpage.runtime.regex import lazy_regex

MANIFEST = "pyproject.toml"

_REQUIREMENT = lazy_regex(
    r"""
    \s*(?P<name>[A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?  # core[fast]
    (?P<range>[(<>=!~][^;]*)                              # >=1.2,<2 before any "; marker"
    """,
    re.VERBOSE,
)
_UV_LISTS = (
    "dev-dependencies",
    "constraint-dependencies",
    "override-dependencies",
    "build-constraint-dependencies",
)
_HASHED_LOCKS = {
    "poetry.lock": ("poetry", "lock", "--directory"),
    "pdm.lock": ("pdm", "lock", "--update-reuse", "--project"),
}
"""These hold a hash of the requirements. Each command ends where the project's folder goes."""

LOCKS = ("uv.lock", *_HASHED_LOCKS)

_VersionsByName = dict[str, Version]
"""The old versions of some packages, by their canonical names."""


class _PythonRequirement(NamedTuple):
    """A string of a manifest that requires a range of versions of a package."""

    keys: Keys
    name: str
    text: str
    range_span: tuple[int, int]
    """Where in the text the range stands."""


def find_workspace(documents: Documents, manifest: str) -> str:
    """Find the manifest of a package's workspace. A package in none is its own."""
    for root in search_paths(manifest, MANIFEST):
        workspace = table_at(documents.peek(root), "tool", "uv", "workspace")
        is_member = is_listed(manifest, root, texts_at(workspace, "members"))
        if is_member and not is_listed(manifest, root, texts_at(workspace, "exclude")):
            return root
    return manifest


def list_members(documents: Documents, root: str) -> list[str]:
    """List the packages of a uv workspace, without its root."""
    if not value_at(documents.load(root), "tool", "uv", "workspace"):
        return []
    manifests = documents.find_by_name(MANIFEST)
    return [path for path in manifests if path != root and find_workspace(documents, path) == root]


def follow_release(rewrites: Rewrites, released: Released) -> None:
    """Move the requirements on the released packages, and then rewrite the locks that repeat them."""
    documents = rewrites.documents
    moved_by_manifest = {}
    for manifest in documents.find_by_name(MANIFEST):
        moved_by_manifest[manifest] = _follow_requirements(rewrites, manifest, released)
    for lock in documents.find_by_name("uv.lock"):
        _follow_in_uv_lock(rewrites, lock, released, moved_by_manifest)
    for name, command in _HASHED_LOCKS.items():
        for lock in documents.find_by_name(name):
            manifests = _follow_in_hashed_lock(rewrites, lock, released)
            if any(moved_by_manifest.get(manifest) for manifest in manifests):
                rewrites.stale_locks[lock] = shlex.join([*command, path_beside(lock)])


def _follow_requirements(rewrites: Rewrites, manifest: str, released: Released) -> _VersionsByName:
    """Move this manifest's requirements. Return the old version of each package whose requirement moved."""
    siblings = _find_siblings(rewrites.documents, manifest, released)
    moved: _VersionsByName = {}
    for keys, name, text, (start, end) in _find_requirements(rewrites.documents.peek(manifest)):
        if old := siblings.get(canonicalize_name(name)):
            new_range = rewrites.move_range(manifest, name, text[start:end], old, PYTHON)
            if new_range != text[start:end]:
                rewrites.put(manifest, keys, text[:start] + new_range + text[end:])
                moved[canonicalize_name(name)] = old
    return moved


def _find_siblings(documents: Documents, manifest: str, released: Released) -> _VersionsByName:
    """Find the released packages that this manifest takes from the repository, and not from an index."""
    root = find_workspace(documents, manifest)
    named_by_path = {*_find_path_sources(documents, manifest), *_find_path_sources(documents, root)}
    is_locked = any(path_beside(root, lock) in documents.tree.paths for lock in LOCKS)
    # Packages that are released together are taken to use each other's new versions, even outside a
    # workspace. But where there is a lock, a published version may be the one that is installed.
    uses_all_released = manifest in released and not is_locked
    siblings: _VersionsByName = {}
    for sibling, old in released.items():
        document = documents.peek(sibling)
        name = text_at(document, "project", "name") or text_at(document, "tool", "poetry", "name")
        is_local = uses_all_released or sibling in named_by_path or find_workspace(documents, sibling) == root
        if name and is_local:
            siblings[canonicalize_name(name)] = old
    return siblings


def _follow_in_hashed_lock(rewrites: Rewrites, lock: str, released: Released) -> list[str]:
    """Rewrite the versions in a lock of Poetry or PDM, and return the local manifests that it covers."""
    manifests = [path_beside(lock, MANIFEST)]
    for index, package in enumerate(list_at(rewrites.documents.peek(lock), "package")):
        if text_at(package, "source", "type") == "directory":  # Poetry
            folder = text_at(package, "source", "url")
        else:  # PDM
            folder = text_at(package, "path")
        if not folder:
            continue
        manifest = path_beside(lock, folder, MANIFEST)
        manifests.append(manifest)
        if manifest in released:
            rewrites.put(lock, ("package", index, "version"), str(rewrites.version.pep440))
    return manifests


def _follow_in_uv_lock(
    rewrites: Rewrites, lock: str, released: Released, moved_by_manifest: Mapping[str, _VersionsByName]
) -> None:
    """Rewrite the versions in uv's lock, and its copies of the requirements that moved."""
    documents = rewrites.documents
    is_ours = any(lock in search_paths(manifest, "uv.lock") for manifest in released)
    document = documents.load(lock) if is_ours else documents.peek(lock)
    for keys, table in _walk_tables(document, ()):
        if _find_locked_manifest(lock, table) in released:  # a package, or a reference that needs its version
            rewrites.put(lock, (*keys, "version"), str(rewrites.version.pep440))
        specifier = text_at(table, "specifier")
        if not specifier:
            continue
        if keys[0] == "package":
            package = value_at(document, *keys[:2])
            required_by = _find_locked_manifest(lock, package) or ""
        else:  # the constraints and overrides of the workspace
            required_by = path_beside(lock, MANIFEST)
        name = text_at(table, "name") or ""
        if old := moved_by_manifest.get(required_by, {}).get(name):
            rewrites.put(lock, (*keys, "specifier"), rewrites.move_range(lock, name, specifier, old, PYTHON))


def _find_locked_manifest(lock: str, package: Any) -> str | None:
    """Return the manifest of a package in uv's lock, or None if it is not in the repository."""
    for kind in ("editable", "virtual", "directory"):
        if folder := text_at(package, "source", kind):
            return path_beside(lock, folder, MANIFEST)
    return None


def _walk_tables(value: Any, keys: Keys) -> Iterator[tuple[Keys, dict[str, Any]]]:
    """Yield every table in the value that stands at `keys`, at any depth, with its own keys."""
    if isinstance(value, dict):
        yield keys, value
        for key, inner in value.items():
            yield from _walk_tables(inner, (*keys, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _walk_tables(inner, (*keys, index))


def _find_path_sources(documents: Documents, manifest: str) -> Iterator[str]:
    """Yield the manifests that this one names by their folder, for uv or Poetry."""
    for keys in (("tool", "uv", "sources"), ("tool", "poetry")):
        for _, table in _walk_tables(value_at(documents.peek(manifest), *keys), keys):
            if folder := text_at(table, "path"):
                yield path_beside(manifest, folder, MANIFEST)


def _find_requirements(document: Any) -> Iterator[_PythonRequirement]:
    """Yield each requirement that has a range: in the standard lists, in uv's, and in Poetry's tables."""
    lists: list[Keys] = [("project", "dependencies"), ("build-system", "requires")]
    lists += [("tool", "uv", name) for name in _UV_LISTS]
    for groups in (("project", "optional-dependencies"), ("dependency-groups",)):
        lists += [(*groups, group) for group in table_at(document, *groups)]
    for keys in lists:
        for index, text in enumerate(list_at(document, *keys)):
            if isinstance(text, str) and (match := _REQUIREMENT.match(text)):
                yield _PythonRequirement((*keys, index), match["name"], text, match.span("range"))
    yield from _find_poetry_requirements(document)


def _find_poetry_requirements(document: Any) -> Iterator[_PythonRequirement]:
    for keys, table in _walk_tables(value_at(document, "tool", "poetry"), ("tool", "poetry")):
        if keys[-1] not in ("dependencies", "dev-dependencies"):
            continue
        for name, entry in table.items():
            range_keys = (name,) if isinstance(entry, str) else (name, "version")
            if text := text_at(table, *range_keys):
                yield _PythonRequirement((*keys, *range_keys), name, text, (0, len(text)))
