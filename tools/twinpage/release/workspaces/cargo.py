"""Cargo: the crates that share a version, their requirements on each other, and Cargo.lock."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from twinpage.changelog.versions import Version
from twinpage.release.documents import Documents, Keys, at, list_at, table_at, text_at, texts_at
from twinpage.release.workspaces.folders import beside, is_listed, upwards
from twinpage.release.workspaces.ranges import CARGO, admits
from twinpage.release.workspaces.rewrites import Released, Rewrites

MANIFEST = "Cargo.toml"
OWN_VERSION = ("package", "version")
SHARED_VERSION = ("workspace", "package", "version")

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def workspace_of(documents: Documents, manifest: str) -> str:
    """Find the manifest of a crate's workspace. A crate in none is its own."""
    if named := text_at(documents.peek(manifest), "package", "workspace"):
        return beside(manifest, named, MANIFEST)
    for root in upwards(manifest, MANIFEST):
        if "workspace" in documents.peek(root) and not _is_excluded(documents, manifest, root):
            return root
    return manifest


def inherits_version(documents: Documents, manifest: str) -> bool:
    return at(documents.peek(manifest), *OWN_VERSION, "workspace") is True


def heirs(documents: Documents, root: str) -> list[str]:
    """List the crates that take their version from this workspace."""
    return [crate for crate in _crates_of(documents, root) if inherits_version(documents, crate)]


def members(documents: Documents, root: str) -> list[str]:
    """List the crates that a workspace names, and those inside it that they depend on."""
    if "workspace" not in documents.load(root):
        return []
    own = _crates_of(documents, root)
    patterns = texts_at(documents.load(root), "workspace", "members")
    reached = _reached(documents, [root, *(crate for crate in own if is_listed(crate, root, patterns))])
    return [crate for crate in own if crate in reached and crate != root]


def follow(rewrites: Rewrites, released: Released) -> None:
    """Crates outside the workspace, such as examples and fuzz targets, follow too."""
    documents = rewrites.documents
    workspaces: dict[str, list[str]] = {}
    for manifest in documents.named(MANIFEST):
        root = workspace_of(documents, manifest)
        workspaces.setdefault(root, []).append(manifest)
        _follow_requirements(rewrites, manifest, root, released)
    for lock in documents.named("Cargo.lock"):
        crates = _reached(documents, workspaces.get(beside(lock, MANIFEST), []))
        for crate in sorted(crates & released.keys()):
            if name := text_at(documents.load(crate), "package", "name"):
                _follow_in_lock(rewrites, lock, name, released[crate])


def _follow_requirements(rewrites: Rewrites, manifest: str, root: str, released: Released) -> None:
    documents = rewrites.documents
    patches = _patches(documents, root)
    for keys, name, entry in _dependencies(documents.peek(manifest)):
        path = text_at(entry, "path")
        crate = patches.get(name) if path is None else beside(manifest, path, MANIFEST)
        place = keys if isinstance(entry, str) else (*keys, "version")
        required = text_at(documents.peek(manifest), *place)
        if crate is None or crate not in released or required is None:
            continue
        # A patch stands in only for the requirements that it meets. Others ask for a published version.
        if path is not None or admits(required, released[crate], CARGO):
            rewrites.put(
                manifest, place, rewrites.moved_range(manifest, name, required, released[crate], CARGO)
            )


def _follow_in_lock(rewrites: Rewrites, lock: str, name: str, old: Version) -> None:
    """A lock refers to a crate by name, and adds the version and the source where that is ambiguous."""
    packages, new = list_at(rewrites.documents.load(lock), "package"), rewrites.version.semver
    namesakes = {number: entry for number, entry in enumerate(packages) if text_at(entry, "name") == name}
    local = [number for number, entry in namesakes.items() if "source" not in entry]
    if len(local) > 1:
        local = [
            number for number in local if Version.parse(text_at(packages[number], "version") or "") == old
        ]
    if not local:
        return
    locked = text_at(packages[local[0]], "version")
    rewrites.put(lock, ("package", local[0], "version"), new)
    references = _new_references(name, locked, new, namesakes.values())
    for number, package in enumerate(packages):
        for place, reference in enumerate(texts_at(package, "dependencies")):
            rewrites.put(
                lock, ("package", number, "dependencies", place), references.get(reference, reference)
            )
            # A published crate uses ours through a patch, and the lock does not say what it requires.
            is_ours = reference in (name, f"{name} {locked}")
            if is_ours and "source" in package and not admits(old.semver, rewrites.version, CARGO):
                command = ["cargo", "update", "--workspace", "--manifest-path", beside(lock, MANIFEST)]
                rewrites.stale_locks[lock] = shlex.join(command)


def _new_references(name: str, old: str | None, new: str, namesakes: Iterable[Any]) -> dict[str, str]:
    references = {f"{name} {old}": f"{name} {new}"}
    for entry in namesakes:
        if "source" in entry and old != new:
            short = f"{name} {entry.get('version')}"
            full = f"{short} ({str(entry['source']).partition('#')[0]})"
            if entry.get("version") == old:
                references[full] = short
            elif entry.get("version") == new:
                references[short] = full
    return references


def _crates_of(documents: Documents, root: str) -> list[str]:
    return [crate for crate in documents.named(MANIFEST) if workspace_of(documents, crate) == root]


def _is_excluded(documents: Documents, manifest: str, root: str) -> bool:
    """Cargo takes these as plain folders, and one that `members` spells out wins."""
    folder = f"{beside(manifest)}/"

    def is_under(key: str) -> bool:
        listed = texts_at(documents.peek(root), "workspace", key)
        return any(folder.startswith(f"{beside(root, each)}/") for each in listed)

    return manifest != root and is_under("exclude") and not is_under("members")


def _reached(documents: Documents, crates: Iterable[str]) -> set[str]:
    """Collect these crates and all that they depend on by path."""
    reached, waiting = set(), list(crates)
    while waiting:
        if (crate := waiting.pop()) not in reached:
            reached.add(crate)
            shared = table_at(
                documents.peek(root := workspace_of(documents, crate)), "workspace", "dependencies"
            )
            for keys, _, entry in _dependencies(documents.peek(crate)):
                owner, source = (
                    (root, shared.get(str(keys[-1]))) if at(entry, "workspace") else (crate, entry)
                )
                if (path := text_at(source, "path")) is not None:
                    waiting.append(beside(owner, path, MANIFEST))
    return reached


def _patches(documents: Documents, root: str) -> Mapping[str, str]:
    """Map each name that the workspace patches with a local crate to that crate's manifest."""
    patches = {}
    for keys, name, entry in _dependencies(documents.peek(root)):
        if keys[0] == "patch" and (path := text_at(entry, "path")) is not None:
            patches[name] = beside(root, path, MANIFEST)
    return patches


def _dependencies(document: Any) -> Iterator[tuple[Keys, str, Any]]:
    """Yield the place, the crate's real name and the value of each dependency and patch."""
    owners: list[Keys] = [
        (),
        ("workspace",),
        *(("target", target) for target in table_at(document, "target")),
    ]
    tables = [(*owner, table) for owner in owners for table in _TABLES]
    tables += [("patch", registry) for registry in table_at(document, "patch")]
    for table in tables:
        for key, entry in table_at(document, *table).items():
            yield (*table, key), text_at(entry, "package") or key, entry
