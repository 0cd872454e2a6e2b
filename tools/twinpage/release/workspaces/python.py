"""Python: the members of a uv workspace, requirements on local packages, and their lock entries."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from packaging.utils import canonicalize_name

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, at, list_at, table_at, text_at, texts_at
from twinpage.release.workspaces.folders import beside, is_listed, upwards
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


def members(documents: Documents, root: str) -> list[str]:
    manifests = documents.named(MANIFEST) if at(documents.load(root), "tool", "uv", "workspace") else []
    return [each for each in manifests if each != root and workspace_of(documents, each) == root]


def follow(rewrites: Rewrites, released: Released) -> None:
    documents = rewrites.documents
    followed = {path: _follow_requirements(rewrites, path, released) for path in documents.named(MANIFEST)}
    for lock in documents.named("uv.lock"):
        _follow_in_uv_lock(rewrites, lock, released, followed)
    for name, command in _HASHED_LOCKS.items():
        for lock in documents.named(name):
            manifests = [beside(lock, MANIFEST)]
            for number, package in enumerate(list_at(documents.peek(lock), "package")):
                is_folder = text_at(package, "source", "type") == "directory"
                if folder := text_at(package, "source", "url") if is_folder else text_at(package, "path"):
                    manifests.append(beside(lock, folder, MANIFEST))
                    if manifests[-1] in released:
                        rewrites.put(lock, ("package", number, "version"), str(rewrites.version.pep440))
            if any(followed.get(manifest) for manifest in manifests):
                rewrites.stale_locks[lock] = shlex.join([*command, beside(lock)])


def _follow_requirements(rewrites: Rewrites, manifest: str, released: Released) -> Released:
    """Move this manifest's requirements. Return the old version of each name whose requirement moved."""
    document = rewrites.documents.peek(manifest)
    siblings = _siblings(rewrites.documents, manifest, released)
    followed: dict[str, Version] = {}
    for keys, name, text, (start, end) in _requirements(document):
        if old := siblings.get(canonicalize_name(name)):
            new = rewrites.moved_range(manifest, name, text[start:end], old, PYTHON)
            if new != text[start:end]:
                rewrites.put(manifest, keys, text[:start] + new + text[end:])
                followed[canonicalize_name(name)] = old
    return followed


def _siblings(documents: Documents, manifest: str, released: Released) -> Released:
    """Map the name of each released package that this manifest takes from the repository to its version."""
    root = workspace_of(documents, manifest)
    local = {*_path_sources(documents, manifest), *_path_sources(documents, root)}
    is_locked = any(beside(root, lock) in documents.tree.paths for lock in LOCKS)
    # Without a lock that takes the published one, packages that are released together need each other.
    takes_all = manifest in released and not is_locked
    siblings: dict[str, Version] = {}
    for other, old in released.items():
        document = documents.peek(other)
        name = text_at(document, "project", "name") or text_at(document, "tool", "poetry", "name")
        if name and (takes_all or other in local or workspace_of(documents, other) == root):
            siblings[canonicalize_name(name)] = old
    return siblings


def _follow_in_uv_lock(
    rewrites: Rewrites, lock: str, released: Released, followed: Mapping[str, Released]
) -> None:
    documents = rewrites.documents
    is_ours = any(lock in upwards(manifest, "uv.lock") for manifest in released)
    document = documents.load(lock) if is_ours else documents.peek(lock)
    for keys, table in _tables_in(document, ()):
        if _manifest_in_lock(lock, table) in released:  # a package, or a reference that needs its version
            rewrites.put(lock, (*keys, "version"), str(rewrites.version.pep440))
        if specifier := text_at(table, "specifier"):
            is_of_package = keys[0] == "package"
            owner = (
                _manifest_in_lock(lock, at(document, *keys[:2])) if is_of_package else beside(lock, MANIFEST)
            )
            name = text_at(table, "name") or ""
            if old := followed.get(owner or "", {}).get(name):
                rewrites.put(
                    lock, (*keys, "specifier"), rewrites.moved_range(lock, name, specifier, old, PYTHON)
                )


def _manifest_in_lock(lock: str, package: Any) -> str | None:
    for kind in ("editable", "virtual", "directory"):
        if folder := text_at(package, "source", kind):
            return beside(lock, folder, MANIFEST)
    return None


def _tables_in(value: Any, keys: Keys) -> Iterator[tuple[Keys, dict[str, Any]]]:
    if isinstance(value, dict):
        yield keys, value
        for key, inner in value.items():
            yield from _tables_in(inner, (*keys, key))
    elif isinstance(value, list):
        for place, inner in enumerate(value):
            yield from _tables_in(inner, (*keys, place))


def workspace_of(documents: Documents, manifest: str) -> str:
    """Find the manifest of a package's workspace. A package in none is its own."""
    for root in upwards(manifest, MANIFEST):
        workspace = table_at(documents.peek(root), "tool", "uv", "workspace")
        is_member = is_listed(manifest, root, texts_at(workspace, "members"))
        if is_member and not is_listed(manifest, root, texts_at(workspace, "exclude")):
            return root
    return manifest


def _path_sources(documents: Documents, manifest: str) -> Iterator[str]:
    """Yield the manifests that this one names by their folder, for uv or Poetry."""
    for keys in (("tool", "uv", "sources"), ("tool", "poetry")):
        for _, table in _tables_in(at(documents.peek(manifest), *keys), ()):
            if folder := text_at(table, "path"):
                yield beside(manifest, folder, MANIFEST)


def _requirements(document: Any) -> Iterator[tuple[Keys, str, str, tuple[int, int]]]:
    """Yield the place, name and text of each requirement that has a range, and where in the text that is."""
    lists: list[Keys] = [("project", "dependencies"), ("build-system", "requires")]
    lists += [("tool", "uv", name) for name in _UV_LISTS]
    for groups in (("project", "optional-dependencies"), ("dependency-groups",)):
        lists += [(*groups, group) for group in table_at(document, *groups)]
    for keys in lists:
        for place, text in enumerate(list_at(document, *keys)):
            if isinstance(text, str) and (found := _REQUIREMENT.match(text)):
                yield (*keys, place), found["name"], text, found.span("range")

    for keys, table in _tables_in(at(document, "tool", "poetry"), ("tool", "poetry")):
        for name, entry in table.items() if keys[-1] in ("dependencies", "dev-dependencies") else ():
            inner = (name,) if isinstance(entry, str) else (name, "version")
            if text := text_at(table, *inner):
                yield (*keys, *inner), name, text, (0, len(text))
