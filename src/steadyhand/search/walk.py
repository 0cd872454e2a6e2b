"""The entries below a folder, in order of their names. Skips what git ignores, and follows no link."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, Kind
from steadyhand.search.ignore import IgnoreFile, is_ignored

Rules = tuple[IgnoreFile, ...]


def timed_out() -> Refusal:
    return Refusal("timeout", "the search took too long. Simplify the pattern, or search fewer files.")


class Walk:
    """Gives paths relative to `top`, with slashes.

    allowed: whether a real path may be read, which ignore files above `top` or behind a link may not be.
    home: how far up to look for ignore files when `top` is in no repository.
    deadline: on the clock of `time.monotonic`.
    """

    def __init__(
        self,
        fs: FileSystem,
        top: str,
        *,
        allowed: Callable[[str], bool],
        home: str,
        ignoring: bool,
        deadline: float,
    ) -> None:
        self.fs = fs
        self.top = top
        self.ignoring = ignoring
        self.deadline = deadline
        self.unreadable: list[str] = []
        self._allowed = allowed
        self._base: str = top.rstrip(fs.paths.sep) + fs.paths.sep
        self._prefix = self._base.replace(fs.paths.sep, "/")
        self._rules: dict[str, Rules | None] = {"": self._inherited(home) if ignoring else ()}

    def real(self, path: str) -> str:
        return self._base + path.replace("/", self.fs.paths.sep)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise timed_out()

    def entries(self, depth: int | None = None) -> Iterator[tuple[str, Kind]]:
        stack = [self._children("", self._rules[""] or ())]
        while stack:
            for path, kind, rules in stack[-1]:
                yield path, kind
                if kind == "directory" and len(stack) != depth:
                    stack.append(self._children(path + "/", rules))
                    break
            else:
                stack.pop()

    def among(self, files: Iterable[str]) -> Iterator[str]:
        """Those of these files that `entries` would give, in its order."""
        for path in sorted(files, key=lambda path: path.replace("/", "\0")):
            folder, _, name = path.rpartition("/")
            rules = self._rules_in(folder)
            if rules is not None and not self._hides(rules, path, name, False):
                yield path

    def _children(self, folder: str, rules: Rules) -> Iterator[tuple[str, Kind, Rules]]:
        self.check_time()
        try:
            entries = self.fs._entries(self.real(folder[:-1]) if folder else self.top)
        except OSError:
            self.unreadable.append(folder or ".")
            return
        if folder and ".gitignore" in entries:
            rules = self._own(self.real(folder[:-1])) + rules
        for name, kind in entries.items():
            if not self._hides(rules, folder + name, name, kind == "directory"):
                yield folder + name, kind, rules

    def _hides(self, rules: Rules, path: str, name: str, is_folder: bool) -> bool:
        return name == ".git" or (bool(rules) and is_ignored(rules, self._prefix + path, name, is_folder))

    def _rules_in(self, folder: str) -> Rules | None:
        """None for a folder that is itself hidden."""
        if folder not in self._rules:
            parent, _, name = folder.rpartition("/")
            rules = self._rules_in(parent)
            hidden = rules is None or self._hides(rules, folder, name, True)
            self._rules[folder] = None if hidden else self._own(self.real(folder)) + (rules or ())
        return self._rules[folder]

    def _inherited(self, home: str) -> Rules:
        paths, folders = self.fs.paths, [self.top]
        while not self.fs.lstat(paths.join(folders[-1], ".git")):
            parent = paths.dirname(folders[-1])
            if parent == folders[-1] or not self._allowed(parent):
                folders = folders[: folders.index(home) + 1 if home in folders else 1]
                break
            folders.append(parent)
        rules = tuple(file for folder in folders for file in self._own(folder))
        return rules + self._own(folders[-1], ".git/info/exclude")

    def _own(self, folder: str, name: str = ".gitignore") -> Rules:
        paths = self.fs.paths
        with suppress(OSError):
            path = paths.join(folder, name)
            if self.ignoring and self.fs.lstat(path) and self._allowed(real := self.fs.resolve(path)):
                return (IgnoreFile(folder.replace(paths.sep, "/").rstrip("/") + "/", self.fs.read(real)),)
        return ()
