"""The entries below a folder, in order of their names. Skips what git does not see, and follows no link."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, Kind
from steadyhand.search.scope import IgnoreScope, find_scope


def timeout_refusal() -> Refusal:
    return Refusal("timeout", "the search took too long. Simplify the pattern, or search fewer files.")


class FolderListing(NamedTuple):
    prefix: str  # The folder, with a slash at its end. Empty for the top one.
    entries: dict[str, Kind]
    hides_files: bool
    scope: IgnoreScope | None


class FolderWalk:
    """Gives paths relative to `top`, with slashes.

    home: how far up to look for ignore files when `top` is in no repository.
    deadline: on the clock of `time.monotonic`.
    """

    def __init__(self, fs: FileSystem, top: str, *, home: str, ignoring: bool, deadline: float) -> None:
        self.fs = fs
        self.top = top
        self.deadline = deadline
        self.unreadable: set[str] = set()
        self._base: str = top.rstrip(fs.paths.sep) + fs.paths.sep
        self._scope = find_scope(fs, top, home) if ignoring else None

    def real_path(self, path: str) -> str:
        return self._base + path.replace("/", self.fs.paths.sep)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise timeout_refusal()

    def entries(self, depth: int | None = None) -> Iterator[tuple[str, Kind]]:
        top = self._list("", self._scope)
        stack = [(top, iter(top.entries.items()))]
        while stack:
            listing, rest = stack[-1]
            for name, kind in rest:
                yield listing.prefix + name, kind
                if kind == "directory" and len(stack) != depth:
                    inner = self._list_inner(listing, name)
                    stack.append((inner, iter(inner.entries.items())))
                    break
            else:
                stack.pop()

    def listings(self) -> Iterator[FolderListing]:
        """The same entries, a folder at a time and in no set order."""
        pending = [self._list("", self._scope)]
        while pending:
            yield (listing := pending.pop())
            pending += [
                self._list_inner(listing, name)
                for name, kind in listing.entries.items()
                if kind == "directory"
            ]

    def _list_inner(self, outer: FolderListing, name: str) -> FolderListing:
        return self._list(f"{outer.prefix}{name}/", outer.scope and outer.scope.enter(name))

    def _list(self, prefix: str, scope: IgnoreScope | None) -> FolderListing:
        self.check_time()
        try:
            entries = self.fs._entries(self.real_path(prefix[:-1]) if prefix else self.top)
        except OSError:
            self.unreadable.add(prefix or ".")
            return FolderListing(prefix, {}, False, scope)
        if scope and prefix and (".gitignore" in entries or ".git" in entries):
            scope = scope.with_own_rules()
        hidden = [entries.pop(name, None) for name in [".git", *(scope.hidden(entries) if scope else [])]]
        return FolderListing(prefix, entries, "file" in hidden, scope)
