"""Which entries of a folder git sees: those that it tracks, and those that no rule ignores."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from steadyhand.fs.base import FileSystem, Kind
from steadyhand.search.ignore import IgnoreFile, is_ignored, to_bytewise
from steadyhand.search.repository import Repository, open_repository


@dataclass(frozen=True)
class IgnoreScope:
    """What decides within one folder."""

    fs: FileSystem
    folder: str
    repository: Repository | None = None
    top: str = ""  # Of the repository, as a prefix.
    rules: tuple[IgnoreFile, ...] = ()
    ignored: bool = False  # The folder itself is, so only what is tracked can be seen in it.

    @property
    def prefix(self) -> str:
        return to_bytewise(self.folder.replace(self.fs.paths.sep, "/").rstrip("/")) + "/"

    def enter(self, name: str) -> "IgnoreScope":
        """The scope of a folder in this one, before `with_own_rules`."""
        ignored = self.ignored or is_ignored(
            self.rules, self.prefix + to_bytewise(name), to_bytewise(name), True
        )
        folder = self.fs.paths.join(self.folder, name)
        return IgnoreScope(self.fs, folder, self.repository, self.top, self.rules, ignored)

    def with_own_rules(self) -> "IgnoreScope":
        """Add the folder's `.gitignore`. A repository that begins here takes no rule from above."""
        scope, fs = self, self.fs
        if repository := open_repository(fs, self.folder):
            rules = tuple(
                IgnoreFile(self.prefix, data, repository.ignores_case)
                for data in repository.exclusions
                if data
            )
            scope = IgnoreScope(fs, self.folder, repository, self.prefix, rules)
        with suppress(OSError):
            path = fs.paths.join(self.folder, ".gitignore")
            if (stat := fs.lstat(path)) and stat.kind == "file":  # Git follows no link to one.
                ignore_case = scope.repository is not None and scope.repository.ignores_case
                own = IgnoreFile(self.prefix, fs.read(path), ignore_case)
                return replace(scope, rules=(own, *scope.rules))
        return scope

    def hidden(self, entries: Mapping[str, Kind]) -> list[str]:
        """The names of those that git does not see."""
        names = {to_bytewise(name): name for name in entries}
        suspects = set(names) if self.ignored else set()
        for file in self.rules:
            suspects.update(filter(file.suspects.fullmatch, names))
        hidden = []
        for suspect in suspects:
            path, is_folder = self.prefix + suspect, entries[names[suspect]] == "directory"
            ignored = self.ignored or is_ignored(self.rules, path, suspect, is_folder)
            if ignored and not self._is_tracked(path):
                hidden.append(names[suspect])
        return hidden

    def _is_tracked(self, path: str) -> bool:
        return self.repository is not None and path[len(self.top) :] in self.repository.tracked


def find_scope(fs: FileSystem, folder: str, home: str) -> IgnoreScope:
    """Rules count from the top of the repository, or with none from `home`.

    A folder that is asked for by name is searched even if it is ignored, so the rules above it then lapse.
    """
    above = [folder]
    while not (found := open_repository(fs, above[-1])) and fs.paths.dirname(above[-1]) != above[-1]:
        above.append(fs.paths.dirname(above[-1]))
    if not found:
        above = above[: above.index(home) + 1 if home in above else 1]
    scope = IgnoreScope(fs, above.pop()).with_own_rules()
    for path in reversed(above):
        scope = scope.enter(fs.paths.basename(path))
        if scope.ignored:
            scope = replace(scope, rules=(), ignored=False)
        scope = scope.with_own_rules()
    return scope
