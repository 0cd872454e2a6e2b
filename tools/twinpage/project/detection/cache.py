"""Cache a detection, for as long as the files that it read stay the same."""

import hashlib
from collections.abc import Callable, Set
from dataclasses import asdict
from typing import Any

from twinpage.git.repository import Git
from twinpage.messages.errors import Unreadable
from twinpage.project.config import Layout
from twinpage.project.detection.result import Detection
from twinpage.project.encodings import Encodings
from twinpage.project.tree import Tree
from twinpage.store.cache import Cache, digest

_KEPT_DETECTIONS = 4  # the work tree, and the trees that a gate compares


class _WatchedTree(Tree):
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


def detect_with_cache(
    tree: Tree, encodings: Encodings, git: Git, fork: str | None, detect: Callable[[Tree], Detection]
) -> Detection:
    """Return `detect(tree)`, from the cache if possible.

    A result holds while the history, the list of files and the pages that were read stay the same.
    """

    def digest_file(path: str) -> str:
        try:
            return tree.blob_id(path) or hashlib.sha1(tree.read(path) or b"").hexdigest()
        except Unreadable:
            return ""

    cache = Cache(git.directory, "detection")
    history = f"{git.resolve('HEAD')} {fork} {sorted(git.shallow_commits)}"
    key = digest([history, repr(encodings), *sorted(tree.paths)])
    if row := cache.get(key, digest_file):
        layouts = [Layout(**_lists_to_tuples(layout)) for layout in row.value["layouts"]]
        return Detection(**_lists_to_tuples(row.value | {"layouts": layouts}))
    watched = _WatchedTree(tree)
    detection = detect(watched)
    cache.put(key, asdict(detection), sorted(watched.consulted), digest_file)
    cache.save(_KEPT_DETECTIONS)
    return detection


def _lists_to_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    """Undo what JSON did to the tuples among a dataclass's fields."""
    restored = dict(fields)
    for name, value in fields.items():
        if isinstance(value, list):
            restored[name] = tuple(value)
    return restored
