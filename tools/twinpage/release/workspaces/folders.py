"""Paths as manifests write them: relative to their own folder, and with wildcards."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase


def beside(path: str, *parts: str) -> str:
    """Join a relative path to the folder of the file `path`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), *parts))


def folder_from(path: str, other: str) -> str:
    """Give the folder of the file `other` as the file `path` would name it. Its own folder is "."."""
    return posixpath.relpath(f"/{posixpath.dirname(other)}", f"/{posixpath.dirname(path)}")


def upwards(path: str, name: str) -> Iterator[str]:
    """Yield the path of a file called `name` beside `path`, and in each folder above it."""
    while path:
        path = posixpath.dirname(path)
        yield posixpath.join(path, name)


def is_listed(manifest: str, root: str, patterns: Iterable[str]) -> bool:
    """Whether one of the patterns of the workspace's manifest `root` names the folder of `manifest`."""
    folder = folder_from(root, manifest).split("/")
    for pattern in patterns:
        for choice in _without_braces(pattern):
            if _matches(folder, posixpath.normpath(choice).split("/")):
                return True
    return False


def _without_braces(pattern: str) -> Iterator[str]:
    found = re.search(r"\{([^{}]*)\}", pattern)
    if found is None:
        yield pattern
        return
    for choice in found[1].split(","):
        yield from _without_braces(pattern[: found.start()] + choice + pattern[found.end() :])


def _matches(names: Sequence[str], parts: Sequence[str]) -> bool:
    if not parts:
        return not names
    if names and names[0] in (".", "..") and names[0] != parts[0]:
        return False
    if parts[0] == "**":
        return any(_matches(names[skipped:], parts[1:]) for skipped in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], parts[0]) and _matches(names[1:], parts[1:])
