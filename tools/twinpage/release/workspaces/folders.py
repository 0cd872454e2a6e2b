"""Paths as manifests write them: relative to their own folder, and with wildcards."""

import posixpath
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase


def path_beside(path: str, *parts: str) -> str:
    """Join a relative path to the folder of the file `path`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), *parts))


def relative_folder(path: str, other: str) -> str:
    """Give the folder of the file `other` as the file `path` would name it. Its own folder is "."."""
    return posixpath.relpath(f"/{posixpath.dirname(other)}", f"/{posixpath.dirname(path)}")


def search_paths(path: str, name: str) -> Iterator[str]:
    """Yield the path of a file called `name` beside `path`, and in each folder above it."""
    while path:
        path = posixpath.dirname(path)
        yield posixpath.join(path, name)


def find_nearest(path: str, name: str, existing: Container[str]) -> str | None:
    """Return the first of the `search_paths` that exists."""
    return next((candidate for candidate in search_paths(path, name) if candidate in existing), None)


def is_listed(manifest: str, root: str, patterns: Iterable[str]) -> bool:
    """Tell whether one of the patterns in the workspace's manifest `root` names the folder of `manifest`."""
    folder = relative_folder(root, manifest).split("/")
    for pattern in patterns:
        for choice in _expand_braces(pattern):
            if _matches(folder, posixpath.normpath(choice).split("/")):
                return True
    return False


def _expand_braces(pattern: str) -> Iterator[str]:
    """Yield `a/x` and `b/x` for `{a,b}/x`."""
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if braces is None:
        yield pattern
        return
    for choice in braces[1].split(","):
        yield from _expand_braces(pattern[: braces.start()] + choice + pattern[braces.end() :])


def _matches(names: Sequence[str], parts: Sequence[str]) -> bool:
    """Match the names of a folder's path against the parts of a pattern. No wildcard matches . or .."""
    if not parts:
        return not names
    if names and names[0] in (".", "..") and names[0] != parts[0]:
        return False
    if parts[0] == "**":
        return any(_matches(names[skipped:], parts[1:]) for skipped in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], parts[0]) and _matches(names[1:], parts[1:])
