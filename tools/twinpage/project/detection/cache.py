"""Cache a detection, for as long as the files that it read stay the same."""

import hashlib
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from twinpage.git.repository import Git
from twinpage.messages.errors import Unreadable
from twinpage.project.config import Layout
from twinpage.project.detection.result import Detection
from twinpage.project.encodings import Encodings
from twinpage.project.tree import Tree
from twinpage.store.cache import Cache, digest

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
    """Return `detect(tree)`, or what it gave before."""

    def content(path: str) -> str:
        with suppress(Unreadable):
            return tree.blob_id(path) or hashlib.sha1(tree.read(path) or b"").hexdigest()
        return ""

    cache = Cache(git.directory, "detection")
    history = f"{git.resolve('HEAD')} {fork} {sorted(git.shallow_commits)}"
    key = digest([history, repr(encodings), *sorted(tree.paths)])
    if row := cache.get(key, content):
        layouts = [Layout(**_with_tuples(layout)) for layout in row.value["layouts"]]
        return Detection(**_with_tuples(row.value | {"layouts": layouts}))
    watched = _Watched(tree)
    detection = detect(watched)
    cache.put(key, asdict(detection), sorted(watched.consulted), content)
    cache.save(_MOST)
    return detection


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
