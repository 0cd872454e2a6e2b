"""A repository, and the questions about it that need only one short call of git."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from twinpage.git.runner import GitRunner, NoRepository, explain_failure
from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

_OLDEST_GIT = (2, 38)  # the first with `merge-tree --write-tree`
_OBJECT_ID = lazy_regex("[0-9a-f]{40,64}")
# How `ls-files -t` marks a file.
_SKIPPED = "S "
_DELETED = "R "


class _GitFolders(NamedTuple):
    own: Path
    """The git directory of this work tree."""
    common: Path
    """The one that all work trees of the repository share."""


class Git(GitRunner):
    """The repository whose work tree starts at `root`."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._entries_by_tree: dict[str, dict[str, str]] = {}

    @classmethod
    def find(cls, start: Path) -> "Git":
        """Find the repository that holds the folder `start`."""
        result = cls(start).attempt("rev-parse", "--show-toplevel")
        if not result.failed:
            return cls(Path(result.output))
        if "not a git repository" in result.errors:
            raise NoRepository(
                f"{start} is not in a git repository", "run `git init`, or name one with -C DIR"
            )
        raise TwinpageError(
            f"git cannot use {start}: {result.errors}", "run twinpage in a work tree that git can read"
        )

    def resolve(self, revision: str, kind: str = "commit") -> str | None:
        """Return the id of the commit, or of the "tree", that `revision` names. None if it names none."""
        result = self.attempt("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{{kind}}}")
        return None if result.failed else result.output

    def head(self) -> str:
        """Return the id of the commit that is checked out."""
        if head := self.resolve("HEAD"):
            return head
        raise TwinpageError("the repository has no commits yet", "commit your files, then try again")

    def is_ancestor(self, older: str, newer: str) -> bool:
        """Tell whether `older` is `newer` or in its history."""
        return not self.attempt("merge-base", "--is-ancestor", older, newer).failed

    def branch(self) -> str | None:
        """Return the branch that is checked out, or None on a detached HEAD."""
        result = self.attempt("symbolic-ref", "-q", "HEAD")
        return None if result.failed else result.output.removeprefix("refs/heads/")

    def tags(self, merged: str | None = None) -> list[str]:
        """List all tags, or those in the history of the commit `merged`."""
        options = [f"--merged={merged}"] if merged else []
        return self.run("for-each-ref", "--format=%(refname:strip=2)", *options, "refs/tags").split()

    def setting(self, key: str, kind: str | None = None) -> str:
        """Return a value of git's own configuration, or "" if it is not set."""
        return self.attempt("config", f"--type={kind}" if kind else "--no-type", key).output

    def tracked_files(self) -> list[str]:
        """List the files in the index."""
        return self.read_fields("ls-files", "-z")

    def files_on_disk(self) -> set[str]:
        """List the files of the work tree, tracked or not, and those `left_out`, but none that is ignored."""
        listing = self.read_fields("ls-files", "-z", "-t", "-c", "-d", "-o", "--exclude-standard")
        if not any(entry.startswith(_SKIPPED) for entry in listing):
            self.left_out = {}  # fills the cached property, which saves a call of git
        deleted = {entry[2:] for entry in listing if entry.startswith(_DELETED)}
        return {entry[2:] for entry in listing} - deleted

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The files that a sparse checkout leaves off the disk, each with its blob."""
        blobs = {}
        for entry in self.read_fields("ls-files", "-z", "-t", "-s"):
            details, _, path = entry.partition("\t")
            if details.startswith(_SKIPPED) and not os.path.lexists(self.root / path):
                _mark, _mode, blob, _stage = details.split()
                blobs[path] = blob
        return blobs

    def first_ignored(self, paths: Sequence[str]) -> tuple[str, str] | None:
        """Return one of these paths that git ignores, and the "file:line" that says so. Else None."""
        if not paths:
            return None
        result = self.attempt("check-ignore", "-z", "-v", "--stdin", input="\0".join(paths))
        fields = result.output.split("\0")
        for start in range(0, len(fields) - 3, 4):
            file, line, pattern, path = fields[start : start + 4]
            if not pattern.startswith("!"):
                return path, f"{file}:{line}"
        return None

    def dirty_files(self) -> list[str]:
        """List the files that are changed, staged or untracked."""
        entries = self.read_fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return [entry[len("XY ") :] for entry in entries]

    def tree_entries(self, revision: str) -> dict[str, str]:
        """Map each path of a commit or tree to its "<mode> <type> <id>"."""
        if revision in self._entries_by_tree:
            return self._entries_by_tree[revision]
        entries = {}
        for line in self.read_fields("ls-tree", "-r", "-z", "--full-tree", revision):
            entry, _, path = line.partition("\t")
            entries[path] = entry
        if _OBJECT_ID.fullmatch(revision):  # a name may come to mean another commit
            self._entries_by_tree[revision] = entries
        return entries

    def blob_at(self, revision: str, path: str) -> str | None:
        """Return the id of a file's content in a commit or tree, or None if there is no such file."""
        entry = self.tree_entries(revision).get(path)
        if entry is None:
            return None
        _mode, kind, blob = entry.split()
        return blob if kind == "blob" else None

    def files_mentioning(self, tree: str | None, words: Iterable[str]) -> set[str]:
        """Find the text files of a tree, or else on disk, that hold any of the words, in any case."""
        trees = [tree] if tree else []
        result = self.attempt("grep", "-lziIF", "-f", "-", *trees, "--", input="\n".join(words))
        if result.status > 1:  # 1 means that nothing was found
            raise explain_failure("grep", result)
        prefix = f"{tree}:" if tree else ""
        return {name.removeprefix(prefix) for name in result.output.split("\0") if name}

    def merge_trees(self, ours: str, theirs: str) -> tuple[str, list[str] | None]:
        """Merge two commits in memory. Return the tree, and the conflicting paths or None if it is clean."""
        options = "--write-tree", "--name-only", "--no-messages", "-z"
        result = self.attempt("merge-tree", *options, ours, theirs)
        if not result.output:  # A conflict has a failing status too, but prints a tree.
            self._require_recent_git()
            raise explain_failure("merge-tree", result)
        tree, *conflicts = result.output.rstrip("\0").split("\0")
        return tree, conflicts if result.failed else None

    @cached_property
    def remote(self) -> str | None:
        """`origin`, else the first remote, else None."""
        names = self.run("remote").split()
        return "origin" if "origin" in names else next(iter(names), None)

    def remote_url(self) -> str:
        """Return the URL of `remote` after git has applied `insteadOf`, or "" if there is no remote."""
        return self.run("remote", "get-url", self.remote) if self.remote else ""

    @property
    def directory(self) -> Path:
        """twinpage's own folder in the git directory of this work tree. It may not exist yet."""
        return self._folders.own / "twinpage"

    @property
    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone left out."""
        listing = self._folders.common / "shallow"
        return frozenset(listing.read_text().split()) if listing.exists() else frozenset()

    @cached_property
    def _folders(self) -> _GitFolders:
        lines = self.run("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir").split("\n")
        return _GitFolders(own=Path(lines[0]), common=Path(lines[1]))

    def _require_recent_git(self) -> None:
        version = self.run("version").split()[2]  # "git version 2.39.5"
        if tuple(map(int, version.split(".")[:2])) < _OLDEST_GIT:
            raise TwinpageError(f"git {version} is too old to merge in memory", "install git 2.38 or later")
