"""The files that state a project's version: reading it, and replacing it with every other byte as it was."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from twinpage.changelog.release import unreadable_version
from twinpage.changelog.versions import Version
from twinpage.errors import Refused, Unreadable
from twinpage.markdown.encoding import decode, encode
from twinpage.project.tree import Tree
from twinpage.regex import lazy_regex
from twinpage.store.changes import Change

Keys = tuple[str | int, ...]
"""The way to one value of a TOML or JSON document."""

PYPROJECT = "pyproject.toml"
_MANIFESTS: dict[str, tuple[Keys, ...]] = {
    PYPROJECT: (("project", "version"), ("tool", "poetry", "version")),
    "package.json": (("version",),),
    "Cargo.toml": (("package", "version"), ("workspace", "package", "version")),
}
_TOKEN = r"\d+\.\d+(?:[\w.+-]*\w)?"
_ASSIGNED = lazy_regex(
    rf"""(?im)(?:\A\s*v?(?={_TOKEN}\s*\Z)|(?<![\w-])_*version_*["']?\s*(?::\s*&?\w+\s*)?[:=]\s*["']?v?)({_TOKEN})"""
)
"""A file that is only a version, or a line such as `__version__ = "1.2.0"`."""


@dataclass(frozen=True)
class Stated:
    """A file, and the version that it states."""

    path: str
    version: Version
    keys: Sequence[Keys] = ()
    """Where it stands in a manifest or a lock file. Any other file is searched as text."""


def stated_versions(tree: Tree, more: Sequence[str], latest: Version | None) -> list[Stated]:
    """Those of the manifests at the root, and of the files in `more`, which may be manifests too."""
    found = [stated for name in _MANIFESTS if name not in more and (stated := _in_manifest(tree, name))]
    # A private package.json beside another manifest mostly serves the docs or the tooling.
    others = {stated.version for stated in found if stated.path != "package.json"}
    found = [s for s in found if s.version in others or not (others and _load(tree, s.path).get("private"))]
    known = [*(stated.version for stated in found), *([latest] if latest else [])]
    for path in dict.fromkeys(map(posixpath.normpath, more)):
        if path not in tree.paths:
            raise Refused(
                f"`release.files` names {path}, which does not exist", "correct the path, or remove it"
            )
        stated = (
            _in_manifest(tree, path)
            if posixpath.basename(path) in _MANIFESTS
            else _in_text(tree, path, known)
        )
        if stated is None:
            raise Refused(
                f"found no version in {path}", "write the current one there, or take it off `release.files`"
            )
        found.append(stated)
    return found


def with_locks(tree: Tree, manifests: Sequence[Stated]) -> list[Stated]:
    """The files, each followed by the project's own entries in the lock file beside it."""
    return [each for manifest in manifests for each in (manifest, *_locks(tree, manifest))]


def bump(tree: Tree, stated: Stated, version: Version) -> Change:
    """Each file gets the spelling that its tools read."""
    name, before = posixpath.basename(stated.path), tree.read(stated.path) or b""
    is_python = name in (PYPROJECT, "uv.lock") or name.endswith(".py")
    new = version.pep440 if is_python else version.semver if stated.keys else str(version)
    if new is None:
        raise Refused(f"{stated.path} cannot have the label `{version.label}`", "use alpha, beta, rc or dev")
    text, form = decode(before)
    for keys in stated.keys:
        text = _replaced_at(stated.path, text, keys, new)
    return Change(
        stated.path, before, encode(text if stated.keys else _replaced(text, str(stated.version), new), form)
    )


def _in_manifest(tree: Tree, path: str) -> Stated | None:
    """None where there is no such file, or it leaves the version to a build tool."""
    document = _load(tree, path)
    places = [keys for keys in _MANIFESTS[posixpath.basename(path)] if isinstance(_at(document, keys), str)]
    if not places or "version" in (_at(document, ("project", "dynamic")) or ()):
        return None
    text = _at(document, places[0])
    if (version := Version.parse(text)) is None:
        raise unreadable_version(path, text)
    return Stated(path, version, [keys for keys in places if _at(document, keys) == text])


def _in_text(tree: Tree, path: str, known: Sequence[Version]) -> Stated | None:
    """The project's version wherever the file has it, or else whatever it assigns to `version`."""
    text = _text(tree, path)
    versions = map(Version.parse, re.findall(rf"(?<![\d.]){_TOKEN}", text))
    if version := next((each for each in versions if each in known and str(each).count(".") > 1), None):
        return Stated(path, version)
    if (assigned := _ASSIGNED.search(text)) is None:
        return None
    if (version := Version.parse(assigned[1])) is None:
        raise unreadable_version(path, assigned[1])
    return Stated(path, version)


def _locks(tree: Tree, manifest: Stated) -> Iterator[Stated]:
    folder, name = posixpath.split(manifest.path)
    locks = {
        PYPROJECT: ["uv.lock"],
        "Cargo.toml": ["Cargo.lock"],
        "package.json": ["package-lock.json", "npm-shrinkwrap.json"],
    }
    for path in (posixpath.join(folder, lock) for lock in locks.get(name, ())):
        document = _load(tree, path)
        places: list[Keys] = [("version",), ("packages", "", "version")]
        if name != "package.json":
            own = _own_packages(tree, manifest) if document else set()
            places = [
                ("package", number, "version")
                for number, package in enumerate(document.get("package", ()))
                if _normal(package.get("name", "")) in own
                and "registry" not in str(package.get("source", ""))
            ]
        if places := [keys for keys in places if isinstance(_at(document, keys), str)]:
            yield Stated(path, manifest.version, places)


def _own_packages(tree: Tree, manifest: Stated) -> set[str]:
    """The manifest's package, and the crates of its workspace that take their version from it."""
    document = _load(tree, manifest.path)
    names = [_at(document, (table, "name")) for table in ("project", "package")]
    if ("workspace", "package", "version") in manifest.keys:
        folder = manifest.path.removesuffix("Cargo.toml")
        crates = (_load(tree, p) for p in tree.paths if p.startswith(folder) and p.endswith("/Cargo.toml"))
        names += [
            crate["package"]["name"] for crate in crates if _at(crate, ("package", "version", "workspace"))
        ]
    return {_normal(name) for name in names if isinstance(name, str)}


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.lower())


