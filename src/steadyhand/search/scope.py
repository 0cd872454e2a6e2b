"""Which entries of a folder git sees: those that it tracks, and those that no rule ignores."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from steadyhand.fs.base import FileSystem, Kind
from steadyhand.search.ignore import IgnoreFile, is_ignored, parse_ignore_file, to_bytewise
from steadyhand.search.repository import Repository, open_repository


@dataclass(frozen=True)
class IgnoreScope:
    """The rules and the repository that decide what git sees within one folder."""

    fs: FileSystem
    folder: str
    repository: Repository | None = None
    top: str = ""  # Of the repository, as a prefix.
    rules: tuple[IgnoreFile, ...] = ()
    ignored: bool = False  # The folder itself is ignored, so only what is tracked can be seen in it.

    @property
    def prefix(self) -> str:
        return to_bytewise(self.folder.replace(self.fs.paths.sep, "/").rstrip("/")) + "/"

    def enter(self, name: str) -> "IgnoreScope":
        """Return the scope of a folder in this one, without its own rules yet."""
        bytewise = to_bytewise(name)
        ignored = self.ignored or is_ignored(self.rules, self.prefix + bytewise, bytewise, is_folder=True)
        folder = self.fs.paths.join(self.folder, name)
        return IgnoreScope(
            self.fs, folder, repository=self.repository, top=self.top, rules=self.rules, ignored=ignored
        )

    def with_own_rules(self) -> "IgnoreScope":
        """Add the folder's `.gitignore`. A repository that begins here takes no rule from above."""
        fs = self.fs
        scope = self
        if repository := open_repository(fs, self.folder):
            rules = []
            for data in repository.read_exclusions():
                if data:
                    rules.append(parse_ignore_file(self.prefix, data, repository.ignores_case))
            scope = IgnoreScope(fs, self.folder, repository, top=self.prefix, rules=tuple(rules))
        with suppress(OSError):
            path = fs.paths.join(self.folder, ".gitignore")
            if (stat := fs.lstat(path)) and stat.kind == "file":  # Git follows no link to one.
                ignore_case = scope.repository is not None and scope.repository.ignores_case
                own = parse_ignore_file(self.prefix, fs.read(path), ignore_case)
                return replace(scope, rules=(own, *scope.rules))
        return scope

    def find_hidden(self, entries: Mapping[str, Kind]) -> list[str]:
        """Return the names of the entries that git does not see."""
        names = {to_bytewise(name): name for name in entries}
        suspects = set(names) if self.ignored else set()
        for file in self.rules:
            suspects.update(filter(file.suspects.fullmatch, names))
        hidden = []
        for suspect in suspects:
            path = self.prefix + suspect
            is_folder = entries[names[suspect]] == "directory"
            ignored = self.ignored or is_ignored(self.rules, path, suspect, is_folder)
            if ignored and not self._is_tracked(path):
                hidden.append(names[suspect])
        return hidden

    def _is_tracked(self, path: str) -> bool:
        return self.repository is not None and path[len(self.top) :] in self.repository.tracked


def find_scope(fs: FileSystem, folder: str, home: str) -> IgnoreScope:
    """Return a folder's scope. Rules count from the top of the repository, or with none from `home`.

    A folder that is asked for by name is searched even if it is ignored, so the rules above it then lapse.
    """
    above = _list_folders_up_to_top(fs, folder, home)
    scope = IgnoreScope(fs, above.pop()).with_own_rules()
    for path in reversed(above):
        scope = scope.enter(fs.paths.basename(path))
        if scope.ignored:
            scope = replace(scope, rules=(), ignored=False)
        scope = scope.with_own_rules()
    return scope


def _list_folders_up_to_top(fs: FileSystem, folder: str, home: str) -> list[str]:
    """Return a folder and those above it, up to the top of its repository, or with none up to `home`."""
    folders = [folder]
    while not open_repository(fs, folders[-1]):
        parent = fs.paths.dirname(folders[-1])
        if parent == folders[-1]:
            return folders[: folders.index(home) + 1] if home in folders else [folder]
        folders.append(parent)
    return folders
