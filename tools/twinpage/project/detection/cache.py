"""Detections kept in the git directory, for as long as the files that they read stay the same."""

import hashlib
import json
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from twinpage.errors import TwinpageError, Unreadable
from twinpage.git.repository import Git
from twinpage.project.config import Layout
from twinpage.project.detection.result import Detection
from twinpage.project.encodings import Encodings
from twinpage.project.tree import Tree
from twinpage.store.code_stamp import code_stamp

_FILE = "detection.cache"
_MOST = 4  # the work tree, and the trees that a gate compares


class _Watched(Tree):
    """A tree that notes which files are read."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.consulted: set[str] = set()

    @property
    def paths(self) -> Set[str]:
        return self._tree.paths

    def read(self, path: str) -> bytes | None:
        self.consulted.add(path)
        return self._tree.read(path)


def remembered(
    tree: Tree, encodings: Encodings, git: Git, fork: str | None, detect: Callable[[Tree], Detection]
) -> Detection:
    """`detect(tree)`, or what it gave before. A damaged or read-only cache loses nothing."""
    file = git.directory / _FILE
    history = f"{git.resolve('HEAD')} {fork} {sorted(git.shallow_commits)}"
    key = _digest([history, repr(encodings), code_stamp(), *sorted(tree.paths)])
    rows: dict[str, Any] = {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        rows = dict(json.loads(file.read_bytes()))
        consulted, contents, found = rows.pop(key)
        if contents == _contents(tree, consulted):
            found["layouts"] = [Layout(**_with_tuples(layout)) for layout in found["layouts"]]
            return Detection(**_with_tuples(found))
    watched = _Watched(tree)
    detection = detect(watched)
    consulted = sorted(watched.consulted)
    rows[key] = consulted, _contents(tree, consulted), asdict(detection)
    from twinpage.store.changes import overwrite

    with suppress(TwinpageError, OSError):
        overwrite(file, json.dumps([*rows.items()][-_MOST:]).encode())
    return detection


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in dict(fields).items()}


def _contents(tree: Tree, paths: Iterable[str]) -> str:
    digest = hashlib.sha1()
    for path in paths:
        with suppress(Unreadable):
            digest.update(tree.blob_id(path).encode() or tree.read(path) or b"")
        digest.update(b"\0")
    return digest.hexdigest()


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