def _replaced_at(path: str, text: str, keys: Keys, new: str) -> str:
    """The old version may also stand in a comment or a pin, so the parser says which is the one."""
    old = _at(_parsed(path, text), keys)
    for match in re.finditer(f"""(?<=["']){re.escape(old)}(?=["'])""", text):
        edited = text[: match.start()] + new + text[match.end() :]
        if _at(_parsed(path, edited), keys) == new:
            return edited
    raise Refused(f"cannot replace the version in {path}", "write it as a plain string, with no escapes")


def _replaced(text: str, old: str, new: str) -> str:
    """Where a line assigns the version, the others may be pins of something else, and stay."""
    token = re.compile(rf"(?<![\d.]){re.escape(old)}(?![\w+]|[.-]\d)")
    if any(match[1] == old for match in _ASSIGNED.finditer(text)):
        return _ASSIGNED.sub(lambda match: token.sub(new, match[0]), text)
    return token.sub(new, text)


def _at(document: Any, keys: Keys) -> Any:
    try:
        return reduce(getitem, keys, document)
    except (LookupError, TypeError):
        return None


def _load(tree: Tree, path: str) -> dict[str, Any]:
    return _parsed(path, _text(tree, path)) if path in tree.paths else {}


def _parsed(path: str, text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text)) if path.endswith(".json") else tomllib.loads(text)
    except (ValueError, TypeError) as error:
        raise Refused(f"cannot read the version in {path}: {error}", "mend that file") from None


def _text(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path) or b"")[0]
    except Unreadable as error:
        raise Refused(f"{path} {error.message}", error.help) from None
