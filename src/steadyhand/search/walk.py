"""The entries below a folder, in order of their names. Skips what git does not see, and follows no link."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, Kind
from steadyhand.search.scope import IgnoreScope, find_scope


def timeout_refusal() -> Refusal:
    """Return the refusal of a search that has passed its deadline."""
    return Refusal("timeout", "the search took too long. Simplify the pattern, or search fewer files.")


class FolderListing(NamedTuple):
    """The entries of one folder that git sees, and whether it has files that git does not see."""

    prefix: str  # The folder, with a slash at its end. Empty for the top one.
    entries: dict[str, Kind]
    hides_files: bool
    scope: IgnoreScope | None


class FolderWalk:
    """One walk through the folders below `top`. It gives paths relative to `top`, with slashes.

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
        """Return the real path for one that the walk has given."""
        return self._base + path.replace("/", self.fs.paths.sep)

    def check_time(self) -> None:
        """Refuse to go on once the deadline has passed."""
        if time.monotonic() > self.deadline:
            raise timeout_refusal()

    def entries(self, depth: int | None = None) -> Iterator[tuple[str, Kind]]:
        """Yield each path with its kind, a folder just before its entries, down to `depth` levels."""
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
        """Yield the same entries as `entries`, a folder at a time and in no set order."""
        pending = [self._list("", self._scope)]
        while pending:
            listing = pending.pop()
            yield listing
            for name, kind in listing.entries.items():
                if kind == "directory":
                    pending.append(self._list_inner(listing, name))

    def _list_inner(self, outer: FolderListing, name: str) -> FolderListing:
        scope = outer.scope.enter(name) if outer.scope else None
        return self._list(f"{outer.prefix}{name}/", scope)

    def _list(self, prefix: str, scope: IgnoreScope | None) -> FolderListing:
        self.check_time()
        try:
            entries = self.fs._entries(self.real_path(prefix[:-1]) if prefix else self.top)
        except OSError:
            self.unreadable.add(prefix or ".")
            return FolderListing(prefix, {}, hides_files=False, scope=scope)
        if scope and prefix and (".gitignore" in entries or ".git" in entries):
            scope = scope.with_own_rules()
        hidden_names = scope.find_hidden(entries) if scope else []
        hidden_kinds = [entries.pop(name, None) for name in [".git", *hidden_names]]
        return FolderListing(prefix, entries, hides_files="file" in hidden_kinds, scope=scope)
